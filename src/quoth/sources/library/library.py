"""A set of files, folders and archives that can be searched and read."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from quoth.background import cancel_all, gather_or_cancel
from quoth.errors import ConfigError, ModelError, StorageError, Unreadable
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.ranking import KeywordRanker, ScoredPassage
from quoth.evidence.urls import url_key
from quoth.plural import count
from quoth.readers.pool import PROCESSES, ReaderPool
from quoth.readers.worker import ParseJob
from quoth.runs.events import Notice, Progress
from quoth.runs.result import Gap
from quoth.sources.library.index import LibraryIndex
from quoth.sources.library.index_files import index_path, keep_index, prune_indexes

if TYPE_CHECKING:
    from quoth.sources.library.vectors import Embedder, HybridRanker
    from quoth.sources.zim import Archive

Emit = Callable[[Progress | Notice], None]
EmbedWhen = Literal["now", "in the background", "never"]
"""When a large number of passages is embedded."""

MAX_GAPS = 25
SKIPPED_ADVICE = "to have one read, name it as --docs"
SAVE_SECONDS = 0.5
# A question waits for this many passages to be embedded, about two seconds' worth, and never for more.
MAX_EMBEDDED_INLINE = 100


class Library:
    def __init__(
        self,
        roots: Sequence[str],
        cache: Path,
        readers: ReaderPool,
        attached: Mapping[str, Path] | None = None,
        served_from: Sequence[str] = (),
    ) -> None:
        """Blocks while it lists the files. `attached` are more files, by the URLs that they are to have."""
        from quoth.sources.library.files import list_files

        if missing := [root for root in roots if not Path(root).exists()]:
            raise ConfigError(f"{missing[0]} is no longer there. Put it back, or ask again with other --docs.")
        self._listing = list_files(roots, served_from)
        self._listing.files |= {url: (str(path), "attached") for url, path in (attached or {}).items()}
        if not (self._listing.files or self._listing.archives):
            skipped = "".join(f" Left out: {gap.target}, {gap.reason}." for gap in self._skipped())
            advice = skipped or " Name a file to try it anyway."
            raise ConfigError(f"{', '.join(roots)} holds no document of a kind that quoth reads.{advice}")
        self.urls = list(self._listing.files)
        self.archives = list(map(_archive, self._listing.archives))
        self.gaps: list[Gap] = []
        self._readers = readers
        self._path = index_path(cache, roots, served_from)
        self._hybrid: HybridRanker | None = None
        self._embedding: list[asyncio.Task[None]] = []
        self._embeds_in_background = False
        self._emit: Emit = lambda event: None
        with self._storage_errors():
            self.index = LibraryIndex(self._path)

    async def update(self, emit: Emit) -> None:
        """Read the files that are new or changed. What was read is kept even if this is interrupted."""
        self._emit, files = emit, self._listing.files
        with self._storage_errors():
            known = self.index.stamps()
            self.index.remove(known.keys() - files.keys())
            if changed := {url: file for url, file in files.items() if known.get(url) != file[1]}:
                prune_indexes(self._path)
                await self._read_all(changed)
            self.index.recount()
        problems = [*self._listing.inaccessible.items(), *self.index.problems()]
        self.gaps = [Gap(target=url, reason=reason) for url, reason in problems[:MAX_GAPS]]
        if len(problems) > MAX_GAPS:
            self.gaps.append(Gap(target=f"{len(problems) - MAX_GAPS} more files", reason="could not be read either"))
        self.gaps += self._skipped()

    def keep(self) -> None:
        """Keep the index when the runs that use it are deleted."""
        keep_index(self._path)

    async def use_embeddings(self, embedder: "Embedder", when: EmbedWhen) -> None:
        """Until every passage has its vector, only keyword search is used."""
        from quoth.sources.library.vectors import HybridRanker

        self._hybrid = HybridRanker(self.index, embedder)
        if when == "now":
            with self._storage_errors():
                await self._hybrid.embed_backlog(self._emit)
        elif len(self._hybrid.backlog) <= MAX_EMBEDDED_INLINE:
            await self._embed_without_progress()
        else:
            self._emit(Notice(text="Searching by keywords. For semantic search, run `quoth index` on the same paths."))
            self._embeds_in_background = when == "in the background"

    async def rank(self, query: str) -> list[ScoredPassage]:
        if self._embeds_in_background and not self._embedding:
            self._embedding.append(asyncio.create_task(self._embed_without_progress()))
        with self._storage_errors():
            with self._keyword_fallback():
                if self._hybrid:
                    return await self._hybrid.rank(query, self.index)
            return await KeywordRanker().rank(query, self.index)

    def holds(self, url: str) -> bool:
        return url in self._listing.files or bool(self._archive_of(url))

    def has(self, passage: Passage) -> bool:
        """Whether the passage is still in its document, unchanged."""
        return self.index.has(passage) or bool(self._archive_of(passage.url))

    def titles(self, limit: int) -> list[tuple[str, str, int]]:
        """The first documents' URLs, titles and numbers of passages."""
        return self.index.titles(limit)

    def find_url(self, given: str) -> str | None:
        """The document that a URL, a path or the end of one means."""
        if self.holds(given):
            return given
        tail = "/" + url_key(given.replace("\\", "/")).removeprefix("file://").lstrip("/")
        meant = [url for url in self.urls if url_key(url).endswith(tail)]
        return meant[0] if len(meant) == 1 else None

    async def job(self, url: str) -> ParseJob:
        if archive := self._archive_of(url):
            url, content = await archive.content(url)
            return ParseJob(content, url)
        return ParseJob(Path(self._listing.files[url][0]), url)

    async def read(self, url: str) -> SplitDocument:
        return self.index.document(url) or await self._readers.split_document(await self.job(url))

    async def aclose(self) -> None:
        await cancel_all(self._embedding)
        for archive in self.archives:
            archive.close()
        self.index.db.close()

    def _skipped(self) -> list[Gap]:
        return [
            Gap(
                target=count(number, "file or folder", "files or folders"), reason=f"skipped as {why}; {SKIPPED_ADVICE}"
            )
            for why, number in (+self._listing.skipped).items()
        ]

    def _archive_of(self, url: str) -> "Archive | None":
        return next((each for each in self.archives if url.startswith(each.url + "/")), None)

    async def _read_all(self, files: dict[str, tuple[str, str]]) -> None:
        queue = iter(files.items())
        unsaved: list[tuple[str, str, SplitDocument | str]] = []
        done, saved_at = 0, time.monotonic()

        async def work() -> None:
            nonlocal done, saved_at
            for url, (path, stamp) in queue:
                try:
                    document: SplitDocument | str = await self._readers.split_document(ParseJob(Path(path), url))
                except Unreadable as error:
                    document = str(error)
                unsaved.append((url, stamp, document))
                done += 1
                if done == len(files) or time.monotonic() - saved_at > SAVE_SECONDS:
                    self.index.put(unsaved)
                    unsaved.clear()
                    saved_at = time.monotonic()
                    self._emit(Progress(task="Reading documents", done=done, total=len(files), unit="files"))

        await gather_or_cancel(work() for _ in range(PROCESSES + 1))

    async def _embed_without_progress(self) -> None:
        with self._keyword_fallback(), self._storage_errors():
            if self._hybrid:
                await self._hybrid.embed_backlog(lambda progress: None)

    @contextlib.contextmanager
    def _keyword_fallback(self) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            self._hybrid = None
            self._emit(Notice(text=f"Searching by keywords alone. {error}"))

    @contextlib.contextmanager
    def _storage_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                f"The index {self._path} cannot be used: {error}. Free disk space, or delete it."
            ) from None


def _archive(path: Path) -> "Archive":
    from quoth.sources.zim import Archive

    return Archive(path)
