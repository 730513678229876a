"""An offline Wikipedia, or any other site, in a ZIM archive.

libzim works in a child process: it is not thread-safe, holds the GIL while it searches, and aborts on some damage.
"""

import asyncio
import functools
import importlib.util
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from quoth.background import ChildDied, ChildProcess, run_child
from quoth.errors import Unreadable
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.mediawiki import Article, Disambiguation, Missing
from quoth.sources.zim.file import Zim, content
from quoth.sources.zim.pages import page
from quoth.sources.zim.searching import search

T = TypeVar("T")

SECONDS_PER_JOB = 60


class Archive:
    """Any failure is `Unreadable`. The file is opened on first use, and again after `close` or a crash."""

    def __init__(self, path: Path) -> None:
        self.url = path.as_uri()
        self._path = path
        self._lock = asyncio.Lock()
        self._child: ChildProcess | None = None

    async def search(self, query: Query) -> list[Hit]:
        """`query.text` may be a question."""
        return await self._call_child(search, query)

    async def content(self, url: str) -> tuple[str, bytes]:
        """An entry's URL after redirects, and its bytes."""
        return await self._call_child(content, url)

    async def page(self, title: str, language: str) -> Article | Disambiguation | Missing:
        return await self._call_child(page, title, language)

    def prefetch(self, titles: Iterable[str], language: str) -> None:
        """Nothing to do: every page is local."""

    def close(self) -> None:
        if self._child:
            self._child.kill()

    async def _call_child(self, work: Callable[..., T], *arguments: object) -> T:
        if not importlib.util.find_spec("libzim"):
            raise Unreadable('a ZIM archive needs libzim (GPL): run `pip install ".[zim]"` in quoth\'s checkout')
        async with self._lock:
            if not (self._child and self._child.alive):
                self._child = ChildProcess(__name__)
            try:
                answer: T = await asyncio.wait_for(self._child.ask((self._path, work, arguments)), SECONDS_PER_JOB)
            except ChildDied as error:
                raise _damaged(self._path, f"it crashed its reader, {error}") from None
            except TimeoutError:
                raise Unreadable(f"{self._path.name} gave no answer within {SECONDS_PER_JOB} s") from None
        return answer


def main() -> None:
    open_once = functools.cache(Zim)

    def handle(job: tuple[Path, Callable[..., object], tuple[object, ...]]) -> object:
        path, work, arguments = job
        try:
            return work(open_once(path), *arguments)
        except Unreadable as error:
            return error
        except (RuntimeError, LookupError, ValueError) as error:  # What libzim makes of its C++ exceptions.
            return _damaged(path, str(error))

    run_child(handle)


def _damaged(path: Path, cause: str) -> Unreadable:
    return Unreadable(f"{path.name} is damaged or not a ZIM archive ({cause}); download it again")
