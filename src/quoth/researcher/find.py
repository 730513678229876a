"""A search with no model and no history: what `quoth find` does."""

import contextlib
from collections.abc import Callable

from quoth.evidence.document import well_formed
from quoth.researcher.services import Services
from quoth.runs.events import SYSTEM_AGENT, Event
from quoth.runs.journal import Batch, StoredRun
from quoth.runs.request import RunRequest
from quoth.runs.result import CitedPassage, Gap, Record, Usage
from quoth.runs.run import Run
from quoth.sources.retriever import Retriever, Sources, query_for


class FindResult(Record):
    query: str
    passages: tuple[CitedPassage, ...]
    gaps: tuple[Gap, ...]
    error: str | None = None
    """Set when nothing was found because the search failed, or nothing could be read."""


def unrecorded_run(request: RunRequest, services: Services, on_event: Callable[[Event], None]) -> Run:
    """One that leaves nothing in the journal but what it costs."""

    async def store(batch: Batch, spent: Usage) -> None:
        if batch.charges:
            await services.journal.in_db_thread(services.journal.charge, batch.charges)
        for event in batch.events:
            on_event(event)

    return Run(StoredRun("", request), store)


async def find_passages(query: str, top: int, run: Run, sources: Sources) -> FindResult:
    query, retriever = well_formed(query), Retriever(run, sources)
    async with contextlib.aclosing(retriever.pages):
        found = await retriever.search([query_for(query, run.request)], SYSTEM_AGENT, wait_for_all=True, floor=0)
    await run.flush()
    best = {each.url for each in found.passages[:top]}
    gaps = (*(gap for gap in found.gaps if gap.setback), *retriever.gaps(query, best, is_answered=bool(best)))
    searched_any = len(retriever.pages.index) or (sources.library and len(sources.library.index))
    return FindResult(
        query=query,
        passages=tuple(CitedPassage.of(place, passage) for place, passage in enumerate(found.passages[:top], 1)),
        gaps=gaps,
        error=gaps[0].reason if gaps and not (found.passages or searched_any) else None,
    )
