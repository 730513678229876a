"""From an address to its text: download, parse, and a browser if the page needs one."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.request import url2pathname

from quoth.errors import NeedsBrowser
from quoth.readers.pool import ReaderPool
from quoth.readers.worker import ParseJob
from quoth.web.browser import Browser
from quoth.web.cache import Download
from quoth.web.client import HttpClient

T = TypeVar("T")


class PageLoader:
    def __init__(self, http: HttpClient, readers: ReaderPool) -> None:
        self.http = http
        self.readers = readers
        self._browser = Browser(http)

    async def parse(
        self, download: Download, parser: Callable[[ParseJob], T], requested_url: str, *, named_by_user: bool
    ) -> tuple[T, ParseJob]:
        """The job that worked comes back too, to be used again."""
        job = ParseJob(download.path, download.url, download.content_type)
        try:
            return await self.readers.parse(parser, job), job
        except NeedsBrowser:
            _, mark, route = requested_url.partition("#")  # An app may keep its route there.
            url, markup = await self._browser.render(download.url + mark + route, named_by_user=named_by_user)
            job = ParseJob(markup.encode("utf-8-sig"), url, "text/html")
            return await self.readers.parse(parser, job), job

    async def load(
        self,
        target: str,
        parser: Callable[[ParseJob], T],
        *,
        revalidate: bool = False,
        on_download: Callable[[Download], None] = lambda download: None,
    ) -> T:
        """A page or file that the user named. `revalidate` asks its server even if the cached copy is still fresh."""
        if not is_web(target):
            return await self.readers.parse(parser, ParseJob(file_path(target), file_path(target).as_uri()))
        self.readers.warm()
        download = await self.http.download(target, named_by_user=True, revalidate=revalidate)
        on_download(download)
        try:
            return (await self.parse(download, parser, target, named_by_user=True))[0]
        finally:
            download.release()

    async def aclose(self) -> None:
        await self._browser.aclose()


def is_web(target: str) -> bool:
    return "://" in target and not target.startswith("file:")


def file_path(target: str) -> Path:
    path = url2pathname(re.sub(r"^file:(//[^/]*)?|[#?].*", "", target)) if target.startswith("file:") else target
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path.expanduser raises on "~$lock.docx")
