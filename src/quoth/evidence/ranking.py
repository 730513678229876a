"""Ranking passages with no model: BM25, then one hop to the documents that the best passages name or link to.

A two-hop question shares few words with its second source. But its first source names the second.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from quoth.evidence.index import Index
from quoth.evidence.passage import Passage
from quoth.evidence.scoring import IdfCache, Scorer
from quoth.evidence.terms import name_terms

T = TypeVar("T")

CANDIDATES = 100
MAX_NAME_TERMS = 8
SEEDS = 3
# Link strength: the seed names the other document in full (1), in part, or is named by it.
PARTLY_NAMED = 0.8
NAMED_BY = 0.5
# A neighbour gets part of the seed's score, by link strength, and more for terms that the seed lacks.
LINK_WEIGHT = 0.85
ADDED_WEIGHT = 1.4
BASE_STRENGTH = 0.4
OWN_WEIGHT = 0.1


@dataclass(frozen=True, slots=True)
class ScoredPassage:
    passage: Passage
    score: float


class Ranker(Protocol):
    async def rank(self, query: str, index: Index) -> list[ScoredPassage]:
        """The passages that bear on `query`, best first."""


class KeywordRanker:
    async def rank(self, query: str, index: Index) -> list[ScoredPassage]:
        return rank(query, index)


def rank(query: str, index: Index, similar: Mapping[Passage, float] | None = None) -> list[ScoredPassage]:
    """The passages that bear on `query`, best first.

    `similar` holds those that semantic search found, each with the share of the best match's score that this adds.
    """
    idf = IdfCache(index)
    scorers = {language: Scorer(query, language, idf) for language in sorted(index.languages)}
    weights = {term: weight for scorer in scorers.values() for term, weight in scorer.wanted.items()}
    named = index.named(name for scorer in scorers.values() for name in _phrases(scorer.terms))
    found = list(dict.fromkeys((*index.matching(weights, CANDIDATES), *named, *(similar or ()))))
    if not found:
        return []
    average_length = sum(passage.terms.count(" ") for passage in found) / len(found)

    def match(passage: Passage) -> dict[str, float]:
        return scorers[passage.language].match(passage, average_length)

    matches = {passage: match(passage) for passage in found}
    own = {passage: sum(parts.values()) for passage, parts in matches.items()}
    best = max(own.values()) or 1
    # Where the query names a document, the hop is the better guide, and semantic matches would crowd out what it finds.
    if not named:
        own |= {passage: own[passage] + share * best for passage, share in (similar or {}).items()}
    scores = dict(own)
    for seed in sorted(own, key=own.__getitem__, reverse=True)[:SEEDS]:
        neighbours: dict[str, tuple[float, Passage]] = {}
        for other, strength in _link_strengths(seed, found, index, idf).items():
            parts = matches.get(other) or match(other)
            added = sum(max(0, value - matches[seed].get(part, 0)) for part, value in parts.items())
            score = (
                LINK_WEIGHT * strength * own[seed]
                + ADDED_WEIGHT * (strength + BASE_STRENGTH) * added
                + OWN_WEIGHT * sum(parts.values())
            )
            if score > neighbours.get(other.url, (0,))[0]:  # One per document, or a long one would fill the ranking.
                neighbours[other.url] = score, other
        for score, other in neighbours.values():
            scores[other] = max(scores.get(other, 0), min(score, own[seed] * 0.99))
    best_first = sorted(scores, key=lambda passage: (scores[passage], own.get(passage, 0)), reverse=True)
    return [ScoredPassage(passage, scores[passage]) for passage in best_first if scores[passage] > 0]


def fuse(rankings: Iterable[Sequence[T]]) -> list[T]:
    """Several rankings as one, by reciprocal rank. The small constant keeps each ranking's best near the top."""
    votes: defaultdict[T, float] = defaultdict(float)
    for ranking in rankings:
        for place, item in enumerate(ranking):
            votes[item] += 1 / (place + 3)
    return sorted(votes, key=votes.__getitem__, reverse=True)


def _link_strengths(seed: Passage, found: Iterable[Passage], index: Index, idf: IdfCache) -> dict[Passage, float]:
    """How strongly the passages of other documents are linked to `seed`, from 0 to 1."""

    def distinctness(name: str) -> float:
        """Near 1 for a name that is unlikely to turn up by chance; low for "Home" or "Introduction"."""
        return min(1, idf.of(name) / math.log(len(index) + 1))

    own_name = name_terms(seed.title, seed.language)
    linked = {link.url for link in index.links(seed.url) if len(link.text) > 3 and link.text in seed.text}
    strengths = {}
    for other in dict.fromkeys((*found, *index.named((*_phrases(seed.terms), *sorted(linked))))):
        if other.url == seed.url:
            continue
        name = name_terms(other.title, other.language)
        shared = " ".join(term for term in name.split() if f" {term} " in seed.terms)
        if name in own_name or not (shared or other.url in linked):
            naming = 0.0
        elif name in seed.terms or other.url in linked:
            naming = distinctness(name)
        else:
            naming = distinctness(name) * PARTLY_NAMED * (idf.of(shared) / idf.of(name)) ** 2
        strengths[other] = max(naming, NAMED_BY * distinctness(own_name) if own_name in other.terms else 0)
    return strengths


def _phrases(text_terms: str) -> list[str]:
    """Each run of terms that could be a name, the shortest first."""
    found = text_terms.split()[:300]
    runs, phrases = [" "] * len(found), []
    for size in range(MAX_NAME_TERMS):
        runs = [f"{run}{term} " for run, term in zip(runs, found[size:], strict=False)]
        phrases += runs
    return list(dict.fromkeys(phrases))
