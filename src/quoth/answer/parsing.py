"""Markdown in, a tree of blocks and statements out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from quoth.answer.inline import Piece, as_statements, flattened, merged, nested, pieces_of
from quoth.answer.nodes import Align, Node, cited_in, transformed, walk, words_of
from quoth.answer.rendering import writable
from quoth.evidence.urls import URL

if TYPE_CHECKING:
    from markdown_it.token import Token

Blocks = tuple[Node, ...]

LONGEST_LABEL = 300
SKIPPED_ITEMS = 2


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
        self._counted = 0
        """The highest number that an item has had."""

    def blocks(self) -> Blocks:
        blocks: list[Node] = []
        for token in self._until_closed():
            for block in self._numbered() if token.type == "ordered_list_open" else [self._block(token)]:
                if block.children or block.kind == "rule":
                    blocks.append(block)
        return tuple(_with_code_citations(_with_lists_joined(blocks)))

    def _numbered(self) -> list[Node]:
        """Numbers that count no items are part of what is said, as in "1998. It was a leap year"."""
        counted = self._counted
        items = [(token, self._block(token)) for token in self._until_closed()]
        numbers = [int(token.info) for token, _ in items]
        filled = tuple(item for _, item in items if item.children)
        in_order = all(number <= due + SKIPPED_ITEMS for due, number in enumerate(numbers, numbers[0]))
        if numbers[0] <= counted + 1 and in_order and any(node.kind == "statement" for node in walk(filled)):
            self._counted = max(self._counted, numbers[0] + len(filled) - 1)
            return [Node(kind="list", start=numbers[0], children=filled)]
        return [block for token, item in items for block in _opened_with(token.info + token.markup, item.children)]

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
                code, language = token.content.removesuffix("\n"), re.match(r"[\w+#-]{1,20}(?!\S)", token.info.strip())
                content = (Node(kind="statement"),) if code.strip() else ()
                return Node(kind="code_block", text=code, language=language[0] if language else "", children=content)

    def _row(self, aligns: Sequence[Align | None], header: bool) -> Node:
        first, *others = self._lines(one_line=True)
        has_values = any(node.kind == "statement" for cell in others for node in cell)
        is_label = len(words_of(first)) <= LONGEST_LABEL and not any(n.kind in ("cite", "mark") for n in walk(first))
        if has_values and is_label and not header:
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
                pieces = merged(Piece("text", " ", each.styles) if each.kind == "break" else each for each in pieces)
            # Before and after, since an address may come together when emphasis goes.
            settled = _with_urls_as_code if self._is_draft else list
            lines.append(as_statements(settled(writable(settled(pieces)))))
        return lines


def _opened_with(number: str, blocks: Blocks) -> Blocks:
    has_text = bool(blocks) and blocks[0].kind == "paragraph"
    rest = [Piece("text", " "), *flattened(blocks[0].children)] if has_text else []
    return Node(kind="paragraph", children=as_statements(merged([Piece("text", number), *rest]))), *blocks[has_text:]


def _with_lists_joined(blocks: Sequence[Node]) -> Iterator[Node]:
    """Two in a row are one to a reader."""
    for (kind, _), run in groupby(blocks, lambda block: (block.kind, block.start is None)):
        first, *others = run
        if kind == "list" and others:
            yield first.changed(children=tuple(item for each in (first, *others) for item in each.children))
        else:
            yield from (first, *others)


def _with_code_citations(blocks: Iterable[Node]) -> list[Node]:
    """The citations and the mark under a block of code are its own."""
    groups: list[tuple[Node, list[Node]]] = []
    for block in blocks:
        signs = [node for node in block.children if node.kind != "break" and (node.kind != "text" or node.text.strip())]
        if groups and groups[-1][0].kind == "code_block" and signs and all(n.kind in ("cite", "mark") for n in signs):
            groups[-1][1].extend(signs)
        else:
            groups.append((block, []))
    return [
        block.changed(children=(Node(kind="statement", children=tuple(signs)),)) if signs else block
        for block, signs in groups
    ]


def _with_urls_as_code(pieces: Sequence[Piece]) -> list[Piece]:
    """So that no viewer makes a link of an address that the model wrote."""
    result: list[Piece] = []
    for piece in pieces:
        done = 0
        for url in URL.finditer(piece.text) if piece.kind == "text" else ():
            result += Piece("text", piece.text[done : url.start()], piece.styles), Piece("code", url[0], piece.styles)
            done = url.end()
        result.append(Piece(piece.kind, piece.text[done:], piece.styles))
    return merged(result)
