"""Preprints on arXiv, with their abstracts."""

from datetime import date
from functools import partial
from xml.etree.ElementTree import Element

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import iso_date, paper, parse_records, xml
from quoth.sources.backends.keywords import keywords, search_all_then_any
from quoth.sources.backends.service import ServiceClient
from quoth.web.client import HttpClient
from quoth.web.limits import RateLimiter

INTERVAL = 3
FOUNDED = date(1991, 1, 1)


class Arxiv:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._url = f"{settings.arxiv_url}/api/query"
        self._service = ServiceClient(settings, http, RateLimiter(INTERVAL), concurrency=1, advice={})

    async def search(self, query: Query) -> list[Hit]:
        terms = [f"all:{word}" for word in keywords(query.text, query.language)]
        return await search_all_then_any(terms, partial(self._find, query), all_of=" AND ")

    async def _find(self, query: Query, terms: str) -> list[Hit]:
        if query.since or query.until:
            since, until = query.since or FOUNDED, query.until or date.today()
            terms = f"({terms}) AND submittedDate:[{since:%Y%m%d}0000 TO {until:%Y%m%d}2359]"
        params = {"search_query": terms, "max_results": query.limit, "sortBy": "relevance"}
        reply = await self._service.call("GET", self._url, params=params)
        return parse_records(xml(reply.body, "{http://www.w3.org/2005/Atom}feed").findall("{*}entry"), _hit)


def _hit(entry: Element) -> Hit:
    url, summary = _text(entry, "id"), _text(entry, "summary")
    if "/api/errors" in url:
        raise SearchError(f"refused the query: {summary}")
    names = [_text(author, "name") for author in entry.findall("{*}author")]
    url = url.replace("http://arxiv.org/", "https://arxiv.org/")
    return paper(url, _text(entry, "title"), summary, iso_date(_text(entry, "published")), names)


def _text(parent: Element, name: str) -> str:
    return " ".join(parent.findtext(f"{{*}}{name}", "").split())
