"""The index interface that ranking uses, and its in-memory implementation."""

import functools
import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol, Self

from quoth.evidence.document import Link
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.terms import name_terms, terms


def needle(term: str) -> str:
    """What to look for in a string of terms. A term that ends in * is a prefix."""
    return f" {term[:-1]}" if term.endswith("*") else f" {term} "


class Index(Protocol):
    def __len__(self) -> int: ...

    @property
    def languages(self) -> Collection[str]: ...

    def frequency(self, term: str) -> int:
        """How many passages hold the term, in their text, title or headings."""

    def matching(self, weights: Mapping[str, float], limit: int) -> Sequence[Passage]:
        """The likeliest passages for these terms, for the ranker to score in full."""

    def named(self, names: Iterable[str]) -> Sequence[Passage]:
        """The opening passage of each document whose `name_terms` or URL is among `names`."""

    def links(self, url: str) -> Sequence[Link]: ...


_label_terms = functools.lru_cache(20_000)(terms)


def label_terms(passage: Passage) -> str:
    return _label_terms(f"{passage.title} {passage.section}", passage.language)


class MemoryIndex:
    """The few dozen documents of one run. Scanning them is quicker than building postings."""

    def __init__(self, documents: Iterable[SplitDocument] = ()) -> None:
        self._passages: list[Passage] = []
        self._texts: list[str] = []
        self._postings: dict[str, list[int]] = {}
        self._openings: defaultdict[str, list[Passage]] = defaultdict(list)
        self._links: dict[str, Sequence[Link]] = {}
        self.languages: set[str] = set()
        for document in documents:
            self.add(document)

    @classmethod
    def of(cls, passages: Iterable[Passage]) -> Self:
        return cls(SplitDocument(passage.url, passage.title, (passage,)) for passage in passages)

    def __len__(self) -> int:
        return len(self._passages)

    def add(self, document: SplitDocument) -> None:
        if not document.passages:
            return
        self._passages += document.passages
        self._texts += (passage.terms + label_terms(passage) for passage in document.passages)
        self._postings.clear()
        opening = opening_of(document)
        for name in (document.url, name_terms(document.title, opening.language)):
            self._openings[name].append(opening)
        self._links[document.url] = document.links
        self.languages.update(passage.language for passage in document.passages)

    def frequency(self, term: str) -> int:
        return len(self._postings_of(term))

    def matching(self, weights: Mapping[str, float], limit: int) -> list[Passage]:
        sums: defaultdict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for place in self._postings_of(term):
                sums[place] += weight
        # Ties go to the shortest passage, as in BM25, and not to the page that arrived first.
        best = heapq.nlargest(limit, sums, key=lambda place: (sums[place], -len(self._texts[place])))
        return [self._passages[place] for place in best]

    def named(self, names: Iterable[str]) -> list[Passage]:
        return [passage for name in names for passage in self._openings.get(name, ())]

    def links(self, url: str) -> Sequence[Link]:
        return self._links.get(url, ())

    def _postings_of(self, term: str) -> list[int]:
        if term not in self._postings:
            word = needle(term)
            start = word.rstrip()  # Python's search goes by the last character, and a space is the commonest.
            self._postings[term] = [place for place, text in enumerate(self._texts) if start in text and word in text]
        return self._postings[term]


def opening_of(document: SplitDocument) -> Passage:
    """The passage that says what a document is about: its first real paragraph."""
    prose = (passage for passage in document.passages[:30] if passage.main and " | " not in passage.text)
    return next((passage for passage in prose if len(passage.text) > 60), document.passages[0])
