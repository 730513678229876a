"""The pages of one run: those read, those still loading, and those that failed. Its agents share them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from quoth.background import cancel_all, gather_or_cancel
from quoth.digests import digest
from quoth.errors import Unreadable
from quoth.evidence.duplicates import DuplicateFilter
from quoth.evidence.index import MemoryIndex
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.urls import url_key
from quoth.readers.worker import ParseJob, as_split_document
from quoth.runs.entries import EntryType
from quoth.runs.result import Gap
from quoth.runs.run import Run
from quoth.sources.backend import Hit
from quoth.sources.library.library import Library
from quoth.sources.page_loader import PageLoader
from quoth.web.cache import Download

# Waiting for a search's hits ends when this share is done, plus a little longer for those just behind.
QUORUM = 0.6
GRACE = 0.15
LEAST_GRACE_SECONDS = 0.06
WAIT_SECONDS = 2.5
BUSY_WAIT_SECONDS = 15


@dataclass(frozen=True)
class Fetch:
    """A finished download, as the journal keeps it. The body itself is in the cache."""

    hit: Hit
    named_by_user: bool
    wanted: bool
    download: Download | None = None
    failure: str | None = None

    @property
    def is_evicted(self) -> bool:
        return bool(self.download and not self.download.path.exists())


PAGE = EntryType("page", Fetch)
DOWNLOAD = EntryType("download", Download)
"""One that is no source, such as a report to verify. It is recorded so that it is forgotten with its run."""


@dataclass
class Page:
    url: str
    named_by_user: bool = False
    wanted: bool = True
    """False for a page that was only prefetched, whose failure is no gap."""
    downloaded: bool = False
    document: SplitDocument | None = None
    job: ParseJob | None = None
    failure: str | None = None
    copy_of: str | None = None
    task: asyncio.Task[None] | None = None

    @property
    def pending(self) -> bool:
        return not (self.document or self.failure)

    @property
    def state(self) -> str:
        if self.failure:
            return f"failed: {self.failure}"
        return "pending" if self.pending else f"a copy of {self.copy_of}" if self.copy_of else "read"

    async def wait(self) -> None:
        if self.task:
            await asyncio.shield(self.task)


class PageStore:
    def __init__(self, run: Run, loader: PageLoader, library: Library | None) -> None:
        self.index = MemoryIndex()
        self._pages: dict[str, Page] = {}
        self._run = run
        self._loader = loader
        self._library = library
        self._duplicates = DuplicateFilter()
        self._inherited: dict[str, Fetch] = {}
        self._downloads: list[Download] = []

    def get(self, url: str) -> Page | None:
        return self._pages.get(url_key(url))

    def pending(self) -> list[Page]:
        return [page for page in self._pages.values() if page.pending and page.wanted]

    def urls_read(self) -> set[str]:
        return {page.document.url for page in self._pages.values() if page.document and page.wanted}

    def linked(self, key: str) -> str | None:
        """The web address with this `url_key` that one of the pages links to."""
        links = (link.url for page in self._pages.values() if page.document for link in page.document.links)
        return next((url for url in links if url_key(url) == key and url.startswith("http")), None)

    def gaps(self, pages: Iterable[Page] | None = None) -> list[Gap]:
        return [
            Gap(target=page.url, reason=reason)
            for page in (self._pages.values() if pages is None else pages)
            if page.wanted and (reason := page.failure or (page.document and page.document.missing))
        ]

    def fetch(self, hit: Hit, *, named_by_user: bool = False, wanted: bool = True) -> Page:
        """Start reading a page, unless that has been started before."""
        page = self.get(hit.url)
        if page is None or (page.failure and named_by_user and not page.named_by_user):
            page = self._pages[url_key(hit.url)] = Page(hit.url, named_by_user, wanted)
            page.task = asyncio.create_task(self._read(page, hit))
        page.wanted |= wanted
        return page

    def add(self, document: SplitDocument, job: ParseJob | None = None) -> None:
        page = self._pages.setdefault(url_key(document.url), Page(document.url, job=job))
        if not page.document:
            self._set_document(page, document)

    async def parse_and_add(self, job: ParseJob) -> SplitDocument:
        """For content that was not downloaded as a page."""
        if (known := self.get(job.url)) and known.document:
            return known.document
        self.add(document := await self._loader.readers.split_document(job), job)
        return document

    async def restore(self, inherited: Iterable[Fetch]) -> None:
        """Put back the pages of this run before it was interrupted, and those of its session that are still cached."""
        own = self._run.entries.all(PAGE).values()
        pages = [self.fetch(each.hit, named_by_user=each.named_by_user, wanted=each.wanted) for each in own]
        for fetch in inherited:
            if self._run.request.online and not (fetch.failure or fetch.is_evicted):
                self._inherited[fetch.hit.url] = fetch
                pages.append(self.fetch(fetch.hit, wanted=False))
        await gather_or_cancel(page.wait() for page in pages)
        self._index_stored_passages({each.download.url for each in own if each.download})

    async def wait_for_most(self, pages: Sequence[Page]) -> None:
        """And for at least one that can be read. The slow ones go on loading."""
        clock = asyncio.get_running_loop().time
        began = clock()
        limit = began + WAIT_SECONDS
        while waiting := [page.task for page in pages if page.task and not page.task.done()]:
            has_any = any(page.document for page in pages)
            if has_any and len(waiting) <= len(pages) * (1 - QUORUM):
                limit = min(limit, clock() + max(LEAST_GRACE_SECONDS, GRACE * (clock() - began)))
            # One that is downloaded only waits for a free reader, and is worth the whole wait.
            # On a busy server it is worth more, or the load would decide how much evidence an answer has.
            longest = BUSY_WAIT_SECONDS if self._loader.readers.is_behind else WAIT_SECONDS
            until = began + longest if any(page.downloaded and page.pending for page in pages) else limit
            if has_any and clock() >= until:
                break
            await asyncio.wait(
                waiting, timeout=until - clock() if has_any else None, return_when=asyncio.FIRST_COMPLETED
            )
        for page in pages:
            if page.task and page.task.done():
                page.task.result()

    async def aclose(self) -> None:
        await cancel_all(page.task for page in self._pages.values() if page.task)
        for download in self._downloads:
            download.release()

    def clear(self) -> None:
        """Once the run has ended. Left to the cycle collector, a server's memory would climb between its rounds."""
        self.index, self._pages, self._duplicates = MemoryIndex(), {}, DuplicateFilter()

    def _index_stored_passages(self, downloaded: set[str]) -> None:
        """Of a page that has since left both the cache and the web, the passages in the journal can still be found."""
        lost: defaultdict[str, list[Passage]] = defaultdict(list)
        for passage in self._run.passages.values():
            page = self.get(passage.url)
            if passage.url in downloaded and not (page and page.document):
                lost[passage.url].append(passage)
        for url, passages in lost.items():
            self.index.add(SplitDocument(url, passages[0].title, tuple(passages)))

    async def _read(self, page: Page, hit: Hit) -> None:
        try:
            self._set_document(page, _with_metadata_of(hit, await self._load(page, hit)))
        except Unreadable as error:
            page.failure = str(error)

    async def _load(self, page: Page, hit: Hit) -> SplitDocument:
        if self._library and self._library.holds(page.url):
            page.downloaded = True
            return await self._library.read(page.url)
        key = digest(page.url, page.named_by_user)
        if not (fetch := self._run.entries.get(PAGE, key)) or fetch.is_evicted:
            # Not `once`: it is stored within moments, in one write with its neighbours, and parsing need not wait.
            self._run.record(PAGE, key, fetch := await self._download(page, hit))
        if fetch.download:
            self._downloads.append(fetch.download)
            document, page.job = await self._loader.parse(
                fetch.download, as_split_document, page.url, named_by_user=page.named_by_user
            )
            return document
        if fetch.failure or not hit.text:
            raise Unreadable(fetch.failure)
        page.job = ParseJob(hit.text.encode("utf-8-sig"), hit.url, "text/plain", title=hit.title)
        return await self._loader.readers.split_document(page.job)

    async def _download(self, page: Page, hit: Hit) -> Fetch:
        fetch = Fetch(hit, page.named_by_user, page.wanted)
        if hit.text or page.url in self._inherited:
            return replace(fetch, download=None if hit.text else self._inherited[page.url].download)
        try:
            download = await self._loader.http.download(page.url, named_by_user=page.named_by_user, run=self._run.id)
        except Unreadable as error:
            return replace(fetch, failure=str(error))
        page.downloaded = True
        return replace(fetch, download=download)

    def _set_document(self, page: Page, document: SplitDocument) -> None:
        page.document = document
        # It may have been redirected to a page that is here already.
        if self._pages.setdefault(url_key(document.url), page).document in (document, None):
            searchable, page.copy_of = self._duplicates.admit(document)
            self.index.add(searchable)


def _with_metadata_of(hit: Hit, document: SplitDocument) -> SplitDocument:
    """A search service may know a date or an author that the page does not state."""
    if not (hit.published or hit.author):
        return document
    passages = (
        replace(each, published=each.published or hit.published, author=each.author or hit.author)
        for each in document.passages
    )
    return replace(document, passages=tuple(passages))
