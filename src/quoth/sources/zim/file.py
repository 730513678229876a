"""The open archive, in the child process: its entries, redirects and indexes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote, urljoin

from quoth.errors import Gone, Unreadable
from quoth.readers.decoding import decode
from quoth.web.limits import MAX_BINARY_BYTES

if TYPE_CHECKING:
    from libzim.reader import Entry, Item  # type: ignore[import-untyped]

MAX_REDIRECTS = 8
# A redirect to a section is stored as a small page.
REFRESH = re.compile(rb"""(?i)<meta http-equiv="refresh" content="0; ?url='?([^"]+?)'?"\s?/?>""")
MAX_STUB_BYTES = 2_000


class Zim:
    def __init__(self, path: Path) -> None:
        import libzim  # type: ignore[import-untyped]

        try:
            path.open("rb").close()
        except OSError as error:
            raise Unreadable(f"{path.name} cannot be opened ({error.strerror})") from None
        self._file = libzim.reader.Archive(path)
        self._root = f"{path.as_uri()}/"
        self._titles = libzim.suggestion.SuggestionSearcher(self._file)
        self._texts = libzim.search.Searcher(self._file) if self._file.has_fulltext_index else None
        self._query = libzim.search.Query
        self.article_count: int = self._file.article_count

    def url(self, item: Entry | Item) -> str:
        return self._root + quote(item.path)

    def at(self, url: str) -> Entry | None:
        address, root = unquote(without_surrogates(url).partition("#")[0]), unquote(self._root)
        return self._at_path(address.removeprefix(root)) if address.startswith(root) else None

    def titled(self, title: str) -> Entry | None:
        for spelling in dict.fromkeys((title, title[:1].upper() + title[1:], title.title())):
            # By path first, since several entries may share a title.
            if entry := self._at_path(spelling.replace(" ", "_")):
                return entry
            if self._file.has_entry_by_title(spelling):
                return self._file.get_entry_by_title(spelling)
        return None

    def follow(self, entry: Entry) -> Item:
        for _ in range(MAX_REDIRECTS):
            item = entry.get_item()
            refresh = item.size < MAX_STUB_BYTES and REFRESH.search(bytes_of(item))
            if not refresh or not (entry := self.at(urljoin(self.url(item), decode(refresh[1])))):
                return item
        raise Unreadable(f"more than {MAX_REDIRECTS} redirects")

    def articles(self, entries: Iterable[Entry | None], limit: int) -> list[Item]:
        """The first distinct pages that the entries lead to."""
        items: dict[str, Item] = {}
        for item in map(self.follow, filter(None, entries)):
            if item.mimetype.startswith("text/html"):
                items.setdefault(item.path, item)
            if len(items) >= limit:
                break
        return list(items.values())

    def suggest(self, text: str, limit: int) -> list[Entry | None]:
        return list(map(self._at_path, self._titles.suggest(text).getResults(0, limit)))

    def find(self, text: str, limit: int) -> list[Entry | None]:
        return list(map(self._at_path, self._matches(text).getResults(0, limit)))

    def count(self, text: str) -> int:
        return int(self._matches(text).getEstimatedMatches())

    def _matches(self, text: str) -> Any:
        """Entries with every word in their text or, without a full-text index, in their title."""
        return self._texts.search(self._query().set_query(text)) if self._texts else self._titles.suggest(text)

    def _at_path(self, path: str) -> Entry | None:
        return self._file.get_entry_by_path(path) if self._file.has_entry_by_path(path) else None


def content(zim: Zim, url: str) -> tuple[str, bytes]:
    if not (entry := zim.at(url)):
        raise Gone("the archive has no such entry")
    item = zim.follow(entry)
    return zim.url(item), bytes_of(item)


def bytes_of(item: Item) -> bytes:
    if item.size > MAX_BINARY_BYTES:
        raise Unreadable(f"too large: over the limit of {MAX_BINARY_BYTES // 1_000_000} MB")
    return bytes(item.content)


def without_surrogates(text: str) -> str:
    """A model's JSON may hold half of a surrogate pair, which libzim cannot take."""
    return text.encode(errors="replace").decode()
