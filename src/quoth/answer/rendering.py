"""A tree as Markdown, which parses to the same tree."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import cast

from quoth.answer.inline import Piece, flattened, pieces_of
from quoth.answer.marks import verdict_mark
from quoth.answer.nodes import Node
from quoth.evidence.markdown import escape
from quoth.runs.result import Verdict

_DELIMITERS = {"strong": "**", "em": "*", "strike": "~~"}
_RULES = {None: "---", "left": ":--", "center": ":-:", "right": "--:"}
_LINE_OPENING = re.compile(r"^(\d+(?=[.)](?:\s|$))|\[[^\]]*\](?=:)|(?=[-+#=:]))")


def render(blocks: Iterable[Node], cite: str = "[{}]") -> str:
    """`cite` is the form of a citation."""
    return "\n\n".join(_block(block, cite) for block in blocks)


def render_line(nodes: Iterable[Node], cite: str = "[{}]") -> str:
    pieces = flattened(nodes)
    text = "".join(_styled(pieces, cite))
    if any(piece.styles for piece in pieces) and not _reads_back(pieces):
        # Markdown cannot say every emphasis, such as one that opens inside a word and before a quotation mark.
        text = "".join(_styled([replace(piece, styles=()) for piece in pieces], cite))
    # A bracket right after a mark would make it a link, and a caret before it a note of another kind.
    return re.sub(r"(`+).*?\1|((?<=\])\(|\^(?=\[))|\\.", lambda found: f"\\{found[2]}" if found[2] else found[0], text)


def paragraph(text: str) -> str:
    """Escaped text, with its line breaks kept and no line that opens like a list, a heading or a definition."""
    return "  \n".join(_LINE_OPENING.sub(r"\1\\", line.strip()) for line in text.split("\n") if line.strip())


def title(text: str) -> str:
    return re.sub(r"(?<!\\)#$", r"\\#", text.replace("\n", " ").strip())


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _block(node: Node, cite: str) -> str:
    match node.kind:
        case "heading":
            return f"{'#' * node.level} {title(render_line(node.children, cite))}"
        case "list":
            return "\n".join(
                _item("- " if node.start is None else f"{number}. ", item.children, cite)
                for number, item in enumerate(node.children, node.start or 0)
            )
        case "quote":
            return quoted(render(node.children, cite))
        case "code_block":
            fence = _ticks(node.text, 3)
            return f"{fence}{node.language}\n{node.text}\n{fence}\n{render_line(node.children, cite).strip()}".rstrip()
        case "rule":
            return "***"
        case "table":
            head, *rows = ([_cell(cell, cite) for cell in row.children] for row in node.children)
            rule = f"|{'|'.join(_RULES[cell.align] for cell in node.children[0].children)}|"
            first, *others = (f"| {' | '.join(cells)} |" for cells in (head, *rows))
            return "\n".join([first, rule, *others])
        case _:
            return paragraph(render_line(node.children, cite))


def _item(marker: str, blocks: Sequence[Node], cite: str) -> str:
    is_tight = [(each.kind, each.start or 1) for each in blocks] == [("paragraph", 1), ("list", 1)]
    is_tight = is_tight and bool(blocks[1].children[0].children) and blocks[1].start != 0
    text = ("\n" if is_tight else "\n\n").join(_block(block, cite) for block in blocks)
    return (marker + textwrap.indent(text, " " * len(marker), lambda line: line != "\n").lstrip(" ")).rstrip(" ")


def _cell(cell: Node, cite: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", render_line(cell.children, cite)).strip()


def _styled(pieces: Sequence[Piece], cite: str, depth: int = 0) -> Iterator[str]:
    for style, group in groupby(pieces, lambda piece: piece.styles[depth : depth + 1]):
        if style:
            text, delimiter = "".join(_styled(list(group), cite, depth + 1)), _DELIMITERS[style[0]]
            yield text.replace(core, f"{delimiter}{core}{delimiter}", 1) if (core := text.strip()) else text
        else:
            for kind, run in groupby(group, lambda piece: piece.kind):
                yield from _leaves(kind, [piece.text for piece in run], cite)


def _leaves(kind: str, texts: Sequence[str], cite: str) -> Iterator[str]:
    if kind == "text":
        yield escape("".join(texts))
    elif kind == "code":
        code = "".join(texts)
        ticks, gap = _ticks(code, 1), " " * ("`" in code or (code != code.strip() != ""))
        yield f"{ticks}{gap}{code}{gap}{ticks}"
    else:
        for text in texts:
            yield cite.format(text) if kind == "cite" else verdict_mark(cast(Verdict, text)) if text else "\n"


def _reads_back(pieces: Sequence[Piece]) -> bool:
    from quoth.answer.dialect import inline_tokens

    def characters(pieces: Iterable[Piece]) -> str:
        return "".join("".join(piece.text.split()) for piece in pieces)

    return characters(pieces_of(inline_tokens("".join(_styled(pieces, "[{}]"))))) == characters(pieces)


def _ticks(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", code))])
