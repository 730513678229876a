"""What runs share while they go on together: connections, processes, rate limits and caches. Never evidence."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import cached_property

from quoth.background import cancel_all, in_thread
from quoth.models.embedded.model import EmbeddedModel
from quoth.models.extractive import ExtractiveModel
from quoth.models.fallback import FallbackModel
from quoth.models.interface import Model
from quoth.models.providers import Endpoint, Local, locate
from quoth.models.remote import RemoteModel
from quoth.readers.pool import ReaderPool
from quoth.researcher.attachments import Attachments
from quoth.runs.database import retry_on_outage
from quoth.runs.history import History
from quoth.runs.journal import Journal, UserMessage
from quoth.runs.polling import Poller
from quoth.runs.request import RunRequest
from quoth.runs.uploads import Uploads
from quoth.settings import Settings
from quoth.sources.library.library import Library
from quoth.sources.page_loader import PageLoader
from quoth.sources.registry import BackendRegistry, FallbackChain
from quoth.sources.retriever import Sources
from quoth.tools.mcp import McpServers
from quoth.web.client import HttpClient

LISTEN_SECONDS = 0.2


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.users = 0
        self._closing = contextlib.AsyncExitStack()
        self._readers = ReaderPool()
        self._closing.callback(self._readers.close)
        self._models: dict[Endpoint | Local, Model] = {}
        self._loaders: dict[tuple[str, ...], PageLoader] = {}
        self._registry = BackendRegistry(settings, self.page_loader(()).http)
        self._closing.push_async_callback(self._registry.aclose)
        self.mcp = McpServers(settings)
        self._closing.push_async_callback(self.mcp.aclose)

    @cached_property
    def journal(self) -> Journal:
        journal = Journal(self.settings)
        self._closing.callback(journal.close)
        return journal

    @cached_property
    def attachments(self) -> Attachments:
        attachments = Attachments(Uploads(self.journal), self.settings.cache_dir)
        self._closing.callback(attachments.drop)
        return attachments

    @cached_property
    def inbox(self) -> Poller[str, list[UserMessage]]:
        """All that the user has sent to a run."""
        journal = self.journal
        inbox = Poller[str, list[UserMessage]](
            lambda runs: retry_on_outage(lambda: journal.in_db_thread(journal.messages, runs)), LISTEN_SECONDS
        )
        self._closing.callback(inbox.close)
        return inbox

    def models(self, request: RunRequest) -> tuple[Model, Model]:
        """The run's model and its judge. Only models that the user listed stand in for the first."""
        names = request.model or self.settings.model_name, *self.settings.fallback_models
        if not (names[0] or request.mode_spec.needs_generation) and isinstance(locate(None, self.settings), Local):
            names = (ExtractiveModel.name,)
        model = FallbackModel(list(dict.fromkeys(map(self.model, names))))
        return model, self.model(name) if (name := self.settings.judge_model_name) else model

    def warm_up(self, default_request: RunRequest, *, runs_here: bool = True) -> None:
        """For a process that will run many: a wrong setting shows now, and the first run waits for no import."""
        self.backends(default_request)
        if runs_here:
            self._readers.warm()
            self.attachments.drop()
            name = default_request.model or self.settings.model_name
            if isinstance(locate(name, self.settings), Endpoint) and isinstance(model := self.model(name), RemoteModel):
                # If this fails, the first run tries again and says why.
                self._closing.push_async_callback(cancel_all, [asyncio.create_task(model.connect())])

    def page_loader(self, allow_hosts: tuple[str, ...]) -> PageLoader:
        if allow_hosts not in self._loaders:
            http = HttpClient(self.settings, allow_hosts)
            self._loaders[allow_hosts] = loader = PageLoader(http, self._readers)
            self._closing.push_async_callback(http.aclose)
            self._closing.push_async_callback(loader.aclose)
        return self._loaders[allow_hosts]

    def backends(self, request: RunRequest) -> list[FallbackChain]:
        return self._registry.chains(request.sources_used)

    @contextlib.asynccontextmanager
    async def sources(self, request: RunRequest) -> AsyncIterator[Sources]:
        backends = self.backends(request)
        # The user's own wiki is an endpoint that they configured, and its articles are on the same host.
        own_wiki = self.settings.wikipedia_api_url if any(chain[0][0] == "wikipedia" for chain in backends) else None
        loader = self.page_loader((*request.allow_hosts, *filter(None, [own_wiki])))
        if request.online:
            self._readers.warm()
        async with contextlib.AsyncExitStack() as closing:
            library = await self._library(request, closing)
            archives: list[FallbackChain] = [[("archive", each)] for each in (library.archives if library else ())]
            yield Sources(loader, [*archives, *backends], library)

    async def run_id(self, name: str) -> str:
        """Of the run that the user means by `last`, an id or the start of one."""
        return (await self.journal.in_db_thread(History(self.journal).find, name)).run

    async def _library(self, request: RunRequest, closing: contextlib.AsyncExitStack) -> Library | None:
        docs = request.docs if request.mode_spec.answers_questions else ()
        if not (docs or request.uploads):
            return None
        cache, attached = self.settings.cache_dir, None
        if request.uploads:
            cache, attached = await closing.enter_async_context(self.attachments.copies(request.uploads))
        library = await in_thread(Library, docs, cache, self._readers, attached, request.served_from)
        closing.push_async_callback(library.aclose)
        return library

    async def aclose(self) -> None:
        await self._closing.aclose()

    def model(self, name: str | None) -> Model:
        if name == ExtractiveModel.name:
            return ExtractiveModel()
        place = locate(name, self.settings)
        if place not in self._models:
            model = (
                EmbeddedModel(place.source, self.settings)
                if isinstance(place, Local)
                else RemoteModel(place, self.settings)
            )
            self._closing.push_async_callback(model.aclose)
            self._models[place] = model
        return self._models[place]
