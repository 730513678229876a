"""Pages and searches of a MediaWiki: Wikipedia in a given language, or the wiki at WIKIPEDIA_API_URL."""

import asyncio
import contextlib
import json
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from quoth.background import cancel_all
from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit
from quoth.sources.backends.hits import MALFORMED, UNEXPECTED, parse_records, required_field
from quoth.sources.backends.keywords import keywords
from quoth.sources.backends.mediawiki.api import WikiApi, WikiError, article_url
from quoth.sources.backends.mediawiki.links import Links
from quoth.sources.backends.mediawiki.search import WikiSearch
from quoth.sources.backends.queries import shorten
from quoth.web.cache import WIKI, PageCache
from quoth.web.client import HttpClient

CACHE_FOR_A_DAY = {"cache-control": "max-age=86400"}
MAX_TITLE = 255
MAX_PREFETCH_QUEUE = 16
SIMILAR_TITLES = 5
NO_SUCH_PAGE = ("missingtitle", "invalidtitle", "pagecannotexist")
CONTENT_ONLY = {"disablelimitreport": 1, "disableeditsection": 1, "disabletoc": 1}


@dataclass(frozen=True)
class Article:
    title: str
    url: str
    html: str
    links: tuple[str, ...]
    """The articles that the lead links to, in order of appearance."""


@dataclass(frozen=True)
class Disambiguation:
    title: str
    url: str
    options: tuple[tuple[str, str], ...]
    """Pairs of a title and its description."""


@dataclass(frozen=True)
class Missing:
    similar: tuple[str, ...]


Page = Article | Disambiguation


@dataclass(frozen=True)
class _PageKey:
    title: str
    language: str


class MediaWiki:
    """Any failure is a `SearchError`."""

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._api = WikiApi(settings, http)
        self._cache = PageCache(settings.cache_dir / WIKI)
        self._loads: dict[_PageKey, asyncio.Task[Page | None]] = {}
        self._to_prefetch: deque[_PageKey] = deque(maxlen=MAX_PREFETCH_QUEUE)
        self._prefetcher: asyncio.Task[None] | None = None

    async def page(self, title: str, language: str) -> Article | Disambiguation | Missing:
        """An exact title or a redirect takes one request. Otherwise a second one finds similar titles."""
        name = _name(title, language)
        if not name.title:
            return Missing(())
        if page := await self._load(name):
            return page
        match, similar = await self._similar_titles(name)
        if match and (page := await self._load(replace(name, title=match))):
            self._store(name, page)
            return page
        return Missing(similar or tuple(hit.title for hit in await self.search(name.title, language, SIMILAR_TITLES)))

    async def search(self, text: str, language: str, limit: int) -> list[Hit]:
        """`text` may be a question. A hit's date is that of the page's last edit."""
        return await WikiSearch(self._api, language).run(text, limit)

    def prefetch(self, titles: Iterable[str], language: str) -> None:
        """Load pages into the cache in the background, one at a time, the likeliest first."""
        self._to_prefetch.extendleft(reversed([_name(title, language) for title in titles]))
        if not self._prefetcher or self._prefetcher.done():
            self._prefetcher = asyncio.create_task(self._prefetch_queued())

    async def aclose(self) -> None:
        await cancel_all(filter(None, [self._prefetcher, *self._loads.values()]))
        self._cache.prune()

    async def _load(self, name: _PageKey) -> Page | None:
        if page := self._cached(name):
            return page
        if self._api.prefetch_task and self._api.prefetch_task is self._loads.get(name):
            self._api.prefetch_task = None  # The page is needed now, so its task must not be cancelled.
        return await asyncio.shield(self._start(name))

    def _start(self, name: _PageKey) -> asyncio.Task[Page | None]:
        """Concurrent requests for one page share a task."""

        def forget(task: asyncio.Task[Page | None]) -> None:
            if self._loads.get(name) is task:
                del self._loads[name]
            if not task.cancelled():
                task.exception()  # Nobody may be waiting any more.

        if name not in self._loads or self._loads[name].done() or self._loads[name].cancelling():
            self._loads[name] = asyncio.create_task(self._parse(name))
            self._loads[name].add_done_callback(forget)
        return self._loads[name]

    async def _prefetch_queued(self) -> None:
        while self._to_prefetch and self._api.can_prefetch:
            name = self._to_prefetch.popleft()
            if name not in self._loads and not self._cached(name):
                task = self._api.prefetch_task = self._start(name)
                await asyncio.wait([task])
                if task.cancelled() or task.exception():
                    break
        self._to_prefetch.clear()

    async def _parse(self, name: _PageKey) -> Page | None:
        try:
            parsed = await self._api.ask(
                name.language, "parse", page=name.title, redirects=1, prop="text|links|properties", **CONTENT_ONLY
            )
        except WikiError as error:
            if error.code in NO_SUCH_PAGE:
                return None
            raise
        page = _page(parsed, await self._api.article_url_template(name.language))
        for title in {name.title, page.title}:
            self._store(replace(name, title=title), page)
        return page

    async def _similar_titles(self, name: _PageKey) -> tuple[str | None, tuple[str, ...]]:
        """The title that differs only in case or script, if there is one, and the titles that are like it."""
        words = " ".join(keywords(name.title, name.language))
        if not words:
            return None, ()
        exact = {"generator": "search", "gsrwhat": "nearmatch", "gsrsearch": name.title, "converttitles": 1}
        alike = {"list": "search", "srsearch": words, "srlimit": SIMILAR_TITLES, "srenablerewrites": 1}
        reply = await self._api.ask(name.language, "query", **exact, **alike)
        matches, similar = _titles(reply.get("pages", [])), _titles(required_field(reply, "search"))
        # A plain wiki's near match knows no mixed case, as in "Bay of Teal".
        matches += tuple(title for title in similar if title.casefold() == name.title.casefold())
        return next(iter(matches), None), similar

    def _cached(self, name: _PageKey) -> Page | None:
        known = self._cache.get(self._key(name))
        if known and known.fresh:
            with contextlib.suppress(OSError, *MALFORMED):  # A damaged file is only a miss.
                return _restore(**json.loads(known.path.read_bytes()))
        return None

    def _store(self, name: _PageKey, page: Page) -> None:
        with contextlib.suppress(OSError):  # On a full disk the page is still good.
            body = self._cache.new_body(self._key(name))
            body.write_text(json.dumps(asdict(page)))
            self._cache.put(self._key(name), body, CACHE_FOR_A_DAY)

    def _key(self, name: _PageKey) -> str:
        return f"{self._api.url(name.language)} {name.language} {name.title}"


def _name(title: str, language: str) -> _PageKey:
    # The API would read "|" as a second title.
    return _PageKey(shorten(title.partition("|")[0].replace("_", " "), MAX_TITLE), language)


def _titles(pages: object) -> tuple[str, ...]:
    return tuple(parse_records(pages, lambda page: str(page["title"])))


def _page(parsed: dict[str, Any], url_template: str) -> Page:
    try:
        title, html, url = parsed["title"], parsed["text"], article_url(url_template, parsed["title"])
        articles = {link["title"] for link in parsed["links"] if link["ns"] == 0 and link["exists"]}
        links = Links(html, url_template, articles)
        if "disambiguation" in parsed["properties"]:
            return Disambiguation(title, url, links.in_lists())
        return Article(title, url, html, links.in_lead())
    except MALFORMED:
        raise SearchError(UNEXPECTED) from None


def _restore(title: str, url: str, html: str | None = None, links: Iterable[str] = (), options: Any = ()) -> Page:
    if html is None:
        return Disambiguation(title, url, tuple(map(tuple, options)))
    return Article(title, url, html, tuple(links))
