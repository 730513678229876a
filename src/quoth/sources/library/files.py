"""Which files a library holds, and whether they have changed."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote_from_bytes

from quoth.errors import ConfigError
from quoth.readers.formats import SUFFIXES
from quoth.sources.library.gitignore import IgnoreRules

MAX_FILES = 200_000
SKIPPED_FOLDERS = {"node_modules", "__pycache__", "site-packages"}
IGNORED = "ignored by git"
LINKED = "linked from outside the documents"


@dataclass
class Listing:
    roots: Sequence[Path]
    files: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each file's path, and a stamp that changes when it does, by its URL."""
    archives: list[Path] = field(default_factory=list)
    inaccessible: dict[str, str] = field(default_factory=dict)
    """What could not be looked into, and why."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many files and folders were left out as private, by the reason."""


def list_files(roots: Iterable[str]) -> Listing:
    """Every question starts with this, so it makes no `Path` for each file: that took most of its time."""
    listing = Listing(list(map(Path, roots)))
    for root in listing.roots:
        if root.is_dir():
            _add_folder(listing, str(root), root.as_uri().rstrip("/"), IgnoreRules.above(root), is_named=True)
        else:
            _add_file(listing, root, root.as_uri())
    return listing


def is_within(path: Path, roots: Iterable[Path]) -> bool:
    """Whether a path, with its links followed, is one of these, or below one and neither hidden nor ignored there."""
    path = Path(os.path.realpath(path))
    return any(path.is_relative_to(root) and not _is_private(path, root) for root in roots)


def _is_private(path: Path, root: Path) -> bool:
    rules, folder = IgnoreRules.above(root), root
    for name in path.relative_to(root).parts:
        rules, folder = rules.inside(str(folder), is_named=folder == root), folder / name
        if name.startswith(".") or rules.ignores(str(folder), is_folder=os.path.isdir(folder)):  # noqa: PTH112
            return True
    return False


def _add_folder(listing: Listing, folder: str, url: str, rules: IgnoreRules, *, is_named: bool = False) -> None:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        if any(entry.name == ".gitignore" for entry in entries):
            rules = rules.inside(folder, is_named=is_named)
    except OSError as error:
        listing.inaccessible[url] = f"the folder cannot be opened ({error.strerror})"
        return
    for entry in filter(_may_hold_documents, entries):
        inner_url = f"{url}/{quote_from_bytes(os.fsencode(entry.name))}"
        if rules.ignores(entry.path, is_folder=entry.is_dir(follow_symlinks=False)):
            listing.skipped[IGNORED] += not _is_named(entry, listing)
        elif entry.is_symlink() and not is_within(Path(entry), listing.roots):
            listing.skipped[LINKED] += 1
        elif entry.is_dir(follow_symlinks=False):
            _add_folder(listing, entry.path, inner_url, rules)
        else:
            _add_file(listing, entry, inner_url)
        if len(listing.files) > MAX_FILES:
            raise ConfigError(f"There are more than {MAX_FILES:,} documents. Name a smaller folder as --docs.")


def _may_hold_documents(entry: os.DirEntry[str]) -> bool:
    # "~$" starts the lock file that Office keeps beside an open document.
    if entry.name.startswith((".", "~$")) or entry.name in SKIPPED_FOLDERS:
        return False
    _, dot, suffix = entry.name.lower().removesuffix(".gz").rpartition(".")
    return dot + suffix in SUFFIXES or suffix in ("zim", "readme") or os.path.isdir(entry)  # noqa: PTH112


def _is_named(entry: os.DirEntry[str], listing: Listing) -> bool:
    return Path(entry) in listing.roots


def _add_file(listing: Listing, file: Path | os.DirEntry[str], url: str) -> None:
    try:
        status = file.stat()
    except OSError as error:
        listing.inaccessible[url] = f"it cannot be opened ({error.strerror})"
        return
    if url.lower().endswith(".zim"):
        listing.archives.append(Path(file))
    elif file.is_file():
        listing.files[url] = os.fspath(file), f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
