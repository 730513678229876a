"""One query put to all of a run's search back ends at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from quoth.background import gather_or_cancel
from quoth.digests import digest
from quoth.errors import SearchError, Unreadable
from quoth.evidence.passage import Passage
from quoth.evidence.ranking import fuse
from quoth.evidence.urls import url_key
from quoth.runs.entries import EntryType
from quoth.runs.events import Notice
from quoth.runs.result import Gap, Usage
from quoth.runs.run import Run
from quoth.sources.backend import Hit, Query
from quoth.sources.registry import FallbackChain


@dataclass(frozen=True)
class SearchResult:
    hits: tuple[Hit, ...] = ()
    gaps: tuple[Gap, ...] = ()
    passages: tuple[Passage, ...] = ()
    """Best first, once the hits have been read."""


SEARCH = EntryType("search", SearchResult)


async def search_backends(run: Run, chains: Sequence[FallbackChain], query: Query, agent: str) -> SearchResult:
    """Within a run, a query reaches a back end once, whichever agents ask it."""
    results = await gather_or_cancel(
        run.once(SEARCH, digest(chain[0][0], query), partial(_first_that_works, run, chain, query, agent))
        for chain in chains
    )
    hits = merge_hits([[hit for hit in result.hits if query.admits(hit.url, hit.published)] for result in results])
    return SearchResult(hits, tuple(gap for result in results for gap in result.gaps))


def merge_hits(rankings: Sequence[Sequence[Hit]]) -> tuple[Hit, ...]:
    """Several lists of hits as one, with each page once."""
    by_key = {url_key(hit.url): hit for ranking in reversed(rankings) for hit in ranking}
    return tuple(by_key[key] for key in fuse([url_key(hit.url) for hit in ranking] for ranking in rankings))


async def _first_that_works(run: Run, chain: FallbackChain, query: Query, agent: str) -> SearchResult:
    failures: list[str] = []
    for name, backend in chain:
        if failures:
            run.emit(agent, Notice(text=f"{failures[-1]}. Trying {name}."))
        try:
            hits = await backend.search(query)
        except (SearchError, Unreadable) as error:
            failures.append(f"{name} failed: {str(error).rstrip('.')}")
        else:
            run.charge(name, Usage(searches=1))
            return SearchResult(tuple(hits))
    return SearchResult(gaps=(Gap(target=query.text, reason="; ".join(failures), setback="search"),))
