"""A MediaWiki's api.php: where it is, what it allows, and how it reports errors."""

import asyncio
import re
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backends.hits import UNEXPECTED, required_field
from quoth.sources.backends.queries import without_empty
from quoth.sources.backends.service import ServiceClient, SlidingWindowLimiter, is_busy
from quoth.web.client import HttpClient, ServiceResponse
from quoth.web.limits import RateLimiter

WIKIMEDIA = re.compile(
    r"(.*\.)?(wik(ipedia|imedia|tionary|ibooks|idata|inews|iquote|isource|iversity|ivoyage)|mediawiki)\.org"
)
CONCURRENCY = 3
RESERVED_REQUESTS = 100
"""Requests a minute that prefetching may not use. Without a contact address that is all of them."""
BUSY_CODES = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")
VARIANTS = {"zh": "zh-cn"}


class WikiError(SearchError):
    """An error that came inside HTTP 200."""

    def __init__(self, code: str, info: str) -> None:
        super().__init__(f"the wiki answered {code}: {info[:300]}")
        self.code = code


class WikiApi:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._configured_url = settings.wikipedia_api_url
        self.on_wikimedia = not self._configured_url or bool(
            WIKIMEDIA.fullmatch(urlsplit(self._configured_url).hostname or "")
        )
        self.limiter = SlidingWindowLimiter(200 if settings.quoth_contact else 10) if self.on_wikimedia else None
        advice: dict[int | bytes, str] = {404: "the wiki was not found; WIKIPEDIA_API_URL should end in api.php"}
        if self.on_wikimedia and not settings.quoth_contact:
            advice |= dict.fromkeys((403, 429), "is throttling; set QUOTH_CONTACT to your email address for more")
        self._service = ServiceClient(
            settings, http, self.limiter or RateLimiter(), concurrency=CONCURRENCY, advice=advice, busy=_is_busy
        )
        self._article_path = "/wiki/$1" if self.on_wikimedia else None
        self._path_lock = asyncio.Lock()
        self.prefetch_task: asyncio.Task[Any] | None = None
        """A speculative page load. It is cancelled as soon as another request would have to wait."""

    @property
    def can_prefetch(self) -> bool:
        return self._service.ready and (not self.limiter or self.limiter.remaining > RESERVED_REQUESTS)

    def url(self, language: str) -> str:
        if not (self._configured_url or re.fullmatch("[a-z]{2,3}", language)):
            raise SearchError(f"{language[:20]!r} is not a language code such as en or zh")
        return self._configured_url or f"https://{language}.wikipedia.org/w/api.php"

    async def ask(self, language: str, action: str, **params: object) -> dict[str, Any]:
        """The part of the reply that is named after the action."""
        params = without_empty(
            action=action, format="json", formatversion=2, maxlag=5, variant=VARIANTS.get(language), **params
        )
        if self.prefetch_task and self.prefetch_task is not asyncio.current_task() and not self._service.ready:
            self.prefetch_task.cancel()
        reply = (await self._service.call("GET", self.url(language), params=params)).json()
        if isinstance(reply, dict) and "error" in reply:
            raise WikiError(str(required_field(reply, "error", "code")), str(required_field(reply, "error", "info")))
        if not isinstance(answer := required_field(reply, action), dict):
            raise SearchError(UNEXPECTED)
        return answer

    async def article_url_template(self, language: str) -> str:
        """Where articles are, with $1 in place of the title. A wiki of the user's own is asked, once."""
        async with self._path_lock:
            if not self._article_path:
                site = await self.ask(language, "query", meta="siteinfo")
                self._article_path = str(required_field(site, "general", "articlepath"))
        return urljoin(self.url(language), self._article_path)


def article_url(url_template: str, title: str) -> str:
    """Escaped as MediaWiki does it, so that a page has the same address here and in links."""
    return url_template.replace("$1", quote(title.replace(" ", "_"), safe=";@$!*(),/~:"))


def _is_busy(reply: ServiceResponse) -> bool:
    return is_busy(reply) or reply.headers.get("mediawiki-api-error") in BUSY_CODES
