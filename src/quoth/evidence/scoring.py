"""How well one passage matches a query: BM25, with boosts for phrases, partial words and title matches."""

import math
import re
from itertools import pairwise

from quoth.evidence.index import Index, label_terms, needle
from quoth.evidence.passage import Passage
from quoth.evidence.terms import UNSPACED, key_terms, name_terms, terms

MAX_QUERY_TERMS = 64
BM25_K1 = 0.8
BM25_B = 0.75
# A term in a title or heading counts this many times. The weights are fractions of the terms' IDF.
LABEL_COUNT = 2
PHRASE_WEIGHT = 0.1
PREFIX_WEIGHT = 0.25
PART_WEIGHT = 0.6
CHARACTER_WEIGHT = 0.2
NAMED_WEIGHT = 1.3
BOILERPLATE_WEIGHT = 0.6
PREFIX_LENGTH = 5

_UNSPACED = re.compile(f"[{UNSPACED}]")


class IdfCache(dict[str, float]):
    """Each term's inverse document frequency, looked up once."""

    def __init__(self, index: Index) -> None:
        self.index = index

    def __missing__(self, term: str) -> float:
        frequency = self.index.frequency(term)
        self[term] = math.log(1 + (len(self.index) - frequency + 0.5) / (frequency + 0.5))
        return self[term]

    def rarity(self, term: str) -> float:
        """About 1 for a term that one passage holds, whatever the index's size."""
        return self[term] / math.log(len(self.index) + 2)

    def of(self, text_terms: str) -> float:
        return sum(self[term] for term in text_terms.split())


class Scorer:
    """A query, stemmed for the passages of one language."""

    def __init__(self, query: str, language: str, idf: IdfCache) -> None:
        self.terms = terms(query, language)
        self._weights = {term: idf[term] for term in key_terms(query, language)[:MAX_QUERY_TERMS]}
        # A stemmer leaves some forms of one word apart, but they start alike.
        prefixes = (term[:PREFIX_LENGTH] + "*" for term in self._weights if len(term) > 3 and term.isalpha())
        self.wanted = self._weights | {start: PREFIX_WEIGHT * idf[start] for start in prefixes}
        self._needles = {term: needle(term) for term in self.wanted}
        self._parts = {term: _parts(term) for term in self._weights}
        self._phrases = {
            f" {first} {second} ": PHRASE_WEIGHT * min(self._weights[first], self._weights[second])
            for first, second in pairwise(self.terms.split())
            if first in self._weights and second in self._weights
        }

    def match(self, passage: Passage, average_length: float) -> dict[str, float]:
        """This passage's score for each term, phrase and name in the query."""
        text, label = passage.terms, label_terms(passage)
        damping = BM25_K1 * (1 - BM25_B + BM25_B * text.count(" ") / average_length)
        scores = {phrase: weight for phrase, weight in self._phrases.items() if phrase in text}
        for term, weight in self.wanted.items():
            if count := text.count(word := self._needles[term]) + LABEL_COUNT * (word in label):
                scores[term] = weight * count * (BM25_K1 + 1) / (count + damping)
            elif parts := self._parts.get(term):
                share = sum(map(text.__contains__, parts)) / len(parts)
                scores[term] = (CHARACTER_WEIGHT if _UNSPACED.match(term) else PART_WEIGHT) * weight * share**2
        name = name_terms(passage.title, passage.language)
        if name in self.terms:
            # A document's start says what it is about. Further in, its name says less of any one passage.
            position_weight = 1 / math.sqrt(passage.position)
            scores[f"title{name}"] = (
                NAMED_WEIGHT * position_weight * sum(self._weights.get(term, 0) for term in name.split())
            )
        return scores if passage.main else {part: value * BOILERPLATE_WEIGHT for part, value in scores.items()}


def _parts(term: str) -> list[str]:
    """Pieces of a term, which find it in a compound or a misspelling."""
    if _UNSPACED.match(term):
        return list(term)
    size, padded = 4 if term.isascii() else 3, f" {term}"
    if not term.isalpha() or len(term) < size:
        return []
    return [padded[start : start + size] for start in range(len(padded) - size + 1)]
