"""Anybody's report, with the sources that each of its sentences cites."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from quoth.errors import Unreadable
from quoth.readers.cited.bibliography import Reference, split_bibliography
from quoth.readers.cited.lines import as_markdown
from quoth.readers.cited.marks import CitationMarker
from quoth.readers.cited.tokens import Tokens, visible
from quoth.readers.decoding import Content
from quoth.readers.kinds import BINARY_KINDS, kind_of

__all__ = ["CitedReport", "Reference", "read_cited"]


@dataclass(frozen=True)
class CitedReport:
    title: str
    markdown: str
    """The body alone. Each citation is a mark `[n]`, and any other bracket is escaped."""
    sources: dict[int, Reference]
    """What the marks cite. Entries that no sentence cites are left out."""


def read_cited(data: bytes, url: str, content_type: str = "") -> CitedReport:
    name = PurePosixPath(unquote(urlsplit(url).path))
    content = Content(data, content_type)
    kind = kind_of(content, name.suffix.lower())
    if kind in ("pptx", "spreadsheet", "epub"):
        raise Unreadable("only a report in Markdown, plain text, HTML, PDF or DOCX can be checked: save it as one")
    # Prose that is full of commas or opens with a bracket may pass for a table or for JSON.
    reader = import_module(f"{__name__}.{kind if kind in ('html', 'pdf', 'docx') else 'markdown'}")
    tokens = Tokens(url)
    if kind == "html":
        title, lines = reader.read(data, tokens, content_type)
    else:
        title, lines = reader.read(data if kind in BINARY_KINDS else content.text, tokens)
    body, bibliography = split_bibliography(lines, tokens)
    marker = CitationMarker(tokens, bibliography)
    if not (markdown := as_markdown(marker.marked(body), tokens)):
        raise Unreadable("the report holds no text to check")
    return CitedReport(visible(title) or name.name or url, markdown, marker.sources)
