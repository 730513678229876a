"""Markdown in, a tree of blocks and statements out."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from quoth.answer.inline import Piece, as_statements, nested, pieces_of
from quoth.answer.nodes import Align, Node, cited_in, transformed, walk
from quoth.evidence.urls import URL

if TYPE_CHECKING:
    from markdown_it.token import Token

Blocks = tuple[Node, ...]


def parse(markdown: str, *, is_draft: bool = False) -> Blocks:
    """A draft may spell its citations in any usual way. What looks like a verdict mark in it is only text."""
    from quoth.answer.dialect import tokens  # Not before the first search, which should not wait for the library.

    return _Builder(iter(tokens(markdown, is_draft=is_draft)), is_draft).blocks()


def parse_line(markdown: str) -> tuple[Node, ...]:
    """A draft's running text, as the content of one statement."""
    from quoth.answer.dialect import inline_tokens

    return nested(_with_urls_as_code(pieces_of(inline_tokens(" ".join(markdown.split()), is_draft=True))))


def cited_ids(draft: str) -> tuple[int, ...]:
    return cited_in(parse(draft, is_draft=True))


class _Builder:
    def __init__(self, stream: Iterator["Token"], is_draft: bool) -> None:
        self._stream = stream
        self._is_draft = is_draft

    def blocks(self) -> Blocks:
        blocks: list[Node] = []
        for block in map(self._block, self._until_closed()):
            if blocks and (joined := _joined(blocks[-1], block)):
                blocks[-1] = joined
            elif block.children or block.kind in ("rule", "item"):
                blocks.append(block)
        return tuple(blocks)

    def _until_closed(self) -> Iterator["Token"]:
        return takewhile(lambda token: token.nesting >= 0, self._stream)

    def _block(self, token: "Token") -> Node:
        match token.type.removesuffix("_open"):
            case "paragraph":
                return Node(kind="paragraph", children=self._lines()[0])
            case "heading":
                return Node(kind="heading", level=int(token.tag[1]), children=self._lines(one_line=True)[0])
            case "bullet_list":
                return Node(kind="list", children=self.blocks())
            case "ordered_list":
                return Node(kind="list", start=int(token.attrs.get("start", 1)), children=self.blocks())
            case "list_item":
                return Node(kind="item", children=self.blocks())
            case "blockquote":
                return Node(kind="quote", children=self.blocks())
            case "table":
                rows = (self._row(token.meta["aligns"], not place) for place, _ in enumerate(self._until_closed()))
                return Node(kind="table", children=tuple(rows))
            case "hr":
                return Node(kind="rule")
            case _:
                code, language = token.content.removesuffix("\n"), re.fullmatch(r"[\w+#-]{1,20}", token.info.strip())
                content = (Node(kind="statement"),) if code.strip() else ()
                return Node(kind="code_block", text=code, language=language[0] if language else "", children=content)

    def _row(self, aligns: Sequence[Align | None], header: bool) -> Node:
        first, *others = self._lines(one_line=True)
        has_values = any(node.kind == "statement" for cell in others for node in cell)
        if has_values and not header and not any(node.kind in ("cite", "mark") for node in walk(first)):
            first = transformed(first, "statement", lambda label: label.children)
        cells = zip((first, *others), aligns, strict=True)
        return Node(
            kind="row",
            children=tuple(Node(kind="cell", header=header, align=align, children=cell) for cell, align in cells),
        )

    def _lines(self, *, one_line: bool = False) -> list[tuple[Node, ...]]:
        """The content of a paragraph or heading, or of each cell of a row."""
        lines = []
        for token in self._until_closed():
            pieces = pieces_of(token.children or ())
            if one_line:
                pieces = [Piece("text", " ", each.styles) if each.kind == "break" else each for each in pieces]
            lines.append(as_statements(_with_urls_as_code(pieces) if self._is_draft else pieces))
        return lines


def _joined(last: Node, block: Node) -> Node | None:
    """Two blocks that are one to a reader: two lists, or code and the citations under it."""
    if last.kind == block.kind == "list" and (last.start is None) == (block.start is None):
        return last.changed(children=(*last.children, *block.children))
    signs = [node for node in block.children if node.kind != "text" or node.text.strip()]
    if last.kind == "code_block" and block.kind == "paragraph" and all(each.kind in ("cite", "mark") for each in signs):
        return last.changed(children=(Node(kind="statement", children=(*last.children[0].children, *signs)),))
    return None


def _with_urls_as_code(pieces: Sequence[Piece]) -> list[Piece]:
    """So that no viewer makes a link of an address that the model wrote."""
    result: list[Piece] = []
    for piece in pieces:
        done = 0
        for url in URL.finditer(piece.text) if piece.kind == "text" else ():
            result += Piece("text", piece.text[done : url.start()], piece.styles), Piece("code", url[0], piece.styles)
            done = url.end()
        result.append(Piece(piece.kind, piece.text[done:], piece.styles))
    return [piece for piece in result if piece.text or piece.kind != "text"]
