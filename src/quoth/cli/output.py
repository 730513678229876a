"""Writing to the terminal. Whatever came from a page or a model goes through `harmless` first."""

import sys

import click

from quoth.characters import harmless as harmless
from quoth.characters import harmless_json


def at_terminal() -> bool:
    """Whether the user can be prompted."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def say(text: str = "") -> None:
    click.echo(harmless(text))


def say_json(text: str) -> None:
    click.echo(harmless_json(text))


def complain(text: str) -> None:
    print(f"quoth: {harmless(text)}", file=sys.stderr)
