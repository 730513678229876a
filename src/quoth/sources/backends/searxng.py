"""A SearXNG instance, usually the user's own."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import hit, iso_date, parse_records, required_field
from quoth.sources.backends.queries import period, with_sites, without_empty
from quoth.sources.backends.service import ServiceClient, required
from quoth.web.client import HttpClient
from quoth.web.limits import RateLimiter

ADVICE: dict[int | bytes, str] = {
    401: "wants a login; put it in SEARXNG_URL, as https://user:password@host",
    403: "does not allow its JSON format; add json to search.formats in its settings.yml",
    404: "was not found; SEARXNG_URL should be the address of the instance's front page",
    429: "is throttling; on your own instance, set server.limiter to false in its settings.yml",
}
# At the start of a word, "!" picks an engine or redirects to another site, ":" sets the language, and "<" before a
# number sets the time limit.
COMMANDS = re.compile(r"(?<!\S)[!:<]+")


class SearXNG:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        instance = required(settings.searxng_url, "SEARXNG_URL", "Set it to the address of a SearXNG instance.")
        self._url = f"{instance.removesuffix('/search')}/search"
        self._service = ServiceClient(settings, http, RateLimiter(), concurrency=64, advice=ADVICE)

    async def search(self, query: Query) -> list[Hit]:
        text = with_sites(replace(query, text=COMMANDS.sub("", query.text)), characters=499, words=50)
        params = without_empty(q=text, format="json", language=query.language, time_range=period(query))
        reply = (await self._service.call("GET", self._url, params=params)).json()
        hits = parse_records(required_field(reply, "results"), _hit)
        if not hits and (failed := parse_records(reply.get("unresponsive_engines", []), _failure)):
            raise SearchError(f"its engines failed: {', '.join(failed)}; wait, or enable others in its settings.yml")
        return [found for found in hits if _in_range(found, query)][: query.limit]


def _hit(result: Any) -> Hit:
    published = iso_date(result.get("publishedDate"))
    return hit(result["url"], result.get("title"), result.get("content"), published=published)


def _failure(engine: list[str]) -> str:
    return f"{engine[0]} ({engine[1]})"


def _in_range(found: Hit, query: Query) -> bool:
    """The instance's own filter is coarse, and has no end date."""
    first, last = query.since or date.min, query.until or date.max
    return not found.published or first <= date.fromisoformat(found.published) <= last
