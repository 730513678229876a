"""Ranking within a few long documents, where their structure says much and their name says nothing."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from quoth.evidence.hybrid import Reranker, Reranking, reorder
from quoth.evidence.index import Index
from quoth.evidence.keywords import KeywordSearch
from quoth.evidence.passage import Passage
from quoth.evidence.ranking import ScoredPassage, best_first, ranked
from quoth.evidence.terms import key_terms

CANDIDATES = 300
HEADING_WEIGHT = 2.0
TABLE_WEIGHT = 1.6
# Each further passage of a page keeps this share of its score, so that other pages are seen too.
SAME_PAGE = 0.75
RERANKING = Reranking(40, first_place=5.0, with_title=False)

_ASKS_FOR_FIGURES = re.compile(r"\d|%|\bhow (?:much|many)\b|多少", re.IGNORECASE)
_FIGURE_CELL = re.compile(r"\| [^\w|]{0,4}\d")


async def rank_within(
    query: str, index: Index, weights: Mapping[str, float], nearest: Sequence[Passage], rerank: Reranker
) -> list[ScoredPassage]:
    """`index` holds only those documents, so that a word is weighed by how rare it is in them."""
    search = KeywordSearch(query, index, CANDIDATES)
    table_weight = TABLE_WEIGHT if _ASKS_FOR_FIGURES.search(query) else 1
    scores = {
        each: (score + HEADING_WEIGHT * _heading_match(each, search)) * (table_weight if _has_figures(each) else 1)
        * weights[each.url]
        for each, score in search.scores.items()
    }  # fmt: skip
    scores = await reorder(query, _spread(scores), nearest, index, rerank, RERANKING)
    return ranked(_spread({each: score * weights[each.url] for each, score in scores.items()}))


def _heading_match(passage: Passage, search: KeywordSearch) -> float:
    """High where the query asks for the section itself: it has most of the heading's words."""
    wanted = search.scorers[passage.language].wanted
    heading = [term for term in key_terms(passage.heading, passage.language) if term.isalpha()]
    matched = sum(wanted.get(term, 0) for term in heading)
    return matched and matched**2 / search.idf.of(" ".join(heading))


def _has_figures(passage: Passage) -> bool:
    return len(_FIGURE_CELL.findall(passage.text)) > 3


def _spread(scores: Mapping[Passage, float]) -> dict[Passage, float]:
    seen, spread = Counter[tuple[str, int | None]](), {}
    for each in best_first(scores):
        spread[each] = scores[each] * SAME_PAGE ** seen[each.url, each.page]
        seen[each.url, each.page] += bool(each.page)
    return spread
