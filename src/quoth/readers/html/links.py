"""A page's visible links, as absolute URLs."""

import re
from urllib.parse import urljoin

from quoth.evidence.document import Link
from quoth.readers.html.rendering import plain

_ANCHOR = re.compile(r'<a href="([^"#]++)[^"]*+">(?:((?:[^<]++|<(?!/?a\b))*+)</a>)?')
_MAX_TEXT = 200
_MAX_BASE = 1_000
_MAX_LINKS = 20_000


def read_links(text: str, url: str, base: str) -> tuple[Link, ...]:
    """`text` is minimal HTML, and `base` what the page's <base> says."""
    schemes = ("https://", "http://", "file:") if url.startswith("file:") else ("https://", "http://")
    base = (_joined(url, base) if len(base) <= _MAX_BASE else "") or url
    root = _joined(base, "/").removesuffix("/")
    here = url.partition("#")[0]
    texts: dict[str, str] = {}
    for href, label in dict.fromkeys(_ANCHOR.findall(text)[:_MAX_LINKS]):
        href = plain(href)
        # urljoin is slow, and most links have no need of it.
        if href.startswith("/") and not href.startswith("//") and "/." not in href:
            href = root + href
        elif not href.startswith(schemes):
            href = _joined(base, href)
        if href.startswith(schemes) and href != here and not texts.get(href):
            texts[href] = label and plain(label)[:_MAX_TEXT]
    return tuple(Link(label, href.replace(" ", "%20")) for href, label in texts.items())


def _joined(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:  # Such as an unclosed [ in the host.
        return ""
