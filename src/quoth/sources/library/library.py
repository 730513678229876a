"""A set of files, folders and archives that can be searched and read."""

import contextlib
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from quoth.background import gather_or_cancel
from quoth.errors import ConfigError, StorageError, Unreadable
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.ranking import ScoredPassage
from quoth.evidence.terms import file_words, key_terms, share_held, terms
from quoth.evidence.urls import url_key
from quoth.plural import count
from quoth.readers.pool import PROCESSES, ReaderPool
from quoth.readers.worker import ParseJob
from quoth.runs.events import Notice, Progress
from quoth.runs.result import Gap
from quoth.sources.library.index import LibraryIndex
from quoth.sources.library.index_files import index_path, keep_index, prune_indexes
from quoth.sources.library.ranker import LibraryRanker

if TYPE_CHECKING:
    from quoth.sources.zim import Archive

Emit = Callable[[Progress | Notice], None]

MAX_GAPS = 25
SKIPPED_ADVICE = "to have one read, name it as --docs"
SAVE_SECONDS = 0.5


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
        self._readers = readers
        self.path = index_path(cache, roots, served_from)
        self.problems: list[Gap] = []
        """The files that could not be read, or only in part."""
        # Files that the user named, and later those that fail on their first reading, of which nothing is known.
        self._always_reported = {*(Path(root).as_uri() for root in roots), *(attached or ())}
        with self.storage_errors():
            self.index = LibraryIndex(self.path)
        self.ranker = LibraryRanker(self.index)

    async def update(self, emit: Emit) -> None:
        """Read the files that are new or changed. What was read is kept even if this is interrupted."""
        files = self._listing.files
        with self.storage_errors():
            known = self.index.stamps()
            self.index.remove(gone := known.keys() - files.keys())
            if changed := {url: file for url, file in files.items() if known.get(url) != file[1]}:
                prune_indexes(self.path)
                await self._read_all(changed, emit)
            if gone or changed:
                self.index.tell_apart()
            self.index.recount()
        self.problems = [Gap(target=url, reason=why) for url, why in self._listing.inaccessible.items()]
        self.problems += self.index.problems()
        if new := [gap.target for gap in self.problems if gap.target in changed]:
            self._always_reported |= self.index.unread() & set(new)
            emit(Notice(text=f"{count(len(new), 'file')} could not be read in full. `quoth index` lists them."))

    def all_gaps(self) -> list[Gap]:
        return [*self.problems, *self._skipped()]

    def gaps_for(self, question: str, sources: Collection[str], *, is_answered: bool) -> list[Gap]:
        """Those that bear on a question: in its `sources`, or in files that it or the user names.

        Where it found no answer, that may be in any file that was not read. The rest are reported only once.
        """
        asked = key_terms(question, "en")

        def bears(gap: Gap) -> bool:
            is_named = gap.target in self._always_reported or share_held(asked, terms(file_words(gap.target), "en")) > 0
            return not is_answered or gap.target in sources or is_named

        gaps = list(filter(bears, self.problems))
        if len(gaps) > MAX_GAPS:
            gaps[MAX_GAPS:] = [Gap(target=f"{len(gaps) - MAX_GAPS} more files", reason="could not be read either")]
        return [*gaps, *self._skipped()]

    def keep(self) -> None:
        """Keep the index when the runs that use it are deleted."""
        keep_index(self.path)

    async def rank(self, query: str, documents: Sequence[str] = ()) -> list[ScoredPassage]:
        with self.storage_errors():
            return await self.ranker.rank(query, documents)

    def holds(self, url: str) -> bool:
        return url in self._listing.files or bool(self._archive_of(url))

    def has(self, passage: Passage) -> bool:
        """Whether the passage is still in its document, unchanged."""
        return self.index.has(passage) or bool(self._archive_of(passage.url))

    def short_name(self, url: str) -> str:
        """A file's path below the folder that all the files share, which `find_url` understands."""
        return unquote(url[self._shared_folder :])

    @cached_property
    def _shared_folder(self) -> int:
        folder = min(self.urls).rpartition("/")[0]
        while not max(self.urls).startswith(f"{folder}/") and "/" in folder:
            folder = folder.rpartition("/")[0]
        return len(folder) + 1 if "/" in folder else 0

    def find_url(self, given: str) -> str | None:
        """The document that a URL, a path or the end of one means."""
        if self.holds(given):
            return given
        tail = "/" + url_key(given.replace("\\", "/")).removeprefix("file://").lstrip("/")
        meant = [url for url in self.urls if url_key(url).endswith(tail)]
        return min(meant, key=len) if len(meant) == 1 or given in map(self.short_name, meant) else None

    async def job(self, url: str) -> ParseJob:
        if archive := self._archive_of(url):
            url, content = await archive.content(url)
            return ParseJob(content, url)
        return ParseJob(Path(self._listing.files[url][0]), url)

    async def read(self, url: str) -> SplitDocument:
        return self.index.document(url) or await self._readers.split_document(await self.job(url))

    async def aclose(self) -> None:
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

    async def _read_all(self, files: dict[str, tuple[str, str]], emit: Emit) -> None:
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
                    emit(Progress(task="Reading documents", done=done, total=len(files), unit="files"))

        await gather_or_cancel(work() for _ in range(PROCESSES + 1))

    @contextlib.contextmanager
    def storage_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                f"The index {self.path} cannot be used: {error}. Free disk space, or delete it."
            ) from None


def _archive(path: Path) -> "Archive":
    from quoth.sources.zim import Archive

    return Archive(path)
