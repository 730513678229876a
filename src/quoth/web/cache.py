"""An HTTP cache on disk. It follows Cache-Control, ETag and Last-Modified."""

import contextlib
import hashlib
import json
import re
import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from quoth.private import private_folder

PAGES, WIKI = "pages", "wiki"
"""The folders of the two caches."""
MAX_CACHE_BYTES = 1_000_000_000
PRUNE_SECONDS = 600
KEPT_HEADERS = ("content-type", "etag", "last-modified", "cache-control", "age")


@dataclass(frozen=True)
class Download:
    url: str
    """Where the body came from, after redirects."""
    path: Path
    headers: Mapping[str, str]
    checked_at: float
    """When the server last sent or confirmed the body."""

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")

    @property
    def fresh(self) -> bool:
        rules = self.headers.get("cache-control", "").lower()
        max_age = re.search(r"\bmax-age=(\d{1,10})", rules)
        age = int(given) if (given := self.headers.get("age", "")[:10]).isdecimal() else 0
        return bool(max_age and "no-cache" not in rules and time.time() - self.checked_at + age < int(max_age[1]))

    @property
    def storable(self) -> bool:
        return "no-store" not in self.headers.get("cache-control", "").lower()

    def release(self) -> None:
        """Call after reading. Deletes a body that may not be stored."""
        if not self.storable:
            self.path.unlink(missing_ok=True)

    @property
    def validators(self) -> dict[str, str]:
        names = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
        return {ask: self.headers[name] for name, ask in names.items() if self.headers.get(name, "\xff").isascii()}


class PageCache:
    """A body never changes once written, and a record is replaced whole, so processes can share the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stamp = folder / "pruned"

    def new_body(self, url: str) -> Path:
        return private_folder(self._folder) / f"{self._record(url).stem}-{secrets.token_hex(6)}.body"

    def get(self, url: str) -> Download | None:
        try:
            record = json.loads(self._record(url).read_bytes())
            download = Download(url, self._folder / record["body"], record["headers"], record["checked_at"])
            download.path.stat()
        except (OSError, ValueError):
            return None
        return download

    def put(self, url: str, body: Path, headers: Mapping[str, str]) -> Download:
        kept = {name: headers[name] for name in KEPT_HEADERS if name in headers}
        download = Download(url, body, kept, time.time())
        if download.storable and (download.fresh or download.validators):  # Else no later request could use it.
            draft = self.new_body(url)
            draft.write_text(json.dumps({"body": body.name, "headers": kept, "checked_at": download.checked_at}))
            draft.replace(self._record(url))
            body.touch()
        return download

    def delete(self, urls: Iterable[str]) -> None:
        """Every version of these pages."""
        stems = {self._record(url).stem for url in urls}
        for path in self._folder.glob("*"):
            if path.stem.partition("-")[0] in stems:
                path.unlink(missing_ok=True)

    def clear(self) -> None:
        for path in self._folder.glob("*"):
            path.unlink(missing_ok=True)

    @property
    def needs_pruning(self) -> bool:
        """Every few minutes, in whichever process comes first."""
        try:
            return time.time() - self._stamp.stat().st_mtime > PRUNE_SECONDS
        except FileNotFoundError:
            return self._folder.exists()

    def prune(self, max_bytes: int = MAX_CACHE_BYTES) -> None:
        """Delete the oldest files until the cache is within its size limit."""
        with contextlib.suppress(OSError):  # Another process is pruning too, or there is no cache to prune.
            if not self.needs_pruning:
                return
            self._stamp.touch()
            files = [(path.stat(), path) for path in self._folder.iterdir()]
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
                max_bytes -= status.st_size
                if max_bytes < 0:
                    path.unlink()

    def _record(self, url: str) -> Path:
        return self._folder / f"{hashlib.sha256(url.encode()).hexdigest()[:32]}.json"
