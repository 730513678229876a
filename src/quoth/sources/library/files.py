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
    served_from: Sequence[Path] = ()
    files: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each file's path, and a stamp that changes when it does, by its URL."""
    archives: list[Path] = field(default_factory=list)
    inaccessible: dict[str, str] = field(default_factory=dict)
    """What could not be looked into, and why."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many files and folders were left out as private, by the reason."""


def list_files(roots: Iterable[str], served_from: Iterable[str] = ()) -> Listing:
    """With `served_from`, the roots are parts of those folders, and hold only what those would.

    Every question starts with this, so it makes no `Path` for each file: that took most of its time.
    """
    listing = Listing(list(map(Path, roots)), list(map(Path, served_from)))
    for root in listing.roots:
        try:
            rules = _rules_in(root, listing.served_from or [root], are_named=True)
        except OSError as error:
            listing.inaccessible[root.as_uri()] = f"an ignore file cannot be opened ({error.strerror})"
            continue
        if not rules:
            listing.skipped[IGNORED] += 1
        elif root.is_dir():
            _add_folder(listing, str(root), root.as_uri().rstrip("/"), rules, is_root=True)
        else:
            _add_file(listing, root, root.as_uri())
    return listing


def is_within(path: Path, roots: Iterable[Path], *, are_named: bool = True) -> bool:
    """Whether a path, with its links followed, is one of these, or below one and neither hidden nor ignored there.

    A root that git ignores as a whole counts only if the user named it.
    """
    return _rules_in(Path(os.path.realpath(path)), roots, are_named=are_named) is not None


def _rules_in(path: Path, roots: Iterable[Path], *, are_named: bool) -> IgnoreRules | None:
    """As seen from the nearest root that has the path and does not keep it private. None if there is no such root."""
    for root in sorted(filter(path.is_relative_to, roots), reverse=True):
        if are_named and path == root and not os.path.isdir(root):  # noqa: PTH112
            return IgnoreRules()
        rules, folder = IgnoreRules.at(root, is_named=are_named), root
        for name in path.relative_to(root).parts:
            folder /= name
            if not rules or name.startswith(".") or rules.ignores(str(folder), is_folder=os.path.isdir(folder)):  # noqa: PTH112
                rules = None
                break
            rules = rules.inside(str(folder))
        if rules:
            return rules
    return None


def _add_folder(listing: Listing, folder: str, url: str, rules: IgnoreRules, *, is_root: bool = False) -> None:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        if not is_root and any(entry.name in (".gitignore", ".git") for entry in entries):
            rules = rules.inside(folder)
    except OSError as error:
        listing.inaccessible[url] = f"the folder cannot be opened ({error.strerror})"
        return
    for entry in filter(_may_hold_documents, entries):
        inner_url = f"{url}/{quote_from_bytes(os.fsencode(entry.name))}"
        if rules.ignores(entry.path, is_folder=entry.is_dir(follow_symlinks=False)):
            listing.skipped[IGNORED] += not _is_named(entry, listing)
        elif entry.is_symlink() and not _may_follow(Path(entry), listing):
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


def _may_follow(link: Path, listing: Listing) -> bool:
    return all(is_within(link, roots) for roots in (listing.roots, listing.served_from) if roots)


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
