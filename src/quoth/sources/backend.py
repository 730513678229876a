"""What a search back end is: query in, hits out."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from quoth.evidence.document import well_formed
from quoth.evidence.urls import url_key


@dataclass(frozen=True)
class Query:
    text: str
    limit: int = 10
    language: str = "en"
    """The ISO 639-1 code of the language that `text` seems to be in."""
    since: date | None = None
    until: date | None = None
    sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()

    def admits(self, url: str, published: str | None) -> bool:
        """Services take filters as hints, so they are enforced here too. What has no date passes."""
        day = published[:10] if published and re.match(r"\d{4}-\d\d-\d\d", published) else None
        if day and not str(self.since or date.min) <= day <= str(self.until or date.max):
            return False
        is_kept = not self.sites or any(_is_on(url, site) for site in self.sites)
        return is_kept and not any(_is_on(url, site) for site in self.exclude_sites)


def _is_on(url: str, site: str) -> bool:
    host, _, path = url_key(url).lower().partition("/")
    site_host, _, site_path = url_key(site).lower().removeprefix("www.").partition("/")
    names = f".{host}", f".{host.rpartition(':')[0]}"
    return any(name.endswith(f".{site_host.lstrip('.*')}") for name in names) and path.startswith(site_path)


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str = ""
    published: str | None = None
    author: str | None = None
    text: str | None = None
    """The page's text or a paper's abstract, where the service returns it. The page is then not fetched."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, value and well_formed(value))


class Backend(Protocol):
    """Made as `Class(settings, http)`, which raises `ConfigError` if a setting that it needs is missing.

    One instance serves all the runs of a `Researcher` at once, so it can enforce its service's rate limit.
    """

    async def search(self, query: Query) -> list[Hit]:
        """Best first. Empty only if the service truly found nothing; any failure is a `SearchError`."""
