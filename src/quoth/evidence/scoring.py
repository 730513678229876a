"""How well one passage matches a query: BM25, with a little for phrases and parts of words, and much for a name."""

import math
import re
from itertools import pairwise

from quoth.evidence.index import Index, label_terms, needle
from quoth.evidence.passage import Passage
from quoth.evidence.terms import UNSPACED, key_terms, name_terms, terms

MAX_QUERY_TERMS = 64
SATURATION = 0.8
LENGTH_EFFECT = 0.75
# What a term counts for in a title or heading, and what the rest earn as shares of their terms' weights.
LABEL_COUNT = 2
PHRASE_WEIGHT = 0.1
START_WEIGHT = 0.25
PART_WEIGHT = 0.6
CHARACTER_WEIGHT = 0.2
NAMED_WEIGHT = 1.3
FURNITURE_WEIGHT = 0.6
START_LENGTH = 5

_UNSPACED = re.compile(f"[{UNSPACED}]")


class InverseFrequencies(dict[str, float]):
    """Each term's inverse document frequency, looked up once."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def __missing__(self, term: str) -> float:
        holders = self._index.frequency(term)
        self[term] = math.log(1 + (len(self._index) - holders + 0.5) / (holders + 0.5))
        return self[term]

    def of(self, text_terms: str) -> float:
        return sum(self[term] for term in text_terms.split())


class Scorer:
    """A query, stemmed to meet the passages of one language."""

    def __init__(self, query: str, language: str, idf: InverseFrequencies) -> None:
        self.terms = terms(query, language)
        self._weights = {term: idf[term] for term in key_terms(query, language)[:MAX_QUERY_TERMS]}
        # A stemmer leaves some forms of one word apart, but they start alike.
        starts = (term[:START_LENGTH] + "*" for term in self._weights if len(term) > 3 and term.isalpha())
        self.wanted = self._weights | {start: START_WEIGHT * idf[start] for start in starts}
        self._needles = {term: needle(term) for term in self.wanted}
        self._parts = {term: _parts(term) for term in self._weights}
        self._phrases = {
            f" {first} {second} ": PHRASE_WEIGHT * min(self._weights[first], self._weights[second])
            for first, second in pairwise(self.terms.split())
            if first in self._weights and second in self._weights
        }

    def match(self, passage: Passage, usual_length: float) -> dict[str, float]:
        """What each term, phrase and name of the query earns in this passage."""
        text, label = passage.terms, label_terms(passage)
        damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * text.count(" ") / usual_length)
        earned = {phrase: weight for phrase, weight in self._phrases.items() if phrase in text}
        for term, weight in self.wanted.items():
            if count := text.count(word := self._needles[term]) + LABEL_COUNT * (word in label):
                earned[term] = weight * count * (SATURATION + 1) / (count + damping)
            elif parts := self._parts.get(term):
                share = sum(map(text.__contains__, parts)) / len(parts)
                earned[term] = (CHARACTER_WEIGHT if _UNSPACED.match(term) else PART_WEIGHT) * weight * share**2
        name = name_terms(passage.title, passage.language)
        if name in self.terms:
            # A document's start says what it is about. Further in, its name says less of any one passage.
            nearness = 1 / math.sqrt(passage.position)
            earned[f"title{name}"] = NAMED_WEIGHT * nearness * sum(self._weights.get(term, 0) for term in name.split())
        return earned if passage.main else {part: value * FURNITURE_WEIGHT for part, value in earned.items()}


def _parts(term: str) -> list[str]:
    """Pieces of a term, which find it in a compound or a misspelling."""
    if _UNSPACED.match(term):
        return list(term)
    size, padded = 4 if term.isascii() else 3, f" {term}"
    if not term.isalpha() or len(term) < size:
        return []
    return [padded[start : start + size] for start in range(len(padded) - size + 1)]
