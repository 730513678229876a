"""Ranking passages with no model, and what all rankings have in common."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from quoth.evidence.index import Index
from quoth.evidence.keywords import KeywordSearch
from quoth.evidence.links import with_neighbours
from quoth.evidence.passage import Passage

T = TypeVar("T")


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


def rank(query: str, index: Index) -> list[ScoredPassage]:
    """BM25, then one hop to the documents that the best passages name or link to."""
    search = KeywordSearch(query, index)
    return ranked(with_neighbours(search, search.scores), search.scores)


def ranked(scores: Mapping[Passage, float], tie_break: Mapping[Passage, float] | None = None) -> list[ScoredPassage]:
    order = sorted(scores, key=lambda passage: (scores[passage], (tie_break or {}).get(passage, 0)), reverse=True)
    return [ScoredPassage(passage, scores[passage]) for passage in order if scores[passage] > 0]


def best_first(scores: Mapping[T, float]) -> list[T]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def votes(rankings: Iterable[Sequence[T]], damping: int) -> dict[T, float]:
    """Reciprocal ranks, added up. The less `damping`, the more each ranking's first places count."""
    sums: defaultdict[T, float] = defaultdict(float)
    for ranking in rankings:
        for place, item in enumerate(ranking):
            sums[item] += 1 / (place + damping)
    return sums


def fuse(rankings: Iterable[Sequence[T]]) -> list[T]:
    """Several rankings as one, with each one's best near the top."""
    return best_first(votes(rankings, 3))
