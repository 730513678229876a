"""A parsed page or file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list item, heading, piece of code or table row, word for word."""

    text: str
    kind: Literal["text", "heading", "term", "code", "row"] = "text"
    """A term is what the blocks after it define or describe, such as the name of a setting."""
    level: int = 0
    """A heading's depth, from 1."""
    header: str = ""
    """A row's caption and column names, which go with it into any passage."""
    page: int | None = None
    main: bool = True
    """False for boilerplate, which ranks lower but is still searched."""
    is_navigation: bool = False
    """It only points elsewhere, as a menu, a table of contents or an index does. It is read, never searched."""


class Link(NamedTuple):
    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    title: str
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    author: str | None = None
    published: str | None = None
    missing: str | None = None
    """What could not be read of a document that was read in part, such as its scanned pages."""

    @property
    def text(self) -> str:
        return join_blocks(self.blocks)

    @property
    def main_text(self) -> str:
        return join_blocks(block for block in self.blocks if block.main)


def join_blocks(blocks: Iterable[Block], separator: str = "\n\n") -> str:
    """Blocks as running text, each table's header standing once above its rows."""
    pieces: list[str] = []
    table = None
    for block in blocks:
        header = block.header if block.kind == "row" else None
        if header is not None and header == table:
            pieces += "\n", block.text
        else:
            pieces += separator, f"{header}\n{block.text}" if header else block.text
        table = header
    return "".join(pieces[1:])


def well_formed(text: str) -> str:
    """JSON can carry half of a character, where a service cut an emoji in two. Nothing else can store that."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
