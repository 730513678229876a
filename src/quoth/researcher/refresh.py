"""Reading a past run's sources again, to see which of its claims still stand. It needs no model."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from quoth.background import gather_or_cancel
from quoth.claims.support import closest_support
from quoth.claims.tracing import Place, SourceNow, difference, places_of, support_of_figures, typed_inputs
from quoth.errors import ConfigError, Gone, ToolError, Unreadable
from quoth.evidence.document import Document
from quoth.evidence.passage import OUTPUT
from quoth.readers.worker import as_document, as_split_document
from quoth.researcher.services import Services
from quoth.runs.history import History
from quoth.runs.refreshed import WORST_LAST, Change, Refreshed, RefreshedClaim, State, Words, compared
from quoth.runs.result import CitedPassage, Claim, Result, Support
from quoth.sources.page_loader import file_path
from quoth.sources.retriever import Sources
from quoth.tools.sandbox import execute


async def refresh_run(services: Services, run: str, allow_hosts: Sequence[str]) -> Refreshed:
    journal = services.journal
    result = await journal.in_db_thread(History(journal).result, run)
    if not result.claims:
        raise ConfigError(f"Run {run} has no claims to refresh; it is {result.status.replace('_', ' ')}.")
    request = await journal.in_db_thread(History(journal).request, run)
    archives = {each.url.partition(".zim/")[0] + ".zim" for each in result.passages if ".zim/" in each.url}
    docs = tuple(str(path) for path in map(file_path, archives) if path.exists())
    request = request.model_copy(update={"docs": docs, "allow_hosts": (*request.allow_hosts, *allow_hosts)})
    async with services.sources(request) as sources:
        refreshed = await _Refresh(result, sources, services.settings.code_execution_timeout).run()
    await journal.in_db_thread(journal.save_refresh, refreshed)
    return refreshed


class _Refresh:
    def __init__(self, result: Result, sources: Sources, seconds: float) -> None:
        self._result = result
        self._loader, self._library = sources.loader, sources.library
        self._seconds = seconds
        self._passages = {each.id: each for each in result.passages}
        self._sources: Mapping[str, SourceNow | Unreadable] = {}
        self._calculations: dict[int, list[Change]] = {}

    async def run(self) -> Refreshed:
        readable = {each.id for each in self._result.passages if each.kind in ("text", "snippet")}
        claims = [each for each in self._result.claims if not each.has_failed and readable.intersection(each.passages)]
        cited = [self._passages[each] for claim in claims for each in claim.passages if each in self._passages]
        urls = list({each.url: None for each in cited if each.id in readable})
        self._sources = dict(zip(urls, await gather_or_cancel(map(self._read, urls)), strict=True))
        for passage in {each.id: each for each in cited if each.kind == "calculation"}.values():
            self._calculations[passage.id] = await self._recalculate(passage)
        refreshed = await asyncio.to_thread(lambda: tuple(map(self._refreshed, claims)))
        return Refreshed(run=self._result.run, question=self._result.question, claims=refreshed)

    def _refreshed(self, claim: Claim) -> RefreshedClaim:
        calculated = [change for each in claim.passages for change in self._calculations.get(each, ())]
        own = self._changes(claim.support or closest_support(claim, self._passages))
        changes = tuple(dict.fromkeys((*calculated, *own)))
        state = WORST_LAST[max((WORST_LAST.index(change.state) for change in changes), default=0)]
        return RefreshedClaim(id=claim.id, text=claim.text, verdict=claim.verdict, state=state, changes=changes)

    def _changes(self, supports: Iterable[Support]) -> list[Change]:
        """In these sentences and cells. An edit elsewhere in their passages does not count."""
        changes: list[Change | None] = []
        for support in supports:
            if (old := self._passages.get(support.passage)) and old.url in self._sources:
                changes += (self._compare(old, place) for place in places_of(support, old.as_passage()))
        return list(filter(None, changes))

    def _compare(self, old: CitedPassage, place: Place) -> Change | None:
        if isinstance(source := self._sources[old.url], Unreadable):
            return _unread(old, source, str(place))
        if not (found := source.counterpart(place)):
            return Change(
                state="gone", old=old, reason="the source no longer says this", then=(Words(text=str(place)),)
            )
        if not (sides := difference(place, found)):
            return None
        then, now = compared(*sides)
        return Change(state="changed", old=old, new=CitedPassage.of(old.id, found.passage), then=then, now=now)

    async def _recalculate(self, old: CitedPassage) -> list[Change]:
        """For figures that were typed into a program, their sources are compared. One that reads them is run again."""
        code, typed = old.code, typed_inputs(old)
        inputs = [self._passages[each] for each in old.inputs if each in self._passages]
        read = [each for each in inputs if each.id not in typed]
        changes = self._changes(place for each in inputs if each.id in typed for place in support_of_figures(old, each))
        passages = {number: each.as_passage() for number, each in self._passages.items()}
        for each in read:
            if isinstance(source := self._sources.get(each.url), Unreadable):
                changes.append(_unread(each, source, old.stated))
            elif source:
                passages[each.id] = source.passage_like(passages[each.id])
        if changes or not read:
            return changes
        try:
            output = (await execute(code, passages, self._document, self._seconds)).output
        except ToolError as error:
            reason = f"the calculation no longer runs on its sources: {error}"
            return [Change(state="changed", old=old, reason=reason, then=(Words(text=old.stated),))]
        then, now = compared(old.stated, output)
        new = old.model_copy(update={"text": code + OUTPUT + output})
        return [] if output == old.stated else [Change(state="changed", old=old, new=new, then=then, now=now)]

    async def _read(self, url: str) -> SourceNow | Unreadable:
        try:
            if self._library and self._library.holds(url):
                return SourceNow((await self._library.read(url)).passages)
            return SourceNow((await self._loader.load(url, as_split_document, revalidate=True)).passages)
        except Unreadable as error:
            return error

    async def _document(self, url: str) -> Document:
        if self._library and self._library.holds(url):
            return await self._loader.readers.document(await self._library.job(url))
        return await self._loader.load(url, as_document)


def _unread(old: CitedPassage, error: Unreadable, words: str) -> Change:
    state: State = "gone" if isinstance(error, Gone) else "unreachable"
    return Change(state=state, old=old, reason=str(error), then=(Words(text=words),))
