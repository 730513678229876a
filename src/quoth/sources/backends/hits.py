"""A service's records as hits: plain text, ISO dates, and nothing malformed."""

import contextlib
import html
import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any, TypeVar
from xml.etree import ElementTree

from quoth.errors import SearchError
from quoth.sources.backend import Hit
from quoth.sources.backends.queries import shorten

T = TypeVar("T")

SNIPPET_LENGTH = 300
MALFORMED = (AttributeError, LookupError, TypeError, ValueError)
UNEXPECTED = "answered in an unexpected form; check its URL"
# Known tags only: "Vec<T>" and "a<b" are text.
TAG = re.compile(
    r"</?(a|b|br|code|div|em|h\d|i|mark|p|scp|span|strong|sub|sup|u|(?:jats|mml):\w+)(?:\s[^<>=]*=[^<>]*|\s?/)?>", re.I
)
BREAKS = ("br", "div", "p", "jats:p", "jats:title")
DATE_FORMATS = ("%Y-%m-%d", "%b %d, %Y", "%d %b %Y", "%a, %d %b %Y")
TIME_OF_DAY = re.compile(r"[T ]\d\d:\d\d.*")
AGO = re.compile(r"(\d{1,3}) (minute|hour|day)s? ago")


def required_field(reply: Any, *keys: str) -> Any:
    """The value at this path of keys, or `SearchError`."""
    try:
        for key in keys:
            reply = reply[key]
    except MALFORMED:
        raise SearchError(UNEXPECTED) from None
    return reply


def xml(body: bytes, root: str) -> ElementTree.Element:
    with contextlib.suppress(ElementTree.ParseError, *MALFORMED):
        if (tree := ElementTree.fromstring(body)).tag == root:
            return tree
    raise SearchError(UNEXPECTED)


def parse_records(records: object, read: Callable[[Any], T]) -> list[T]:
    """A malformed record is skipped. If all are malformed, it raises `SearchError`."""
    if not isinstance(records, list):
        raise SearchError(UNEXPECTED)
    found = []
    for record in records:
        with contextlib.suppress(*MALFORMED):
            found.append(read(record))
    if records and not found:
        raise SearchError(UNEXPECTED)
    return found


def hit(url: str, title: str | None, snippet: str | None = None, **details: str | None) -> Hit:
    if not url.lower().startswith(("http://", "https://")):
        raise ValueError("not a web address")
    known = {name: value for name, value in details.items() if value and value.strip()}
    return Hit(url, plain(title) or url, plain(snippet), **known)


def paper(url: str, title: str | None, abstract: str, published: str | None, names: Iterable[str | None]) -> Hit:
    """A paper may have thousands of authors: three are named."""
    known = [name for name in names if name]
    author = ", ".join(known[:3]) + (" et al." if known[3:] else "")
    return hit(url, title, shorten(abstract, SNIPPET_LENGTH), published=published, author=author, text=abstract)


def plain(markup: str | None) -> str:
    return " ".join(html.unescape(TAG.sub(_tag_replacement, markup or "")).split())


def _tag_replacement(tag: re.Match[str]) -> str:
    if tag[0].lower() == "<sup>":
        return "^"  # Or ten to the fifth would read 105.
    return " " if tag[1].lower() in BREAKS else ""


def iso_date(written: object) -> str | None:
    """None if no exact day is given, such as "2 months ago"."""
    if not isinstance(written, str):
        return None
    if ago := AGO.fullmatch(written):
        return (datetime.now() - timedelta(**{f"{ago[2]}s": int(ago[1])})).date().isoformat()
    for form in DATE_FORMATS:
        with contextlib.suppress(ValueError):
            return datetime.strptime(TIME_OF_DAY.sub("", written), form).date().isoformat()
    return None
