"""Google's results, through serper.dev."""

import re
from typing import Any

from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import dig, hit, iso_date, read_each
from quoth.sources.backends.queries import given, with_sites
from quoth.sources.backends.service import Service, is_busy, required
from quoth.web.client import HttpClient, ServiceResponse
from quoth.web.limits import Pace

MAX_HITS = 10
"""More cost a second credit, and a free account may not ask for them."""
ADVICE: dict[int | bytes, str] = {
    b"Not enough credits": "the credits are used up; buy more at serper.dev, or unset SERPER_API_KEY",
    b"not allowed for free accounts": "a free account may not run this query; leave out its quotes and site filters",
    **dict.fromkeys((401, 403), "the key was refused; check SERPER_API_KEY"),
}
NAMED_LIMIT = re.compile(rb"up to ([1-9]\d{0,3}) requests per second")


class PlanPace(Pace):
    """A paid plan allows 50 requests a second. A free one allows 5, and says so only when it refuses one."""

    def heed(self, reply: ServiceResponse) -> bool:
        """Whether the service is busy."""
        if (busy := is_busy(reply)) and (named := NAMED_LIMIT.search(reply.body)):
            self._interval = 1 / int(named[1])
        return busy


class Serper:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._key = required(settings.serper_api_key, "SERPER_API_KEY", "Get a key at https://serper.dev.")
        self._url = f"{settings.serper_url}/search"
        pace = PlanPace(1 / 50)
        self._service = Service(settings, http, pace, at_once=50, advice=ADVICE, busy=pace.heed)

    async def search(self, query: Query) -> list[Hit]:
        # No `hl`: Google tells the language from the words, and would translate the dates.
        body = given(q=with_sites(query, characters=2048, words=32), num=min(query.limit, MAX_HITS), tbs=_dates(query))
        headers = {"X-API-KEY": self._key.get_secret_value()}
        reply = await self._service.call("POST", self._url, json=body, headers=headers)
        return read_each(dig(reply.json(), "organic"), _hit)[: query.limit]


def _dates(query: Query) -> str | None:
    ends = [f"{name}:{day:%m/%d/%Y}" for name, day in (("cd_min", query.since), ("cd_max", query.until)) if day]
    return ",".join(["cdr:1", *ends]) if ends else None


def _hit(result: Any) -> Hit:
    return hit(result["link"], result.get("title"), result.get("snippet"), published=iso_date(result.get("date")))
