"""The index interface that ranking uses, and its in-memory implementation."""

import functools
import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol, Self

from quoth.evidence.document import Link
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.terms import file_words, name_terms, terms


def needle(term: str) -> str:
    """What to look for in a string of terms. A term that ends in * is a prefix."""
    return f" {term[:-1]}" if term.endswith("*") else f" {term} "


class Index(Protocol):
    def __len__(self) -> int: ...

    @property
    def languages(self) -> Collection[str]: ...

    def frequency(self, term: str) -> int:
        """How many passages hold the term or phrase, in their text, title or headings."""

    def holding(self, phrase: str, limit: int) -> Sequence[Passage]:
        """Those passages, unless they are more than `limit`."""

    def everything(self) -> Sequence[Passage]: ...

    def matching(self, weights: Mapping[str, float], limit: int) -> Sequence[Passage]:
        """The likeliest passages for these terms, for the ranker to score in full."""

    def named(self, names: Iterable[str]) -> Sequence[Passage]:
        """The opening passage of each document whose `name_terms` or URL is among `names`."""

    def links(self, url: str) -> Sequence[Link]: ...


def label_terms(passage: Passage) -> str:
    return _label_terms(passage.url, passage.title, passage.section, passage.language)


@functools.lru_cache(20_000)
def _label_terms(url: str, title: str, section: str, language: str) -> str:
    return terms(f"{file_words(url)} {title} {section}", language)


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
        self._links[document.url] = document.links
        if not (passages := [each for each in document.passages if not each.is_navigation]):
            return
        self._passages += passages
        self._texts += (passage.terms + label_terms(passage) for passage in passages)
        self._postings.clear()
        opening = opening_of(document)
        for name in (document.url, name_terms(document.title, opening.language)):
            self._openings[name].append(opening)
        self.languages.update(passage.language for passage in document.passages)

    def frequency(self, term: str) -> int:
        return len(self._postings_of(term))

    def holding(self, phrase: str, limit: int) -> list[Passage]:
        places = self._postings_of(phrase)
        return [self._passages[place] for place in places] if len(places) <= limit else []

    def everything(self) -> list[Passage]:
        return self._passages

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
    start = [passage for passage in document.passages if not passage.is_navigation][:30] or document.passages
    prose = (passage for passage in start if passage.main and " | " not in passage.text)
    return next((passage for passage in prose if len(passage.text) > 60), start[0])
