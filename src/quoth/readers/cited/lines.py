"""A reader's blocks as the lines of a Markdown document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from quoth.evidence.document import Block
from quoth.evidence.markdown import escape
from quoth.readers.cited.tokens import ANY_TOKEN, BOLD, BULLET, NESTED, QUOTED, Tokens

_FLAGS = re.compile(f"[{BOLD}{BULLET}{NESTED}{QUOTED}]")
_BULLET = re.compile(r"[-*•·▪■●○◦‣] +")
_MARK = re.compile("\ufdd9([0-9]+)\ufdda")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    kind: Literal["text", "heading", "bold", "code", "columns", "row", "note"] = "text"
    prefix: str = ""
    """What Markdown puts before a heading, a list's item or a quotation."""
    page: int = 0
    main: bool = True


def mark(number: int) -> str:
    """Stands for `[number]` until all other brackets are escaped."""
    return f" \ufdd9{number}\ufdda"


def cells_of(row: str) -> list[str]:
    return re.split(r"(?<!\\)\|", row)


def lines_of(blocks: Iterable[Block]) -> Iterator[Line]:
    table = None
    for block in blocks:
        page, main = block.page or 0, block.main
        # Tables with no header differ only in their width.
        shape = (block.header, 0 if block.header else len(cells_of(block.text))) if block.kind == "row" else None
        if shape and shape != table:
            caption, _, names = _FLAGS.sub("", block.header).rpartition("\n")
            if not caption and " | " in block.text and " | " not in names:
                caption, names = names, ""
            yield from [Line(caption, "text", "", page, main)] * bool(caption)
            yield Line(names or " | " * (len(cells_of(block.text)) - 1), "columns", "", page, main)
        table = shape
        if block.kind not in ("text", "term"):
            prefix = "#" * min(block.level, 6) if block.kind == "heading" else ""
            yield Line(_FLAGS.sub("", block.text), block.kind, prefix, page, main)
            continue
        for flagged in re.split(f"\n(?={_BULLET.pattern})", block.text):
            text = _FLAGS.sub("", flagged).strip()
            bullet = _BULLET.match(text)
            prefix = "> " * (QUOTED in flagged) + "    " * flagged.count(NESTED)
            prefix += "- " * bool(bullet or BULLET in flagged)
            if text := text[bullet.end() :] if bullet else text:
                yield Line(text, "bold" if BOLD in flagged else "text", prefix, page, main)


def as_markdown(lines: Iterable[Line], tokens: Tokens) -> str:
    return "".join(("\n" if line.kind == "row" else "\n\n") + _line_markdown(line, tokens) for line in lines).strip(
        "\n"
    )


def _line_markdown(line: Line, tokens: Tokens) -> str:
    if line.kind == "code":
        fence = "`" * max(3, max(map(len, re.findall("`+", line.text)), default=0) + 1)
        return f"{fence}\n{ANY_TOKEN.sub('', line.text)}\n{fence}"
    if line.kind in ("columns", "row"):
        # Even in code, a bar would end the cell.
        cells = ["\\|".join(cells_of(_inline(cell.replace("\\|", "|"), tokens))) for cell in cells_of(line.text)]
        return f"| {' | '.join(cells)} |" + f"\n|{' --- |' * len(cells)}" * (line.kind == "columns")
    text = _inline(line.text, tokens)
    return line.prefix + {"heading": " {}", "bold": "**{}**"}.get(line.kind, "{}").format(text)


def _inline(text: str, tokens: Tokens) -> str:
    text = _MARK.sub(r"[\1]", escape(" ".join(text.split()))).replace("](", "] (")
    return ANY_TOKEN.sub(lambda token: _code_span(tokens.code.get(token[0], "")), text)


def _code_span(code: str) -> str:
    return escape(code) if "`" in code or not code else f"`{code}`"
