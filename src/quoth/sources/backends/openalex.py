"""Papers of every field, from OpenAlex."""

from functools import partial
from typing import Any

from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import iso_date, paper, parse_records, plain, required_field
from quoth.sources.backends.keywords import keywords, search_all_then_any
from quoth.sources.backends.queries import without_empty
from quoth.sources.backends.service import ServiceClient
from quoth.web.client import HttpClient
from quoth.web.limits import RateLimiter

MAX_HITS = 100
FIELDS = "id,doi,display_name,publication_date,authorships,abstract_inverted_index,primary_location"
GET_KEY = "set OPENALEX_API_KEY, free at openalex.org/settings/api"
NO_KEY = f"the small daily allowance without a key is used up; {GET_KEY}"
QUOTA_USED_UP = "the key's daily budget is used up; it is renewed at midnight UTC"


class OpenAlex:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._key = settings.openalex_api_key
        self._url = f"{settings.openalex_url}/works"
        advice: dict[int | bytes, str] = {
            # A 429 may also be a limit of seconds or minutes.
            b"Insufficient budget": QUOTA_USED_UP if self._key else NO_KEY,
            b"key_not_activated": "the key is not active yet; follow the link that OpenAlex emailed",
            401: "the key was refused; check OPENALEX_API_KEY",
            **dict.fromkeys(() if self._key else (429, 503), f"is rationing searches without a key; {GET_KEY}"),
        }
        self._service = ServiceClient(settings, http, RateLimiter(1 / 10), concurrency=10, advice=advice)

    async def search(self, query: Query) -> list[Hit]:
        return await search_all_then_any(keywords(query.text, query.language), partial(self._find, query))

    async def _find(self, query: Query, terms: str) -> list[Hit]:
        dates = without_empty(from_publication_date=query.since, to_publication_date=query.until)
        params = without_empty(
            search=terms,
            filter=",".join(f"{name}:{day}" for name, day in dates.items()),
            per_page=min(query.limit, MAX_HITS),
            select=FIELDS,
        )
        # Not as the api_key parameter: the HTTP library logs addresses.
        headers = without_empty(Authorization=self._key and f"Bearer {self._key.get_secret_value()}")
        reply = await self._service.call("GET", self._url, params=params, headers=headers)
        return parse_records(required_field(reply.json(), "results"), _hit)


def _hit(work: Any) -> Hit:
    url = work.get("doi") or (work.get("primary_location") or {}).get("landing_page_url") or work["id"]
    names = [(each.get("author") or {}).get("display_name") for each in work.get("authorships") or []]
    abstract = _abstract(work.get("abstract_inverted_index") or {})
    return paper(url, work.get("display_name"), abstract, iso_date(work.get("publication_date")), names)


def _abstract(positions: dict[str, list[int]]) -> str:
    """An abstract comes as an inverted index: the positions of each word."""
    return plain(
        " ".join(word for _, word in sorted((position, word) for word in positions for position in positions[word]))
    )
