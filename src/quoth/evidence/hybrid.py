"""Keywords, vectors and a reranker together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import Protocol

from quoth.evidence.index import Index
from quoth.evidence.keywords import KeywordSearch
from quoth.evidence.links import with_neighbours
from quoth.evidence.passage import Passage
from quoth.evidence.ranking import ScoredPassage, best_first, ranked, votes
from quoth.evidence.segments import cells, is_row
from quoth.evidence.terms import key_terms, share_held, terms

# Of this many passages the reranker reads all, so that they need no vectors.
FEW = 50
# It reads fewer where few score above this share of the best by keywords, since that one is then seldom wrong.
RIVAL_SHARE = 0.33
LEAST_RERANKED = 6
ROWS = 2
DAMPING = 10
# Below these log odds, a passage that only the reranker was shown is unrelated.
UNRELATED = -10.0
# No neighbour displaces these first passages: most questions need no second hop.
AHEAD_OF_NEIGHBOURS = 3


class Reranker(Protocol):
    async def __call__(self, query: str, passages: Sequence[Passage], *, with_title: bool = True) -> list[float]:
        """The log odds that each passage answers `query`; or none at all, if the model cannot be had."""


@dataclass(frozen=True)
class Reranking:
    depth: int
    """How many passages the reranker reads."""
    first_place: float = 2.5
    """What a first place by keywords or by vectors is worth, in the reranker's log odds."""
    with_title: bool = True


# Without vectors, the right passage is further down.
WITH_VECTORS, WITHOUT_VECTORS = Reranking(50), Reranking(80)


class HybridRanker:
    def __init__(self, rerank: Reranker) -> None:
        self._rerank = rerank

    async def rank(self, query: str, index: Index, nearest: Sequence[Passage] = ()) -> list[ScoredPassage]:
        """`nearest` is what semantic search found."""
        search, how = KeywordSearch(query, index), WITH_VECTORS if nearest else WITHOUT_VECTORS
        if not (own := await reorder(query, search.scores, nearest, index, self._rerank, how)):
            return []
        first = best_first(own)[:AHEAD_OF_NEIGHBOURS]
        below_first = 0.99 * own[first[-1]] / own[first[0]]
        scores = with_neighbours(search, own, by_shared_names=True)
        return ranked(
            {each: own[each] if each in first else score * below_first for each, score in scores.items()}, own
        )


async def reorder(
    query: str,
    scores: Mapping[Passage, float],
    nearest: Sequence[Passage],
    index: Index,
    rerank: Reranker,
    how: Reranking,
) -> dict[Passage, float]:
    """The keyword `scores`, handed out again in a better order. What follows can then treat them as such."""
    prior = votes([best_first(scores), nearest], DAMPING)
    order, values = best_first(prior), sorted(filter(None, scores.values()), reverse=True) or [1.0]
    if len(index) <= FEW:
        candidates = list(dict.fromkeys((*order, *index.everything())))
    else:
        rivals = sum(value > RIVAL_SHARE * values[0] for value in values)
        candidates = order[: min(how.depth, LEAST_RERANKED + rivals)]
    if odds := await rerank(query, [_best_rows(each, query) for each in candidates], with_title=how.with_title):
        final = {
            each: score + how.first_place * DAMPING * prior.get(each, 0)
            for each, score in zip(candidates, odds, strict=True)
            if each in prior or score > UNRELATED
        }
        order = [*best_first(final), *order[len(candidates) :]]
    return dict(zip(order, chain(values, repeat(values[-1] / 2)), strict=False))


def _best_rows(passage: Passage, query: str) -> Passage:
    """A reranker has learnt from prose. Of a table it is shown the rows that match best, each cell with its name."""
    lines = passage.text.splitlines()
    if len(rows := list(filter(is_row, lines))) <= ROWS + 1:
        return passage
    wanted, names = key_terms(query, passage.language), [cell.text for cell in cells(rows[0])]
    best = sorted(rows[1:], key=lambda row: -share_held(wanted, terms(row, passage.language)))[:ROWS]
    named = (zip(chain(names, repeat("")), cells(row), strict=False) for row in best)
    sentences = (", ".join(f"{name}: {cell.text}" for name, cell in pairs if cell.text) for pairs in named)
    return replace(passage, text=". ".join([*lines[: lines.index(rows[0])], *sentences]))
