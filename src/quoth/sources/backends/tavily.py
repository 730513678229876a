"""Tavily, which sends each page's text with its hit."""

from datetime import timedelta
from typing import Any

from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import hit, iso_date, parse_records, required_field
from quoth.sources.backends.queries import shorten, without_empty
from quoth.sources.backends.service import ServiceClient, SlidingWindowLimiter, required
from quoth.web.client import HttpClient

MAX_HITS = 20
ADVICE: dict[int | bytes, str] = {
    401: "the key was refused; check TAVILY_API_KEY",
    **dict.fromkeys((432, 433), "the credits are used up; raise the limit at app.tavily.com, or unset TAVILY_API_KEY"),
}


class Tavily:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._key = required(settings.tavily_api_key, "TAVILY_API_KEY", "Get a key at https://app.tavily.com.")
        self._url = f"{settings.tavily_url}/search"
        self._service = ServiceClient(
            settings, http, SlidingWindowLimiter(per_minute=100), concurrency=20, advice=ADVICE
        )

    async def search(self, query: Query) -> list[Hit]:
        body = without_empty(
            query=shorten(query.text, 400),
            max_results=min(query.limit, MAX_HITS),
            include_raw_content="text",
            include_domains=query.sites[:300],
            exclude_domains=query.exclude_sites[:150],
            start_date=query.since and str(query.since),
            end_date=query.until and str(query.until + timedelta(1)),  # Tavily's range stops before this day.
        )
        headers = {"Authorization": f"Bearer {self._key.get_secret_value()}"}
        reply = await self._service.call("POST", self._url, json=body, headers=headers)
        return parse_records(required_field(reply.json(), "results"), _hit)[: query.limit]


def _hit(result: Any) -> Hit:
    published, text = iso_date(result.get("published_date")), result.get("raw_content")
    return hit(result["url"], result.get("title"), result.get("content"), published=published, text=text)
