"""Copies of uploads for the readers, each set in a short-lived folder that also takes its index."""

import asyncio
import contextlib
import secrets
import shutil
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from quoth.background import in_thread
from quoth.private import private_folder
from quoth.runs.request import Upload
from quoth.runs.uploads import Uploads

# Long enough that a follow-up need not read a book again; short enough that a deleted run is soon gone everywhere.
KEPT_SECONDS = 600
MAX_KEPT = 8


@dataclass
class _Copies:
    uploads: tuple[Upload, ...]
    folder: Path
    lock: FileLock
    paths: dict[str, Path] = field(default_factory=dict)
    expiry: asyncio.TimerHandle | None = None


class Attachments:
    def __init__(self, uploads: Uploads, cache: Path) -> None:
        self._folder = cache / "attached"
        self._uploads = uploads
        self._idle: list[_Copies] = []

    @contextlib.asynccontextmanager
    async def copies(self, uploads: tuple[Upload, ...]) -> AsyncIterator[tuple[Path, dict[str, Path]]]:
        """The folder, and each file's path by its URL."""
        if copies := next((each for each in self._idle if each.uploads == uploads), None):
            self._take(copies)
        else:
            folder = private_folder(self._folder) / secrets.token_hex(8)
            copies = _Copies(uploads, folder, _lock_of(folder))
            copies.lock.acquire()
            folder.mkdir()
        try:
            copies.paths = copies.paths or await in_thread(self._uploads.write_out, uploads, copies.folder)
            yield copies.folder, copies.paths
        finally:
            copies.expiry = asyncio.get_running_loop().call_later(KEPT_SECONDS, self._delete, copies)
            self._idle.append(copies)
            if len(self._idle) > MAX_KEPT:
                self._delete(self._idle[0])

    def drop(self) -> None:
        """Delete the copies that no run is using, and those that a dead process left."""
        for copies in list(self._idle):
            self._delete(copies)
        for folder in self._folder.glob("*/"):
            with contextlib.suppress(Timeout):
                (lock := _lock_of(folder)).acquire(timeout=0)
                _remove(folder, lock)

    def _take(self, copies: _Copies) -> None:
        self._idle.remove(copies)
        if copies.expiry:
            copies.expiry.cancel()

    def _delete(self, copies: _Copies) -> None:
        self._take(copies)
        _remove(copies.folder, copies.lock)


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), thread_local=False)


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
