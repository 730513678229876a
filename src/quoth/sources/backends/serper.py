"""Google's results, through serper.dev."""

import re
from typing import Any

from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import hit, iso_date, parse_records, required_field
from quoth.sources.backends.queries import with_sites, without_empty
from quoth.sources.backends.service import ServiceClient, is_busy, required
from quoth.web.client import HttpClient, ServiceResponse
from quoth.web.limits import RateLimiter

MAX_HITS = 10
"""More cost a second credit, and a free account may not ask for them."""
ADVICE: dict[int | bytes, str] = {
    b"Not enough credits": "the credits are used up; buy more at serper.dev, or unset SERPER_API_KEY",
    b"not allowed for free accounts": "a free account may not run this query; leave out its quotes and site filters",
    **dict.fromkeys((401, 403), "the key was refused; check SERPER_API_KEY"),
}
STATED_LIMIT = re.compile(rb"up to ([1-9]\d{0,3}) requests per second")


class AdaptiveLimiter(RateLimiter):
    """A paid plan allows 50 requests a second. A free one allows 5, and says so only when it refuses one."""

    def update_from(self, reply: ServiceResponse) -> bool:
        """Adopt the limit that a refusal states. Returns whether the service is busy."""
        if (busy := is_busy(reply)) and (named := STATED_LIMIT.search(reply.body)):
            self._interval = 1 / int(named[1])
        return busy


class Serper:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._key = required(settings.serper_api_key, "SERPER_API_KEY", "Get a key at https://serper.dev.")
        self._url = f"{settings.serper_url}/search"
        limiter = AdaptiveLimiter(1 / 50)
        self._service = ServiceClient(settings, http, limiter, concurrency=50, advice=ADVICE, busy=limiter.update_from)

    async def search(self, query: Query) -> list[Hit]:
        # No `hl`: Google tells the language from the words, and would translate the dates.
        body = without_empty(
            q=with_sites(query, characters=2048, words=32), num=min(query.limit, MAX_HITS), tbs=_dates(query)
        )
        headers = {"X-API-KEY": self._key.get_secret_value()}
        reply = await self._service.call("POST", self._url, json=body, headers=headers)
        return parse_records(required_field(reply.json(), "organic"), _hit)[: query.limit]


def _dates(query: Query) -> str | None:
    ends = [f"{name}:{day:%m/%d/%Y}" for name, day in (("cd_min", query.since), ("cd_max", query.until)) if day]
    return ",".join(["cdr:1", *ends]) if ends else None


def _hit(result: Any) -> Hit:
    return hit(result["link"], result.get("title"), result.get("snippet"), published=iso_date(result.get("date")))
