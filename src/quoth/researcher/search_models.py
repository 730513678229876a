"""The small models that a run's searches use. Where one cannot be had, keywords serve, and the run says so."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from quoth.background import cancel_all
from quoth.errors import ModelError
from quoth.evidence.hybrid import FEW
from quoth.evidence.passage import Passage, commonest_language
from quoth.models.encoders.loading import Encoders, reranker_for
from quoth.runs.events import Notice
from quoth.settings import Settings
from quoth.sources.library.library import Emit, Library
from quoth.sources.library.ranker import LibraryRanker
from quoth.web.client import HttpClient

if TYPE_CHECKING:  # NumPy takes a tenth of a second to import, which a web run need not pay.
    from quoth.sources.library.vectors import Vectors

PROGRESS_SECONDS = 2
IN_BACKGROUND = (
    "Semantic search is being prepared in the background ({0.done:,} of {0.total:,} passages). Until then, keywords "
    "find the passages. `quoth index` on the same paths waits for it."
)


class SearchModels:
    def __init__(self, settings: Settings, http: HttpClient, emit: Emit) -> None:
        self.encoders = Encoders(settings.cache_dir, emit)
        self._settings = settings
        self._http = http
        self._emit = emit
        self._said: set[str] = set()
        self._watching: list[asyncio.Task[None]] = []

    async def rerank(self, query: str, passages: Sequence[Passage], *, with_title: bool = True) -> list[float]:
        if self._is_off or len(passages) < 2:
            return []
        try:
            texts = [each.labelled if with_title else each.under_headings for each in passages]
            return await self.encoders.relevance(query, texts, commonest_language(passages))
        except ModelError as error:
            self.report_failure(error)
            return []

    def report_failure(self, error: ModelError) -> None:
        self._say_once(f"Going on by keywords alone: {error}")

    async def prepare(self, library: Library) -> None:
        """Read what is new, and have it embedded in the background. No search waits for that."""
        from quoth.researcher.embedding import background_failure, embed_in_background

        await library.update(self._emit)
        if not (vectors := self._attach(library)) or (progress := vectors.progress()).done == progress.total:
            return
        if len(library.index) > FEW or self._settings.embeddings.lower() != "auto":
            failure = background_failure(library.path)
            self._say_once(f"There is no semantic search: {failure}" if failure else IN_BACKGROUND.format(progress))
            embed_in_background(library.path, self._settings)
            self._watching.append(asyncio.create_task(self._show_progress(vectors)))

    async def load_reranker(self, question: str, library: Library) -> None:
        """Ahead of the first search, whose time is limited and which should not include a download."""
        if not self._is_off and len(library.index) > 1:
            with contextlib.suppress(ModelError):  # That search reports it.
                await self.encoders.load(reranker_for(question, next(iter(library.index.languages))))

    async def embed_now(self, library: Library) -> None:
        await library.update(self._emit)
        if vectors := self._attach(library):
            shown = 0.0
            with library.storage_errors():
                async for _ in vectors.embed_backlog():
                    if time.monotonic() - shown > PROGRESS_SECONDS / 4:
                        self._emit(vectors.progress())
                        shown = time.monotonic()
            if shown:
                self._emit(vectors.progress())
            await self.encoders.load(reranker_for("", next(iter(library.index.languages))))

    async def aclose(self) -> None:
        await cancel_all(self._watching)
        await self.encoders.aclose()

    @property
    def _is_off(self) -> bool:
        return self._settings.embeddings.lower() == "off"

    def _attach(self, library: Library) -> "Vectors | None":
        from quoth.researcher.embedding import vectors_of

        if self._is_off or not len(library.index):
            return None
        vectors = vectors_of(library.index, self._settings, self.encoders, self._http)

        async def nearest(query: str, documents: Sequence[str]) -> list[Passage]:
            try:
                return await vectors.nearest(query, documents)
            except ModelError as error:
                self._say_once(f"There is no semantic search: {error}")
                return []

        library.ranker = LibraryRanker(library.index, self.rerank, nearest)
        return vectors

    async def _show_progress(self, vectors: "Vectors") -> None:
        shown = vectors.progress()
        while shown.done < shown.total:
            await asyncio.sleep(PROGRESS_SECONDS)
            if (progress := vectors.progress()) != shown:
                self._emit(shown := progress)

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._emit(Notice(text=text))
