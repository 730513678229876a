"""Reading a past run's sources again, to see which of its claims still stand. It needs no model."""

import asyncio
from collections.abc import Mapping, Sequence

from quoth.background import gather_or_cancel
from quoth.claims.support import closest_support
from quoth.claims.tracing import Place, SourceNow, is_unchanged, places_of
from quoth.errors import ConfigError, Gone, ToolError, Unreadable
from quoth.evidence.document import Document
from quoth.evidence.passage import OUTPUT
from quoth.readers.worker import as_document, as_split_document
from quoth.researcher.services import Services
from quoth.runs.history import History
from quoth.runs.refreshed import WORST_LAST, Change, Refreshed, RefreshedClaim, State, Words, compared
from quoth.runs.result import CitedPassage, Claim, Result
from quoth.sources.page_loader import file_path
from quoth.sources.retriever import Sources
from quoth.tools.sandbox import execute, named_tables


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
        changes = tuple(dict.fromkeys((*calculated, *self._changes(claim))))
        state = WORST_LAST[max((WORST_LAST.index(change.state) for change in changes), default=0)]
        return RefreshedClaim(id=claim.id, text=claim.text, state=state, changes=changes)

    def _changes(self, claim: Claim) -> list[Change]:
        """In the claim's own support. An edit elsewhere in the passage does not touch it."""
        changes: list[Change | None] = []
        for support in claim.support or closest_support(claim, self._passages):
            if (old := self._passages[support.passage]).url in self._sources:
                changes += (self._compare(old, place) for place in places_of(support, old.as_passage()))
        return list(filter(None, changes))

    def _compare(self, old: CitedPassage, place: Place) -> Change | None:
        source, then = self._sources[old.url], (Words(text=str(place)),)
        if isinstance(source, Unreadable):
            state: State = "gone" if isinstance(source, Gone) else "unreachable"
            return Change(state=state, old=old, reason=str(source), then=then)
        if not (found := source.counterpart(place)):
            return Change(state="gone", old=old, reason="the source no longer says this", then=then)
        if is_unchanged(place, found):
            return None
        then_words, now = compared(str(place), str(found))
        return Change(state="changed", old=old, new=CitedPassage.of(old.id, found.passage), then=then_words, now=now)

    async def _recalculate(self, old: CitedPassage) -> list[Change]:
        """A program that reads tables is run again. For figures that were typed into it, their sources are compared."""
        code = old.text.rpartition(OUTPUT)[0]
        tables = named_tables(code)
        sources = (self._passages[each] for each in old.inputs if each in self._passages)
        typed = [
            each.id for each in sources if each.id not in tables or isinstance(self._sources.get(each.url), Unreadable)
        ]
        changes = [
            change
            for each in typed
            for change in self._changes(Claim(text=code, passages=(each,), verdict="unchecked"))
        ]
        if changes or not tables:
            return changes
        passages = {number: each.as_passage() for number, each in self._passages.items()}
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
