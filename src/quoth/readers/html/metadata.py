"""What a page says about itself, in its meta tags and JSON-LD."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from html import unescape
from typing import Any

from resiliparse.parse.html import DocumentNode

from quoth.readers.html.dom import attribute, select, words

_DATE_NAMES = (
    *("citation_publication_date", "citation_date", "article:published_time", "datepublished", "dc.date.issued"),
    *("dcterms.issued", "dc.date", "dcterms.created", "pubdate", "publishdate", "publish_date", "date"),
)
_AUTHOR_NAMES = ("citation_author", "dc.creator", "author", "article:author")
_YEAR_FIRST = re.compile(r"(\d{4})\s?[-/.年]\s?(\d\d?)\s?[-/.月]\s?(\d\d?)|(\d{4})(\d\d)(\d\d)(?!\d)")
_SPELLED_DATE = re.compile(r"(\d\d?) ([A-Za-z]{3})[a-z]*\.?,? (\d{4})|([A-Za-z]{3})[a-z]*\.? (\d\d?)\w{0,2},? (\d{4})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MAX_LENGTH = 300
_MAX_JSON_LD = 500_000


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    author: str | None
    published: str | None
    base: str


def read_metadata(page: DocumentNode) -> Metadata:
    tags: dict[str, list[str]] = {}
    items: list[dict[str, Any]] = []
    for element in select(page, "meta, base, title:not(svg *), script[type='application/ld+json']"):
        if element.tag == "script":
            items += _json_ld_items(element.text or "")
        elif element.tag == "meta":
            name = attribute(element, "property") or attribute(element, "name") or attribute(element, "itemprop")
            tags.setdefault(name.lower(), []).append(attribute(element, "content"))
        else:
            tags.setdefault(f"<{element.tag}>", []).append(attribute(element, "href") or words(element))
    first = {name: " ".join(values[0].split()) for name, values in tags.items()}
    return Metadata(
        _title(first)[:_MAX_LENGTH],
        _author(tags, items)[:_MAX_LENGTH] or None,
        _published(first, items, page),
        first.get("<base>", ""),
    )


def _json_ld_items(source: str) -> list[dict[str, Any]]:
    try:
        data = json.loads(source, strict=False) if len(source) <= _MAX_JSON_LD else []
    except (ValueError, RecursionError):  # Broken JSON-LD is common, and no reason to refuse the page.
        return []
    tops = [top for top in _as_list(data) if isinstance(top, dict)]
    return [item for top in tops for item in (top, *_as_list(top.get("@graph"))) if isinstance(item, dict)]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _title(tags: dict[str, str]) -> str:
    title, shared = tags.get("<title>", ""), tags.get("og:title", "")
    # The title for sharing leaves out the site's name, but some sites give every page the same one.
    if shared and title.startswith(shared) and shared != tags.get("og:site_name") and 2 * len(shared) > len(title):
        title = shared
    return tags.get("citation_title") or title or shared


def _author(tags: dict[str, list[str]], items: list[dict[str, Any]]) -> str:
    by_id = {str(item["@id"]): item for item in items if "@id" in item}
    candidates = [list(_names(item.get("author"), by_id)) for item in items]
    candidates += [tags.get(name, []) for name in _AUTHOR_NAMES]
    for names in candidates:
        if people := [" ".join(name.split()) for name in names if name.strip() and "://" not in name]:
            return "; ".join(dict.fromkeys(people))
    return ""


def _names(authors: Any, by_id: dict[str, dict[str, Any]]) -> Iterator[str]:
    for author in _as_list(authors):
        name = (by_id.get(str(author.get("@id")), {}) | author).get("name") if isinstance(author, dict) else author
        if isinstance(name, str):
            yield unescape(name)


def _published(tags: dict[str, str], items: list[dict[str, Any]], page: DocumentNode) -> str | None:
    stated = [*(item.get("datePublished") for item in items), *map(tags.get, _DATE_NAMES)]
    dates = [text for text in stated if isinstance(text, str) and re.search(r"[12]\d{3}", text)]
    if not dates and (time := _time_of_publication(page)):
        dates = [time]
    return iso_date(dates[0]) if dates else None


def _time_of_publication(page: DocumentNode) -> str:
    """Among many times, as in a list of stories, only one that is marked as such dates the page."""
    times = select(page, "time[datetime]:not(aside *, nav *)")
    marked = [time for time in times if re.search(r"pubdate|[pP]ublished", time.html.partition(">")[0])]
    candidates = marked or times
    return attribute(candidates[0], "datetime") if 0 < len(candidates) <= 2 else ""


def iso_date(text: str) -> str:
    """As YYYY-MM-DD where it parses, or else as written."""
    text = " ".join(text.split())[:60]
    with suppress(ValueError):
        if found := _YEAR_FIRST.match(text):
            year, month, day = (int(part) for part in found.groups() if part)
            return date(year, month, day).isoformat()
        if found := _SPELLED_DATE.search(text):
            number, name, year_text = found.group(1, 2, 3) if found[1] else found.group(5, 4, 6)
            return date(int(year_text), _MONTHS.index(name.lower()) + 1, int(number)).isoformat()
    return text
