"""Ranking in a library: first the documents that a query names, and then the passages."""

import re
from collections.abc import Awaitable, Callable, Sequence

from quoth.evidence.hybrid import HybridRanker, Reranker
from quoth.evidence.index import MemoryIndex
from quoth.evidence.instructions import without_instructions
from quoth.evidence.keywords import KeywordSearch
from quoth.evidence.links import SEEDS, with_neighbours
from quoth.evidence.naming import Scope, scopes_of
from quoth.evidence.passage import Passage
from quoth.evidence.periods import spelt_out
from quoth.evidence.ranking import ScoredPassage, ranked
from quoth.evidence.within import rank_within
from quoth.sources.library.index import LibraryIndex

Nearest = Callable[[str, Sequence[str]], Awaitable[Sequence[Passage]]]
"""Semantic search for a query, in some documents or, given none, in all."""

# The weight of the whole library beside the documents that a query names, in case it names them by chance.
ELSEWHERE = 0.1
LINKED, STRONG_LINK = 0.5, 0.7
# More passages or documents than this take too long to load, and are ranked as part of the whole library.
MAX_WITHIN, MAX_DOCUMENTS_WITHIN = 20_000, 100
CANDIDATES_TO_FILTER = 3000


async def _no_reranker(query: str, passages: Sequence[Passage], *, with_title: bool = True) -> list[float]:
    return []


async def _no_vectors(query: str, documents: Sequence[str]) -> Sequence[Passage]:
    return ()


class LibraryRanker:
    def __init__(self, index: LibraryIndex, rerank: Reranker = _no_reranker, nearest: Nearest = _no_vectors) -> None:
        self._index = index
        self._rerank = rerank
        self._nearest = nearest

    async def rank(self, query: str, documents: Sequence[str] = ()) -> list[ScoredPassage]:
        """With `documents`, only in those."""
        query = without_instructions(spelt_out(query))
        scopes = scopes_of(query, self._index)
        names = [word for scope in scopes for word in scope.words]
        if len(documents) > MAX_DOCUMENTS_WITHIN:
            wanted, search = set(documents), KeywordSearch(query, self._index, CANDIDATES_TO_FILTER)
            return [each for each in ranked(search.scores) if each.passage.url in wanted]
        if documents:
            return await self._within(_without(query, names), Scope(dict.fromkeys(documents, 1.0)))
        sizes = {each.url: each.size for each in self._index.identities}
        if not scopes or sum(sizes[url] for scope in scopes for url in scope.weights) > MAX_WITHIN:
            return await self._everywhere(query)
        within = [await self._within(_without(query, names), scope) for scope in scopes]
        if not any(scope.is_sure for scope in scopes):
            return _merged([(1, ranking) for ranking in (*within, await self._everywhere(query))])
        search = KeywordSearch(query, self._index)
        linked = _linked(search, [each.passage for ranking in within for each in ranking[:SEEDS]])
        return _merged([*((1, each) for each in within), (LINKED, linked), (ELSEWHERE, ranked(search.scores))])

    async def _everywhere(self, query: str) -> list[ScoredPassage]:
        return await HybridRanker(self._rerank).rank(query, self._index, await self._nearest(query, ()))

    async def _within(self, query: str, scope: Scope) -> list[ScoredPassage]:
        index = MemoryIndex(filter(None, map(self._index.document, scope.weights)))
        likeliest = [url for url, weight in scope.weights.items() if weight > 0.8]
        return await rank_within(query, index, scope.weights, await self._nearest(query, likeliest), self._rerank)


def _linked(search: KeywordSearch, seeds: Sequence[Passage]) -> list[ScoredPassage]:
    """What the best passages clearly point to in other documents, as a question's second hop."""
    own = {seed: sum(search.match(seed).values()) for seed in seeds}
    least = STRONG_LINK * max(own.values(), default=0)
    scores = with_neighbours(search, own)
    return ranked({each: score for each, score in scores.items() if score >= least and each not in own})


def _merged(rankings: Sequence[tuple[float, Sequence[ScoredPassage]]]) -> list[ScoredPassage]:
    """Each ranking gets places in proportion to its weight."""
    scores: dict[Passage, float] = {}
    for weight, ranking in rankings:
        for place, each in enumerate(ranking, 1):
            # The root keeps the later places above the share of the best score that counts as relevant.
            scores[each.passage] = max(scores.get(each.passage, 0), (weight / place) ** 0.25)
    return ranked(scores)


def _without(query: str, names: Sequence[str]) -> str:
    """Within its documents, a name only draws the passages that happen to repeat it."""
    if not names:
        return query
    rest = re.sub(rf"\b(?:{'|'.join(map(re.escape, names))})\b(?:['’]s?)?", "", query)
    return " ".join(rest.split()) if re.search(r"\w{3}", rest) else query
