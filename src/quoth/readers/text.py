"""Plain text: paragraphs, underlined headings, and lines that are kept apart or joined as their writer meant."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby, pairwise

from quoth.evidence.document import Block, Document

_RULE = re.compile(r"""([-=~^"'`#*+_])\1{2,}""")
_MAX_HEADING_LENGTH = 120
_ITEM = re.compile(r"\s*(?:[-*+•‣◦]|\(?(?:\d{1,3}|[a-z])[.)])\s")
_RECORD = re.compile(
    r"\s*(?:\[?\d[\d/.-]{4,}[ T]\d|\[?\d\d:\d\d|\w{3} +\d+ \d\d:|\[?[A-Z]{4,}[\]:]|[A-Za-z][\w-]*(?:: |=)|[>|$#])"
)
"""How a line of a log, a list of fields or a quoted mail starts."""
_COLUMN_GAP = re.compile(r"[^\s.?!:] {3,}\S|\S\t+\S")
_CODE = re.compile(r"[{};:]$|[=(\[]|^\s*(?:\$|>>>|#) ")
_WRAP_WIDTHS = range(40, 133)
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b\n]*+(?:\a|\x1b\\)|\([0B])")
"""A colour or a move of the cursor; a link or a window's title; a change of character set."""
_MAX_TITLE_LENGTH = 100
_END_OF_CLAUSE = re.compile(r"""[.!?…,:;。！？，：；]["'”’»」]?$""")
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")


def read(source: str, url: str) -> Document:
    source = readable(source)
    lines = (line.rstrip() for line in source.splitlines())
    styles: list[str] = []
    blocks = tuple(block for filled, run in groupby(lines, bool) if filled for block in _blocks(list(run), styles))
    return Document(url, _title(blocks, source) if blocks else "", blocks)


def readable(source: str) -> str:
    """A file's text without what was meant for a terminal."""
    return _TERMINAL_CODE.sub("", source)


def _title(blocks: tuple[Block, ...], source: str) -> str:
    """A heading at the top, or a short line that stands alone above the body and is no sentence."""
    first = blocks[0]
    if first.kind == "heading":
        return first.text
    if len(blocks) == 1 or first.kind == "code" or len(first.text) > _MAX_TITLE_LENGTH:
        return ""
    is_one_line = "\n" not in first.text and source.lstrip().startswith(first.text)
    return first.text if is_one_line and not (_END_OF_CLAUSE.search(first.text) or _ITEM.match(first.text)) else ""


def _blocks(lines: list[str], styles: list[str]) -> Iterator[Block]:
    """`styles` collects the ways in which headings are underlined: the earlier one appears, the higher it ranks."""
    overlined = bool(_RULE.fullmatch(lines[0]))
    top = lines[overlined : overlined + 2]
    if len(top) == 2 and _is_heading(*top):
        style = top[1][0] * (1 + overlined)
        if style not in styles:
            styles.append(style)
        yield Block(top[0].strip(), "heading", min(styles.index(style) + 1, 6))
        lines = lines[overlined + 2 :]
    if all(_RULE.fullmatch(line) for line in lines):
        return
    if _is_code(lines):
        yield Block(textwrap.dedent("\n".join(lines)), "code")
    else:
        yield Block(_unwrapped(lines))


def _is_heading(text: str, underline: str) -> bool:
    fits = len(text.strip()) <= min(_MAX_HEADING_LENGTH, 2 * len(underline))
    return fits and bool(_RULE.fullmatch(underline)) and not _RULE.fullmatch(text)


def _is_code(lines: list[str]) -> bool:
    indented = all(line.startswith(("  ", "\t")) for line in lines)
    return indented and not _ITEM.match(lines[0]) and 2 * sum(bool(_CODE.search(line)) for line in lines) > len(lines)


def _unwrapped(lines: list[str]) -> str:
    width = max(map(_width, lines))
    records = 2 * sum(bool(_RECORD.match(line) or _COLUMN_GAP.search(line)) for line in lines) > len(lines)
    if records or width not in _WRAP_WIDTHS:
        return textwrap.dedent("\n".join(lines))
    pieces = [lines[0].lstrip()]
    for line, following in pairwise(lines):
        pieces += _joint(line, following.lstrip(), width), following.lstrip()
    return "".join(pieces)


def _joint(line: str, following: str, width: int) -> str:
    """A line was wrapped if it is nearly full, or the next one's first word would not have fitted on it."""
    unspaced = _UNSPACED.match(line[-1]) and _UNSPACED.match(following)
    next_word = 2 if unspaced else len(following.split(maxsplit=1)[0])
    if _ITEM.match(following) or _width(line) + 1 + next_word < 0.85 * width:
        return "\n"
    if line[-1] in ".!?。！？" and _width(line) + 1 + next_word <= width:
        return "\n"
    return "" if unspaced or (line[-1] == "-" and line[-2:-1].isalpha()) else " "


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_UNSPACED.findall(line))
