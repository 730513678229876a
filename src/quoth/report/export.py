"""A result as a file: the same bytes in the terminal and over HTTP."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from quoth.errors import ConfigError, missing_extra

if TYPE_CHECKING:
    from quoth.runs.result import Result


@dataclass(frozen=True)
class Format:
    media_type: str
    writer: str
    """The module whose `write(result)` makes it, imported when first needed."""
    libraries: tuple[str, ...] = ()
    """What it needs of the `export` extra."""
    links_to_files: bool = False
    """Whether it is for the user's own tools, and keeps the addresses of their files. Others are for handing on."""


FORMATS = {
    "md": Format("text/markdown; charset=utf-8", "markdown", links_to_files=True),
    "html": Format("text/html; charset=utf-8", "html"),
    "pdf": Format("application/pdf", "pdf", ("typst",)),
    "docx": Format(
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document", "word", ("docx", "typst")
    ),
    "json": Format("application/json", "json", links_to_files=True),
    "bib": Format("application/x-bibtex; charset=utf-8", "bibtex"),
    "csv": Format("text/csv; charset=utf-8", "spreadsheet", links_to_files=True),
}


def export(result: "Result", format: str, docs: Sequence[str] = ()) -> bytes:
    """`docs` are the run's. Blocks for as long as typesetting takes, and may be called from any thread."""
    if not (chosen := FORMATS.get(format)):
        raise ConfigError(f"There is no export format {format!r}. Choose one of {', '.join(FORMATS)}.")
    if result.is_live:
        raise ConfigError(f"Run {result.run} is still {result.status}. Export it when it has ended, or stop it first.")
    with missing_extra("export", f"{format.upper()} export"):
        for library in chosen.libraries:
            import_module(library)
    if not chosen.links_to_files:
        from quoth.report.private_paths import with_relative_paths

        result = with_relative_paths(result, docs)
    content: bytes = import_module(f"quoth.report.{chosen.writer}").write(result)
    return content
