"""The command that writes a run to a file."""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import click

from quoth.cli import options
from quoth.cli.output import say, say_json
from quoth.cli.runs import history_of, open_journal
from quoth.errors import ConfigError, StorageError
from quoth.report import export as exports

_OTHER_SUFFIXES = {"markdown": "md", "htm": "html", "bibtex": "bib"}


@click.command(short_help="Write a run as Markdown, HTML, PDF, DOCX, JSON, BibTeX or CSV.")
@click.argument("run")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path),
    help="The file to write, or - for standard output.",
)
@click.option(
    "--format", type=click.Choice(list(exports.FORMATS), case_sensitive=False), help="Default: by the file's suffix."
)
@options.as_json
def export(run: str, output: Path, format: str | None, as_json: bool) -> None:
    """Export RUN: an id, the start of one, or `last`."""
    to_stdout = str(output) == "-"
    if to_stdout and as_json:
        raise ConfigError("--json and -o - would both write to standard output. Name a file, or use --format json.")
    format = format or ("md" if to_stdout else _format_of(output))
    stdout = sys.stdout.buffer
    if to_stdout and format in ("pdf", "docx") and stdout.isatty():
        raise ConfigError(f"A terminal cannot show {format.upper()}. Name a file with -o, or redirect the output.")
    with open_journal() as journal:
        runs = history_of(journal)
        run = runs.find(run).run
        result, docs = runs.result(run), runs.request(run).docs
    content = exports.export(result, format, docs)
    if to_stdout:
        stdout.write(content)
        return
    _save(output, content)
    if as_json:
        say_json(json.dumps({"run": result.run, "file": str(output.absolute()), "format": format}))
    else:
        say(f"Wrote {output}.")


def _format_of(file: Path) -> str:
    suffix = file.suffix.lower().removeprefix(".")
    if (format := _OTHER_SUFFIXES.get(suffix, suffix)) not in exports.FORMATS:
        raise ConfigError(
            f"The name {file.name} does not say which format is meant. End it in one of "
            f"{', '.join(f'.{each}' for each in exports.FORMATS)}, or give --format."
        )
    return format


def _save(file: Path, content: bytes) -> None:
    try:
        if file.exists() and not file.is_file():
            file.write_bytes(content)  # A pipe or a device must not be replaced.
        else:
            _replace(file.resolve(), content)
    except OSError as error:
        raise StorageError(
            f"Cannot write {file} ({error.strerror}). Close it if it is open, and check that its folder exists, "
            "the disk space and the permissions."
        ) from None


def _replace(file: Path, content: bytes) -> None:
    """Whole or not at all: a full disk or Ctrl-C leaves what was there."""
    with tempfile.TemporaryDirectory(prefix=".quoth-", dir=file.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(content)
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(file, draft)
        draft.replace(file)


COMMANDS = (export,)
