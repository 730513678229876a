"""Where libraries' indexes are on the disk, and deleting them."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from quoth.digests import digest

# Part of the file's name. Raise it when readers, splitting or terms change, and every library is read afresh.
VERSION = 3
MAX_INDEX_BYTES = 10_000_000_000


def index_path(cache: Path, roots: Iterable[str], served_from: Iterable[str] = ()) -> Path:
    """A part of a server's documents may hold fewer files than the same folder when it is named."""
    key = [*sorted(roots), *(f"in {folder}" for folder in sorted(served_from))]
    return cache / "libraries" / f"{digest(key)}-{VERSION}.sqlite"


def keep_index(path: Path) -> None:
    """Mark an index that the user built with `quoth index`, so that deleting a run leaves it."""
    _keep_marker(path).touch()


def delete_index(path: Path) -> None:
    """Delete an index and its earlier versions, unless `keep_index` has marked it."""
    if not _keep_marker(path).exists():
        for file in path.parent.glob(f"{_stem(path)}-*"):
            file.unlink(missing_ok=True)


def prune_indexes(keep: Path, max_bytes: int = MAX_INDEX_BYTES) -> None:
    """Delete the least recently used indexes over the size limit, except open ones, which have a -wal file."""
    with contextlib.suppress(FileNotFoundError):  # Another process is pruning too.
        for path in sorted(keep.parent.glob("*.sqlite"), key=lambda path: -Path(f"{path}.used").stat().st_mtime):
            max_bytes -= path.stat().st_size
            is_replaced = _stem(path) == _stem(keep)
            if (max_bytes < 0 or is_replaced) and path != keep and not Path(f"{path}-wal").exists():
                path.unlink()


def _keep_marker(path: Path) -> Path:
    return path.with_name(f"{_stem(path)}.keep")


def _stem(path: Path) -> str:
    return path.name.partition("-")[0]
