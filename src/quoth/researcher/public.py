"""`quoth.Researcher` and `quoth.ask`. The command line and the servers go through them too."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, Unpack

from quoth.agents.roles import check_roles
from quoth.background import run_blocking
from quoth.errors import ConfigError
from quoth.evidence.document import Document
from quoth.readers.worker import as_document
from quoth.researcher.find import FindResult, find_passages, unrecorded_run
from quoth.researcher.options import Limits, Options, make_request, stated_options
from quoth.researcher.refresh import refresh_run
from quoth.researcher.runner import Runner
from quoth.researcher.search_models import SearchModels
from quoth.researcher.services import Services
from quoth.researcher.starting import PreparedRun, prepare_new, prepare_resume
from quoth.runs import control
from quoth.runs.database import retry_on_outage
from quoth.runs.events import Event, Finished
from quoth.runs.history import History
from quoth.runs.journal import Batch, UserMessage
from quoth.runs.refreshed import Refreshed
from quoth.runs.request import RunRequest
from quoth.runs.result import Gap, Result, Usage
from quoth.runs.run import Run
from quoth.settings import Settings
from quoth.sources.page_loader import file_path, is_web
from quoth.tools.custom import custom_tool
from quoth.tools.toolbox import BUILT_IN_NAMES

OnEvent = Callable[[Event], None]


def _ignore(event: Event) -> None:
    pass


class Researcher:
    """Options given here are the defaults of every call.

    Calls that overlap share connections and a loaded model. Inside `async with`, so do calls that follow one another.
    """

    def __init__(
        self, *, tools: Iterable[Callable[..., Any]] = (), settings: Settings | None = None, **defaults: Unpack[Options]
    ) -> None:
        self.settings = settings or Settings.load()
        self._defaults = defaults
        self._tools = [custom_tool(each) for each in tools]
        names = [*BUILT_IN_NAMES, *(each.name.lower() for each in self._tools)]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ConfigError(f"There are two tools named {twice}. Rename your function.")
        self._services: dict[asyncio.AbstractEventLoop, Services] = {}
        self._runners: dict[str, Runner] = {}

    async def stream(self, question: str, **options: Unpack[Options]) -> AsyncGenerator[Event]:
        """The run's events as they happen. The last is `finished`, which carries the result."""
        async with self.services() as services:
            journal = services.journal
            request = await journal.in_db_thread(self._request, question, options, History(journal))
            async with contextlib.aclosing(self.execute(prepare_new(journal, request, self.settings))) as events:
                async for event in events:
                    yield event

    async def execute(self, prepared: PreparedRun) -> AsyncGenerator[Event]:
        """What `stream`, `resume` and the queues all come to."""
        request = prepared.request
        async with self.services() as services, services.sources(request) as sources:
            journal, models = services.journal, services.models(request)
            mcp_tools, notices = await services.mcp.tools(request)
            tools = [*self._tools, *mcp_tools]
            check_roles(request.roles, [each.name for each in tools])
            lock, stored = await journal.in_db_thread(prepared.begin)

            async def store(batch: Batch, spent: Usage) -> None:
                await retry_on_outage(lambda: journal.in_db_thread(journal.append, lock, batch, spent))

            self._runners[stored.id] = runner = Runner(Run(stored, store), prepared, services, models, sources, tools)
            try:
                async with contextlib.aclosing(runner.events(notices)) as events:
                    async for event in events:
                        yield event
            finally:
                if self._runners.get(stored.id) is runner:  # It may have been resumed already.
                    del self._runners[stored.id]
                if not prepared.is_queued:  # A queue releases the lock itself, and records whether the run crashed.
                    await asyncio.shield(journal.in_db_thread(journal.locks.release, lock))

    async def resume(self, run: str, **changes: Unpack[Limits]) -> AsyncGenerator[Event]:
        """Go on with a run that was stopped, failed or met a limit. No finished call is made again."""
        async with self.services() as services:
            journal, run = services.journal, await services.run_id(run)
            lock = await journal.in_db_thread(journal.locks.acquire, run)
            try:
                prepared = await journal.in_db_thread(prepare_resume, journal, lock, changes, self.settings)
                if prepared.previous and not prepared.previous.can_resume:
                    yield (await journal.in_db_thread(History(journal).events, run))[-1]
                    return
                async with contextlib.aclosing(self.execute(prepared)) as events:
                    async for event in events:
                        yield event
            finally:
                await asyncio.shield(journal.in_db_thread(journal.locks.release, lock))

    def verify(self, report: str | Path, **options: Unpack[Options]) -> AsyncGenerator[Event]:
        """Like `stream`, for checking anybody's report against the sources that it cites."""
        if not is_web(address := str(report)):
            if not file_path(address).is_file():
                raise ConfigError(f"There is no file {report}.")
            address = file_path(address).as_uri()
        options["mode"] = "verify"
        return self.stream(address, **options)

    async def run(self, question: str, **options: Unpack[Options]) -> Result:
        if (self._defaults | options).get("review_plan"):
            raise ConfigError("Nobody could approve the plan. Use stream(), and call approve() on its plan event.")
        results = [event.result async for event in self.stream(question, **options) if isinstance(event, Finished)]
        return results[0]

    def ask(self, question: str, **options: Unpack[Options]) -> Result:
        """`run` for code that is not async. It also works where an event loop is running, as in a notebook."""
        return run_blocking(self.run(question, **options))

    async def stop(self, run: str) -> None:
        """End a live run, of this process or another. Its stream still gives the `finished` event."""
        if runner := self._runners.get(run):
            runner.stop()
        else:
            async with self.services() as services:
                await services.journal.in_db_thread(control.request_stop, services.journal, await services.run_id(run))

    async def steer(self, run: str, message: str) -> None:
        """Every agent of a live run gets the message at its next step."""
        await self._send(run, UserMessage(kind="steer", text=message))

    async def approve(self, run: str, questions: Sequence[str] = (), reply: str = "") -> None:
        """Let a run go on from its plan: as it is, with these questions instead, or planned again after `reply`."""
        await self._send(run, UserMessage(kind="approve", text=reply, questions=tuple(questions)))

    async def refresh(self, run: str, allow_hosts: Sequence[str] = ()) -> Refreshed:
        """Read a past run's sources again and say of each claim whether it still holds."""
        async with self.services() as services:
            return await refresh_run(services, await services.run_id(run), allow_hosts)

    async def find(
        self, queries: Sequence[str], *, top: int = 10, on_event: OnEvent = _ignore, **options: Unpack[Options]
    ) -> AsyncGenerator[FindResult]:
        """The best passages for each query, with no model and no entry in the history."""
        request = self._request("find", options)
        async with (
            self.services() as services,
            services.sources(request) as sources,
            contextlib.aclosing(SearchModels(self.settings, sources.loader.http, on_event)) as models,
        ):
            if sources.library:
                await models.prepare(sources.library)
            for query in [queries] if isinstance(queries, str) else queries:
                yield await find_passages(query, top, unrecorded_run(request, services, on_event), sources)

    async def index(self, *, on_event: OnEvent = _ignore, **options: Unpack[Options]) -> tuple[int, int, list[Gap]]:
        """Read and embed all of `docs` now. Gives the numbers of files and passages, and what could not be read."""
        async with self.services() as services, services.sources(self._request("index", options)) as sources:
            if not (library := sources.library):
                raise ConfigError("Name the files or folders to index.")
            library.keep()
            async with contextlib.aclosing(SearchModels(self.settings, sources.loader.http, on_event)) as models:
                await models.embed_now(library)
            return len(library.urls), len(library.index), library.all_gaps()

    async def read(self, target: str, **options: Unpack[Options]) -> Document:
        """The text that a run would get from a URL or a file, or `Unreadable`."""
        async with self.services() as services:
            return await services.page_loader(self._request("read", options).allow_hosts).load(target, as_document)

    async def __aenter__(self) -> Self:
        loop = asyncio.get_running_loop()
        if loop not in self._services:
            self._services[loop] = Services(self.settings)
        self._services[loop].users += 1
        return self

    async def __aexit__(self, *error: object) -> None:
        services = self._services[loop := asyncio.get_running_loop()]
        services.users -= 1
        if not services.users:
            await self._services.pop(loop).aclose()

    @contextlib.asynccontextmanager
    async def services(self) -> AsyncIterator[Services]:
        """The database, HTTP clients and models that this event loop's runs share."""
        async with self:
            yield self._services[asyncio.get_running_loop()]

    def _request(self, question: str, options: Mapping[str, Any], history: History | None = None) -> RunRequest:
        return make_request(question, stated_options(self._defaults, options), history)

    async def _send(self, run: str, message: UserMessage) -> None:
        async with self.services() as services:
            await services.journal.in_db_thread(control.send, services.journal, await services.run_id(run), message)


def ask(question: str, *, tools: Iterable[Callable[..., Any]] = (), **options: Unpack[Options]) -> Result:
    """Research one question and return its checked answer."""
    return Researcher(tools=tools).ask(question, **options)
