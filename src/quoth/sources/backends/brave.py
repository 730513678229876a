"""Brave's own index of the web."""

from datetime import date
from typing import Any

from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import hit, iso_date, parse_records, required_field
from quoth.sources.backends.queries import with_sites, without_empty
from quoth.sources.backends.service import ServiceClient, required
from quoth.web.client import HttpClient
from quoth.web.limits import RateLimiter

MAX_HITS = 20
# Brave refuses a query with a language code that it does not know.
LANGUAGES = {"ja": "jp", "pt": "pt-br", "zh": "zh-hans"} | {
    code: code for code in ("ar", "de", "en", "es", "fr", "he", "hi", "it", "ko", "nl", "pl", "ru", "sv", "th", "tr")
}
QUOTA_USED_UP = "the plan's quota is used up; raise it at api-dashboard.search.brave.com, or unset BRAVE_API_KEY"
ADVICE: dict[int | bytes, str] = {
    **dict.fromkeys((b"QUOTA_LIMITED", 402), QUOTA_USED_UP),
    **dict.fromkeys((b"SUBSCRIPTION_TOKEN_INVALID", 401, 403), "the key was refused; check BRAVE_API_KEY"),
}


class Brave:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._key = required(settings.brave_api_key, "BRAVE_API_KEY", "Get a key at https://brave.com/search/api.")
        self._url = f"{settings.brave_url}/res/v1/web/search"
        self._limiter = RateLimiter(1 / 50)
        self._service = ServiceClient(settings, http, self._limiter, concurrency=50, advice=ADVICE)

    async def search(self, query: Query) -> list[Hit]:
        params = without_empty(
            q=with_sites(query, characters=400, words=50),
            count=min(query.limit, MAX_HITS),
            search_lang=LANGUAGES.get(query.language),
            freshness=_dates(query),
            result_filter="web",
        )
        headers = {"X-Subscription-Token": self._key.get_secret_value(), "Accept": "application/json"}
        reply = await self._service.call("GET", self._url, params=params, headers=headers)
        # The old free plan allows one request a second. The header starts with the requests left this second.
        if reply.headers.get("x-ratelimit-remaining", "").startswith("0"):
            self._limiter.pause_for(1)
        found = reply.json()
        if required_field(found, "type") == "search" and not found.get("web"):
            return []
        return parse_records(required_field(found, "web", "results"), _hit)[: query.limit]


def _dates(query: Query) -> str | None:
    return f"{query.since or '1970-01-01'}to{query.until or date.today()}" if query.since or query.until else None


def _hit(result: Any) -> Hit:
    published = iso_date(result.get("page_age"))
    return hit(result["url"], result.get("title"), result.get("description"), published=published)
