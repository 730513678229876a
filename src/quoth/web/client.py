"""Every page download and every call to a search service goes through the `HttpClient`."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from weakref import WeakValueDictionary

import httpx2
from protego import Protego

from quoth import __version__
from quoth.background import cancel_all, in_thread
from quoth.errors import Gone, SearchError, Unreadable
from quoth.settings import Settings
from quoth.web.cache import PAGES, Download, PageCache
from quoth.web.guard import HostGuard
from quoth.web.limits import deadline, iter_limited
from quoth.web.transport import Transport, host_of, port_of, proxy_for

MAX_REDIRECTS = 8
DOWNLOADS_PER_HOST = 10
# For all runs together. It is higher than one run's limit, so that a few slow pages do not block a whole server.
ALL_DOWNLOADS_PER_HOST = 100
MAX_ROBOTS_KEPT = 2000
ROBOTS_LIFETIME = 3600
STATUS_MEANINGS = {401: "needs a login", 402: "is behind a paywall", 403: "refused access", 429: "is throttling"}


@dataclass(frozen=True)
class ServiceResponse:
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except ValueError:
            raise SearchError(f"answered {self.status} with something that is not JSON; check its URL") from None


class HttpClient:
    def __init__(self, settings: Settings, allow_hosts: Iterable[str] = ()) -> None:
        self.guard = HostGuard(allow_hosts)
        self.seconds = settings.web_request_timeout
        self.user_agent = f"quoth/{__version__} ({settings.quoth_contact or 'research agent; reads for one person'})"
        self._cache = PageCache(settings.cache_dir / PAGES)
        self._pages = Transport(self.guard)
        self._services = Transport()
        self._slots: WeakValueDictionary[tuple[str, str | None], asyncio.Semaphore] = WeakValueDictionary()
        self._robots: dict[str, tuple[float, asyncio.Task[Protego]]] = {}

    async def download(
        self, url: str, *, named_by_user: bool = False, revalidate: bool = False, run: str = ""
    ) -> Download:
        """A page's body on disk, or `Unreadable`. robots.txt does not apply to a page that the user named."""
        target = parse_url(url)
        async with self._slot(target, run), deadline(self.seconds, Unreadable):
            client = self._client(self._pages)
            for _ in range(MAX_REDIRECTS + 1):
                if not named_by_user:
                    await self._check_robots(target)
                outcome = await self._get(client, target, revalidate)
                if isinstance(outcome, Download):
                    return outcome
                target = outcome
        raise Unreadable(f"more than {MAX_REDIRECTS} redirects")

    @contextlib.asynccontextmanager
    async def relay(
        self, method: str, url: str, *, is_page: bool, named_by_user: bool, **request: Any
    ) -> AsyncIterator[httpx2.Response]:
        """One hop of a request that the browser makes. robots.txt and the status matter for a page, not its parts."""
        target = parse_url(url)
        async with self._slot(target, ""), deadline(self.seconds, Unreadable):
            if is_page and not named_by_user:
                await self._check_robots(target)
            async with self._client(self._pages).stream(method, target, **request) as response:
                if is_page and not response.next_request:
                    _check_status(response)
                yield response

    async def call(self, method: str, url: str, **request: Any) -> ServiceResponse:
        """One request to an endpoint that the user configured, whatever its status. Takes httpx's arguments."""
        async with deadline(self.seconds, SearchError):
            # Only a GET that sets no header of its own may be redirected: a key must not follow to another host.
            follow = method == "GET" and not request.get("headers")
            async with self._client(self._services).stream(method, url, follow_redirects=follow, **request) as reply:
                body = b"".join([chunk async for chunk in iter_limited(reply, SearchError)])
        return ServiceResponse(reply.status_code, reply.headers, body)

    async def aclose(self) -> None:
        await cancel_all(task for _, task in self._robots.values())
        await self._pages.aclose()
        await self._services.aclose()
        self._cache.prune()

    @contextlib.asynccontextmanager
    async def _slot(self, url: httpx2.URL, run: str) -> AsyncIterator[None]:
        own = self._slots.setdefault((_origin(url), run), asyncio.Semaphore(DOWNLOADS_PER_HOST))
        shared = self._slots.setdefault((_origin(url), None), asyncio.Semaphore(ALL_DOWNLOADS_PER_HOST))
        async with own, shared:
            yield

    def _client(self, transport: Transport) -> httpx2.AsyncClient:
        # A new client for each download: cookies last through its redirects and reach no other run.
        return httpx2.AsyncClient(transport=transport, timeout=None, headers={"User-Agent": self.user_agent})

    async def _get(self, client: httpx2.AsyncClient, url: httpx2.URL, revalidate: bool) -> Download | httpx2.URL:
        """One hop: the body, or the address that it redirects to."""
        cached = self._cache.get(str(url))
        if cached and cached.fresh and not revalidate:
            # It may have been cached by a run that allowed its host.
            self.guard.check_name(host_of(url), port_of(url))
            if not proxy_for(url):
                await self.guard.resolve(host_of(url), port_of(url))
            return cached
        async with client.stream("GET", url, headers=cached.validators if cached else None) as response:
            if response.next_request:
                return parse_url(str(response.next_request.url))
            if cached and response.status_code == HTTPStatus.NOT_MODIFIED:
                return self._cache.put(str(url), cached.path, {**cached.headers, **response.headers})
            _check_status(response)
            return await self._save(str(url), response)

    async def _save(self, url: str, response: httpx2.Response) -> Download:
        try:
            if self._cache.needs_pruning:  # A server's client is never closed.
                in_thread(self._cache.prune)
            path = self._cache.new_body(url)
            try:
                with path.open("wb") as body:
                    async for chunk in iter_limited(response):
                        body.write(chunk)
            except BaseException:
                path.unlink(missing_ok=True)
                raise
            return self._cache.put(url, path, response.headers)
        except OSError as error:
            raise Unreadable(f"it could not be saved to the cache ({error})") from None

    async def _check_robots(self, url: httpx2.URL) -> None:
        if not (await self._rules(url)).can_fetch(str(url), "quoth"):
            raise Unreadable("the site's robots.txt does not allow reading it")

    async def _rules(self, url: httpx2.URL) -> Protego:
        origin = _origin(url)
        expires, task = self._robots.get(origin, (0.0, None))
        if task is None or expires < time.monotonic() or (task.done() and task.exception()):
            task = asyncio.create_task(self._fetch_rules(origin))
            self._robots[origin] = time.monotonic() + ROBOTS_LIFETIME, task
            if len(self._robots) > MAX_ROBOTS_KEPT:
                del self._robots[next(iter(self._robots))]
        return await asyncio.shield(task)

    async def _fetch_rules(self, origin: str) -> Protego:
        """As RFC 9309 has it: a missing file allows everything, and a server error forbids everything."""
        client, target = self._client(self._pages), httpx2.URL(f"{origin}/robots.txt")
        async with deadline(self.seconds, Unreadable):
            for _ in range(MAX_REDIRECTS):
                async with client.stream("GET", target) as response:
                    if response.is_server_error:
                        raise Unreadable(f"the site's robots.txt is unavailable (HTTP {response.status_code})")
                    if response.is_success:
                        body = b"".join([chunk async for chunk in iter_limited(response)])
                        return Protego.parse(body[:500_000].decode("utf-8-sig", "replace"))
                    if not response.next_request:
                        break
                    target = response.next_request.url
        return Protego.parse("")


def parse_url(url: str) -> httpx2.URL:
    try:
        parsed = httpx2.URL(url).copy_with(fragment=None)
        if parsed.scheme in ("http", "https") and parsed.host and port_of(parsed) < 2**16:
            return parsed
    except (httpx2.InvalidURL, UnicodeError):
        pass
    raise Unreadable("not a valid http or https address")


def _check_status(response: httpx2.Response) -> None:
    if not response.is_success:
        meaning = STATUS_MEANINGS.get(response.status_code, "answered")
        error_type = Gone if response.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE) else Unreadable
        raise error_type(f"the site {meaning} (HTTP {response.status_code} {response.reason_phrase})")


def _origin(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode('ascii')}"
