"""Where a passage came from, as an export may show it and link to it."""

import re
from urllib.parse import quote, unquote, urlsplit

from quoth.characters import one_line
from quoth.runs.request import UPLOADS_URL
from quoth.runs.result import CitedPassage

# Word follows no longer link.
MAX_LINK = 2_000

_AUTHORITY = re.compile(r"(?i:https?)://(?:[\w.%~:@-]+|\[[\da-fA-F:.]+\](?::\d+)?)(?:[/?#]|$)|(?i:file):///")


def upload_name(url: str) -> str | None:
    """A file attached in the web app has a name, and no address that another reader could follow."""
    return one_line(unquote(urlsplit(url).path.rpartition("/")[2])) if url.startswith(UPLOADS_URL) else None


def link_to(passage: CitedPassage) -> str | None:
    """To the spot if possible, or else to its page."""
    return (safe_link(passage.link) or safe_link(passage.url)) if passage.kind in ("text", "snippet") else None


def safe_link(url: str) -> str | None:
    """An http(s) or file address with nothing in it that any format takes for markup. None for anything else."""
    if not (start := _AUTHORITY.match(url)):
        return None
    rest = re.sub(r"%(?![\da-fA-F]{2})", "%25", url[start.end() :])
    link = start[0] + quote(rest, safe="%/:?#&=~@+,;!$*", errors="replace")
    return link if len(link) <= MAX_LINK else None
