"""The child process in which documents are parsed, so that a bad file can be stopped in the middle."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.background import run_child
from quoth.errors import Gone, Unreadable
from quoth.evidence.document import Document
from quoth.evidence.passage import SplitDocument

if TYPE_CHECKING:
    from quoth.readers.cited import CitedReport

MAX_MEMORY = 2 * 1024**3
MAX_FILE_BYTES = 500_000_000


@dataclass(frozen=True)
class ParseJob:
    content: Path | bytes
    url: str
    content_type: str = ""
    title: str = ""
    """Where the content has none of its own."""
    is_fragment: bool = False
    """Whether it is an article's HTML with no page around it."""


def main() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is set already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    _handle(
        (
            as_split_document,
            ParseJob(b"<html><p>The usual reader is loaded while the first search runs.", "about:blank"),
        )
    )
    run_child(_handle)


def as_document(job: ParseJob) -> Document:
    from quoth.readers.formats import read_document
    from quoth.readers.html import read_markup

    data = _load(job.content)
    document = (
        read_markup(data.decode(), job.url) if job.is_fragment else read_document(data, job.url, job.content_type)
    )
    return replace(document, title=job.title or document.title)


def as_split_document(job: ParseJob) -> SplitDocument:
    from quoth.evidence.splitting import split

    return split(as_document(job))


def as_cited_report(job: ParseJob) -> "CitedReport":
    from quoth.readers.cited import read_cited

    return read_cited(_load(job.content), job.url, job.content_type)


def _handle(order: tuple[Callable[[ParseJob], object], ParseJob]) -> object:
    parse, job = order
    try:
        return parse(job)
    except Unreadable as error:
        return error
    except MemoryError:
        return Unreadable(f"reading it takes more than {MAX_MEMORY // 1024**3} GB of memory")
    except Exception as error:  # noqa: BLE001 (a parser's own fault on one file must not end a run)
        return Unreadable(f"its reader failed ({type(error).__name__}: {error})")


def _load(content: Path | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    try:
        if content.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"too large: over the limit of {MAX_FILE_BYTES // 1_000_000} MB")
        return content.read_bytes()
    except OSError as error:
        fault = Gone if isinstance(error, FileNotFoundError) else Unreadable
        raise fault(f"it cannot be opened ({error.strerror})") from None
