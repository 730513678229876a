"""Taking one run from its start to its `finished` event, whatever happens on the way."""

import asyncio
import contextlib
import pkgutil
from collections.abc import AsyncGenerator, Sequence
from dataclasses import replace

from quoth.agents.context import RunContext
from quoth.agents.extractive.reader import Reader
from quoth.agents.results import build_result
from quoth.agents.session import load_session
from quoth.background import cancel_all, gather_or_cancel
from quoth.errors import ProfileChanged, QuothError, reason_for
from quoth.evidence.hybrid import HybridRanker
from quoth.models.caller import ModelCaller
from quoth.models.interface import Model
from quoth.researcher.resuming import better_result, unanswered
from quoth.researcher.search_models import SearchModels
from quoth.researcher.services import Services
from quoth.researcher.starting import PreparedRun
from quoth.runs.events import SYSTEM_AGENT, Event, Finished, Notice, Retracted, Started, Steered
from quoth.runs.result import Result
from quoth.runs.run import Run
from quoth.runs.workspace import Workspace
from quoth.sources.retriever import Retriever, Sources
from quoth.tools.tool import Tool
from quoth.tools.toolbox import bind_tools

OUTDATED = (
    "Another version of quoth began this run. Its evidence and spending are kept, and its reasoning starts again."
)
ANSWER_KEPT = "This resume came to less than the run had, so the earlier answer is kept."


class Runner:
    def __init__(
        self,
        run: Run,
        prepared: PreparedRun,
        services: Services,
        models: tuple[Model, Model],
        sources: Sources,
        custom_tools: Sequence[Tool],
    ) -> None:
        self._run = run
        self._prepared = prepared
        self._services = services
        self._settings = services.settings
        self._model, self._judge_model = models
        self._search_models = SearchModels(self._settings, sources.loader.http, self._emit)
        if not self._model.profile.can_write:  # A capable model sorts pages' passages out for itself, and sooner.
            sources = replace(sources, ranker=HybridRanker(self._search_models.rerank))
        self._sources = sources
        self._retriever = Retriever(run, sources)
        self._workspace = Workspace(self._settings.data_dir, run.id)
        self._tools = bind_tools(
            sources, self._retriever, self._workspace, self._settings.code_execution_timeout, custom_tools
        )
        self._research: asyncio.Task[Result] | None = None

    def stop(self) -> None:
        if self._research:
            self._research.cancel()

    async def events(self, notices: Sequence[str]) -> AsyncGenerator[Event]:
        """Each event, once it is in the journal. If the journal fails, that is raised, since nothing can be stored.

        Closing this early stops the run, or returns it to its queue.
        """
        self._announce(notices)
        self._research = asyncio.create_task(self._research_while_model_loads())
        finishing = asyncio.create_task(self._finish(self._research))
        background = [asyncio.create_task(self._run.keep_flushing()), asyncio.create_task(self._receive_messages())]
        try:
            while not isinstance(event := await self._run.next_event([finishing, *background]), Finished):
                yield event
            await finishing
            yield event
        finally:
            if self._prepared.is_queued and not self._research.done():
                finishing.cancel()
            self.stop()
            await asyncio.wait([finishing, self._research])
            await cancel_all([finishing, self._research, *background])
            self._retriever.pages.clear()
            if finishing.cancelled():
                await self._run.flush()

    def _emit(self, event: Event) -> None:
        self._run.emit(SYSTEM_AGENT, event)

    def _announce(self, notices: Sequence[str]) -> None:
        run, request, is_resumed = self._run, self._run.request, bool(self._prepared.previous)
        self._emit(Started(question=request.question, mode=request.mode, model=self._model.name, resumed=is_resumed))
        for notice in notices:
            self._emit(Notice(text=notice))
        if is_resumed:
            run.emit(request.mode_spec.writer, Retracted())
            self._workspace.restore(run.entries)
            if run.entries.has_outdated_reasoning:
                run.emit_once("version", SYSTEM_AGENT, Notice(text=OUTDATED))

    async def _research_while_model_loads(self) -> Result:
        async with contextlib.aclosing(self._retriever.pages), contextlib.aclosing(self._search_models):
            result, _ = await gather_or_cancel([self._run_mode(), self._load_model()])
        assert result
        return result

    async def _run_mode(self) -> Result:
        """The research itself: the mode's function, such as `standard`, gives a checked answer."""
        run, pages = self._run, self._retriever.pages
        await self._index_documents()
        session = await load_session(run, self._services.journal, self._sources.library)
        await pages.restore(session.pages)
        context = RunContext(
            run, self._model, self._judge_model, self._sources, pages, self._workspace, self._tools,
            self._settings.max_tool_output_length, session,
            Reader(self._search_models.encoders, self._retriever.idf, self._search_models.report_failure),
        )  # fmt: skip
        mode = pkgutil.resolve_name(run.request.mode_spec.function)
        while True:  # A model that turns out to have no tool calls, say, gets the mode again in a way that suits it.
            with contextlib.suppress(ProfileChanged):
                return build_result(await mode(context), run, self._retriever)

    async def _index_documents(self) -> None:
        if library := self._sources.library:
            with self._run.budget.paused():
                await self._search_models.prepare(library)
                await self._search_models.load_reranker(self._run.request.question, library)

    async def _load_model(self) -> None:
        is_embedded = self._model.profile.is_embedded
        if not (self._run.request.online or is_embedded):
            return  # A search of local documents has no wait to fill, and the provider's import would only slow it.
        caller = ModelCaller(self._run, SYSTEM_AGENT, self._model)
        with self._run.budget.paused() if is_embedded else contextlib.nullcontext():
            await self._model.prepare(caller)
        caller.warn_if_unpriced()

    async def _receive_messages(self) -> None:
        """The user's steering, approval and stop, which may come from any process."""
        run = self._run
        while not any(message.kind == "stop" for message in run.messages):
            for message in (await self._services.inbox.next(run.id))[len(run.messages) :]:
                run.messages.append(message)
                if message.text:
                    self._emit(Steered(text=message.text))
        self.stop()
        await asyncio.Future()  # Ending would be taken for a failure of the journal.

    async def _finish(self, research: asyncio.Task[Result]) -> None:
        await asyncio.wait([research])
        error, previous = None if research.cancelled() else research.exception(), self._prepared.previous
        if research.cancelled():
            result = unanswered(self._run, "stopped", None, previous, self._retriever.pages.gaps())
        elif error:
            reason = self._settings.redact(reason_for(error))
            result = unanswered(self._run, "failed", reason, previous, self._retriever.pages.gaps())
        elif (result := better_result(research.result(), previous)) is not research.result():
            self._emit(Notice(text=ANSWER_KEPT))
        files = tuple(map(str, self._workspace.files()))
        self._emit(Finished(result=result.model_copy(update={"files": files, "model": self._model.name})))
        await self._run.flush()
        if error and not isinstance(error, QuothError):
            raise error
