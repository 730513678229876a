"""Web search with no key: public result pages, read by ddgs.

Its engines are asked one by one and not through `DDGS.text`, which reports throttling as "No results", and whose
thread pool holds up Ctrl-C.
"""

import re
from collections import defaultdict
from typing import Any
from urllib.parse import unquote, urlsplit

from quoth.background import in_thread
from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import hit, parse_records
from quoth.sources.backends.queries import period, with_sites
from quoth.sources.backends.service import MAX_RETRY_WAIT
from quoth.web.client import HttpClient
from quoth.web.limits import RateLimiter

INTERVAL = 1.0
COOLDOWN_SECONDS = 30
"""How long an engine is not used after it refused a request."""
SECONDS_PER_ENGINE = 8
ENCYCLOPEDIAS = ("wikipedia", "grokipedia")
REGIONS = {
    "ar": "xa-ar", "de": "de-de", "es": "es-es", "fr": "fr-fr", "it": "it-it", "ja": "jp-jp", "ko": "kr-kr",
    "nl": "nl-nl", "pl": "pl-pl", "pt": "br-pt", "ru": "ru-ru", "tr": "tr-tr", "zh": "cn-zh",
}  # fmt: skip
ADVICE = "wait a minute, or set SERPER_API_KEY, BRAVE_API_KEY, TAVILY_API_KEY or SEARXNG_URL"
REDIRECT = re.compile(
    r"(?:https?:)?//(?:duckduckgo\.com/l/\?(?:[^&]*&)*?uddg=([^&]+)|[\w.]+\.yahoo\.com/.*?/RU=(.+?)(?:/R[KS]=|$))"
)
ADVERT = "https://duckduckgo.com/y.js?"


class Keyless:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._seconds = min(SECONDS_PER_ENGINE, http.seconds)
        self._limiters: defaultdict[str, RateLimiter] = defaultdict(
            lambda: RateLimiter(INTERVAL / settings.quoth_rate_share)
        )

    async def search(self, query: Query) -> list[Hit]:
        failures = []
        # The least busy engine first, so that queries asked at once spread over them all.
        for engine in sorted(await in_thread(_web_engines), key=lambda engine: self._limiters[engine.name].delay):
            try:
                if hits := await self._ask(engine, query):
                    return hits[: query.limit]
            except SearchError as error:
                failures.append(f"{engine.name} {error}")
        if failures:
            raise SearchError(f"{', '.join(failures)}; {ADVICE}")
        return []

    async def _ask(self, engine: Any, query: Query) -> list[Hit]:
        limiter = self._limiters[engine.name]
        if limiter.delay > MAX_RETRY_WAIT:
            raise SearchError("is throttling")
        await limiter.acquire()
        results = await in_thread(_scrape, engine, query, self._seconds)
        if results is None:
            limiter.pause_for(COOLDOWN_SECONDS)
            raise SearchError("is throttling")
        hits = parse_records([result for result in results if result.href], _hit)
        return [each for each in hits if not each.url.startswith(ADVERT)]


def _web_engines() -> list[Any]:
    from ddgs.engines import ENGINES

    return [engine for name, engine in ENGINES["text"].items() if name not in ENCYCLOPEDIAS]


def _scrape(engine: Any, query: Query, seconds: float) -> Any:
    """The engine's results, or None if it answered with any status but 200."""
    text, within = with_sites(query, characters=499, words=32), period(query)
    try:
        scraper = engine(timeout=seconds)
        # ddgs unquotes `href` and then cuts it at "&", but leaves alone a field that it does not know.
        scraper.elements_xpath = {**engine.elements_xpath, "link": engine.elements_xpath["href"]}
        return scraper.search(text, region=REGIONS.get(query.language, "us-en"), timelimit=within and within[0])
    except Exception as error:  # A scraper can fail in any way once a page changes.
        raise SearchError(f"failed ({str(error)[:80]})") from error


def _hit(result: Any) -> Hit:
    return hit(_address(result.link, result.href), result.title, result.body)


def _address(link: str, href: str) -> str:
    """Where a result leads, given its link as the page has it and as ddgs rewrote it."""
    if redirect := REDIRECT.match(link):
        return unquote(redirect[1] or redirect[2])
    # On another host, ddgs has unwrapped the redirect of an engine that is newer than this code.
    return link if urlsplit(link).hostname == urlsplit(href).hostname else href
