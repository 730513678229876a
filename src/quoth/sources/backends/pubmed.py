"""Biomedical papers on PubMed: one request finds their ids, a second brings their abstracts."""

from datetime import date
from functools import partial
from xml.etree.ElementTree import Element

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import iso_date, paper, parse_records, required_field, xml
from quoth.sources.backends.keywords import keywords, search_all_then_any
from quoth.sources.backends.queries import without_empty
from quoth.sources.backends.service import ServiceClient
from quoth.web.client import HttpClient, ServiceResponse
from quoth.web.limits import RateLimiter

ADVICE: dict[int | bytes, str] = {
    b"API key invalid": "the key was refused; check PUBMED_API_KEY",
    429: "is throttling; try again later (with PUBMED_API_KEY it allows 10 requests a second, and 3 without)",
}


class PubMed:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        key = settings.pubmed_api_key
        per_second = 10 if key else 3
        self._url = f"{settings.pubmed_url}/entrez/eutils"
        self._common = without_empty(db="pubmed", tool="quoth", api_key=key and key.get_secret_value())
        self._redact = settings.redact
        self._service = ServiceClient(
            settings, http, RateLimiter(1 / per_second), concurrency=per_second, advice=ADVICE
        )

    async def search(self, query: Query) -> list[Hit]:
        ids = await search_all_then_any(keywords(query.text, query.language), partial(self._find, query))
        if not ids:
            return []
        reply = await self._call("efetch", id=",".join(ids), retmode="xml")
        papers = {found.url: found for found in parse_records(list(xml(reply.body, "PubmedArticleSet")), _hit)}
        return [papers[url] for url in map(_url, ids) if url in papers]

    async def _find(self, query: Query, terms: str) -> list[str]:
        reply = await self._call(
            "esearch", term=terms, retmax=query.limit, sort="relevance", retmode="json", **_dates(query)
        )
        result = required_field(reply.json(), "esearchresult")
        if isinstance(result, dict) and "ERROR" in result:
            raise SearchError(f"the search failed: {self._redact(str(result['ERROR']))[:300]}")
        return parse_records(required_field(result, "idlist"), lambda pmid: str(int(pmid)))

    async def _call(self, utility: str, **params: object) -> ServiceResponse:
        # By POST, since the HTTP library logs addresses, and the key would be in one.
        return await self._service.call("POST", f"{self._url}/{utility}.fcgi", data=self._common | params)


def _dates(query: Query) -> dict[str, str]:
    """PubMed takes both ends or neither."""
    if not (query.since or query.until):
        return {}
    since, until = query.since or date(1700, 1, 1), query.until or date(3000, 1, 1)
    return {"datetype": "pdat", "mindate": f"{since:%Y/%m/%d}", "maxdate": f"{until:%Y/%m/%d}"}


def _url(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{int(pmid)}/"


def _hit(record: Element) -> Hit:
    """A journal article or a chapter of a book."""
    for raised in record.iter("sup"):
        raised.text = f"^{raised.text or ''}"
    title = _text(record.find(".//ArticleTitle")) or _text(record.find(".//BookTitle"))
    abstract = "\n\n".join(map(_section, record.findall(".//Abstract/AbstractText")))
    names = map(_name, record.findall("*/Article/AuthorList/Author") or record.findall("*/AuthorList/Author"))
    return paper(_url(record.findtext("*/PMID", "")), title, abstract, _published(record), names)


def _section(part: Element) -> str:
    return f"{label}: {_text(part)}" if (label := part.get("Label")) else _text(part)


def _name(author: Element) -> str:
    return " ".join(filter(None, (_text(author.find(part)) for part in ("ForeName", "LastName", "CollectiveName"))))


def _published(record: Element) -> str | None:
    """The day that it appeared online or in print. Many an issue has no day, and then its year is given."""
    for written in (*record.iter("ArticleDate"), *record.iter("PubDate")):
        year, month, day = (written.findtext(part) for part in ("Year", "Month", "Day"))
        if whole := iso_date(f"{year}-{month}-{day}") or iso_date(f"{day} {month} {year}"):
            return whole
    year = _text(record.find(".//PubDate"))[:4]
    return year if year.isdecimal() else None


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
