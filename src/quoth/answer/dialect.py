"""The Markdown that answers are written in. It has citations and marks, and no links, images or HTML."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from quoth.answer.marks import LOOSE_CITATION, VERDICT_MARK, ids_in
from quoth.characters import harmless

MAX_DEPTH = 12
MAX_COLUMNS = 24

_LONGEST_PENDING = 1000
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_OTHER_BLOCK = re.compile(r"(?:[-+*]|\d{1,9}[.)]|#{1,6})\s|>|```|~~~")
# An escaped bracket never gets as far as this, and one after an escaped backslash is a citation.
_CITATION = re.compile(r"\[([1-9]\d{0,8})\]")
_PLAIN = re.compile(r"[^\n\\`*_~&\[【［]+|\\(?=[【［])")
_UNSPACED_SCRIPT = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")
_ALIGNMENTS = {(True, False): "left", (True, True): "center", (False, True): "right"}


def tokens(markdown: str, *, is_draft: bool = False) -> list[Token]:
    return _PARSER.parse(_cleaned(markdown), {"is_draft": is_draft})


def inline_tokens(markdown: str, *, is_draft: bool = False) -> list[Token]:
    return _PARSER.parseInline(_cleaned(markdown), {"is_draft": is_draft})[0].children or []


def _cleaned(markdown: str) -> str:
    return harmless(markdown.replace("\r\n", "\n"))


def _citation_or_mark(state: StateInline, silent: bool) -> bool:
    if found := (LOOSE_CITATION if state.env["is_draft"] else _CITATION).match(state.src, state.pos):
        for passage in ids_in(found[1]):
            state.push("cite", "", 0).content = str(passage)
    elif not state.env["is_draft"] and (found := VERDICT_MARK.match(state.src, state.pos)):
        state.push("mark", "", 0).content = found[1] or found[2]
    else:
        return False
    state.pos = found.end()
    return True


def _text(state: StateInline, silent: bool) -> bool:
    """The library's own rule for plain text would run past a Chinese bracket."""
    if len(state.pending) > _LONGEST_PENDING and not state.pending.endswith(" "):
        state.pushPending()  # Each addition copies all of it.
    if not (found := _PLAIN.match(state.src, state.pos, state.posMax)):
        return False
    state.pending += "" if silent else found[0]
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**结论：**`, which Chinese never has."""
    start, earlier = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    if state.src.startswith("**", start) and _UNSPACED_SCRIPT.search(before + after):
        for delimiter in state.delimiters[earlier:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Further nesting stays text. The library would drop it, marks and all."""
    return state.level >= MAX_DEPTH and paragraph(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """As wide as its widest row. The library would drop surplus cells, or not see a table at all."""

    def line(number: int) -> str:
        is_inside = number < end and state.sCount[number] >= state.blkIndent
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]] if is_inside else ""

    if "|" not in line(start) or _OTHER_BLOCK.match(line(start)) or not _TABLE_RULE.match(line(start + 1)):
        return False
    if silent:
        return True
    rows, state.line = [_cells(line(start))], start + 2
    while "|" in line(state.line) and not _ends_table(line(state.line), line(start)):
        rows.append(_cells(line(state.line)))
        state.line += 1
    for row in rows[1:]:  # A citation after a row's last bar belongs to the row, and makes no column.
        if len(row) == len(rows[0]) + 1 and not LOOSE_CITATION.sub("", row[-1]).strip():
            row[-2:] = [f"{row[-2]} {row[-1]}"]
    width = max(map(len, rows))
    aligns = [_ALIGNMENTS.get((rule.startswith(":"), rule.endswith(":"))) for rule in _cells(line(start + 1))]
    state.push("table_open", "", 1).meta["aligns"] = (aligns + [None] * width)[:width]
    for row in rows:
        state.push("row_open", "", 1)
        for cell in row + [""] * (width - len(row)):
            state.push("inline", "", 0).content = cell
        state.push("row_close", "", -1)
    state.push("table_close", "", -1)
    return True


def _ends_table(line: str, head: str) -> bool:
    """In a table without outer bars, a row may well open with a dash or a number."""
    return head.startswith("|") and bool(_OTHER_BLOCK.match(line))


def _cells(row: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", row.strip()), maxsplit=MAX_COLUMNS - 1)
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
    # Indented text is checked as prose, so it is shown as prose.
    parser.disable(["link", "image", "autolink", "reference", "code"])
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    parser.block.ruler.before("table", "too_deep", _too_deep)
    parser.inline.ruler.at("text", _text)
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.push("citation_or_mark", _citation_or_mark)
    parser.enable("table").parse(
        "Rules are compiled on first use, which two threads must not do at once.", {"is_draft": False}
    )
    return parser


_PARSER = _new_parser()
