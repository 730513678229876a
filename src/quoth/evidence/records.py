"""A document's table as records that a program can calculate with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from quoth.evidence.document import Block, Document
from quoth.evidence.passage import Passage

Cell = str | int | float | None

_NUMBER = re.compile(
    r"(?P<before>[-−–+($€£¥ ]{0,4})(?P<digits>\.?\d[\d.,' \u00a0\u202f]{0,30}(?<=\d))(?P<scale>[万亿])?"
    r" ?[%$€£¥]?\)?(?:\*+|\[\w\])?"
)
_SCALES = {None: 1, "万": 10**4, "亿": 10**8}
_EMPTY = {"", "-", "–", "—", "n/a", "na", "null"}
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_YEARS = range(1800, 2100)
_OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True, slots=True)
class SpannedRow(Block):
    repeats: frozenset[int] = frozenset()
    """The places, from 0, that only repeat a cell which starts above or to the left."""


@dataclass(frozen=True)
class Table:
    rows: list[dict[str, Cell]]
    assumptions: list[str]
    """How numbers were read that could be read in two ways."""


def table_of(document: Document, passage: Passage) -> Table:
    """All of the table that `passage` shows part of. Raises ValueError if it shows none."""
    starts = {line[:100] for line in passage.text.splitlines()}
    content = (block for block in document.blocks if block.main or block.kind == "row")
    grouped = groupby(content, lambda block: block.header if block.kind == "row" else None)
    tables = [list(rows) for header, rows in grouped if header is not None and passage.text.startswith(header[:200])]
    shared = [len(starts & {row.text[:100] for row in rows}) for rows in tables]
    if not any(shared):
        raise ValueError("that passage is not part of a table")
    return _as_table(tables[shared.index(max(shared))])


def _as_table(blocks: Sequence[Block]) -> Table:
    rows = [_cells(block.text) for block in blocks]
    width = max(map(len, rows))
    names = _cells(blocks[0].header.rpartition("\n")[2])
    names = names if len(names) > 1 or width == 1 else []  # A header of one cell is a caption.
    columns: dict[str, list[str]] = {}
    for place in range(width):
        name = names[place] if place < len(names) else ""
        name = name if name and name not in columns else f"{name or 'column'} {place + 1}"
        columns[name] = [row[place] if place < len(row) else "" for row in rows]

    digits = {
        name: [number["digits"] for number in map(_NUMBER.fullmatch, cells) if number]
        for name, cells in columns.items()
    }
    certain = {name: _certain_decimal_mark(numbers) for name, numbers in digits.items()}
    typed, assumptions = [], []
    for place, (name, cells) in enumerate(columns.items()):
        mark = certain[name] or "."
        if not certain[name] and (unclear := next(filter(None, map(_AMBIGUOUS.fullmatch, digits[name])), None)):
            mark = _likely_decimal_mark(unclear[1], digits[name], comma_elsewhere="," in certain.values())
            assumptions.append(f"In the column {name}, {unclear[0]} was read as {_parse_cell(unclear[0], mark)}.")
        values = [_parse_cell(cell, mark) for cell in cells]
        typed.append(_without_span_repeats(values, blocks, place))
        if typed[-1] != values:
            assumptions.append(f"In the column {name}, a number that spans cells stands only in the first of them.")
    return Table([dict(zip(columns, row, strict=True)) for row in zip(*typed, strict=True)], assumptions)


def _without_span_repeats(column: list[Cell], blocks: Sequence[Block], place: int) -> list[Cell]:
    """Without the repeats of amounts, which a sum would count again. The first column and years only label rows."""
    if place == 0 or all(value in _YEARS for value in column if isinstance(value, int | float)):
        return column
    return [
        None if isinstance(block, SpannedRow) and place in block.repeats and not isinstance(value, str) else value
        for value, block in zip(column, blocks, strict=True)
    ]


def _cells(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)]


def _certain_decimal_mark(numbers: Sequence[str]) -> str | None:
    """The decimal mark, if some number in the column can be read in only one way."""
    for digits in numbers:
        marks: list[str] = re.findall("[.,]", digits)
        if len(set(marks)) == 2 or (len(marks) == 1 and not _AMBIGUOUS.fullmatch(digits)):
            return marks[-1]
        if len(marks) > 1 and re.fullmatch(r"\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}", digits):
            return _OTHER_MARK[marks[0]]
    return None


def _likely_decimal_mark(seen: str, numbers: Sequence[str], *, comma_elsewhere: bool) -> str:
    longest_whole = max((len(each) for each in numbers if each.isdecimal()), default=0)
    if longest_whole >= 3:  # Beside 950, 1.200 is a thousand and more. Beside 9500 it is not.
        return _OTHER_MARK[seen] if longest_whole == 3 or seen == "," else seen
    return "," if comma_elsewhere else "."


def _parse_cell(cell: str, decimal: str) -> Cell:
    if cell.lower() in _EMPTY:
        return None
    if not (number := _NUMBER.fullmatch(cell)):
        return cell
    whole, _, fraction = number["digits"].partition(decimal)
    # A code such as 007, or a date such as 01.02.2024, stays text.
    if not re.fullmatch(r"0?|[1-9]\d*|[1-9]\d{0,2}(?:\D\d{2,3})*\D\d{3}", whole) or not (fraction or "0").isdecimal():
        return cell
    factor, whole = (
        _SCALES[number["scale"]] * (-1 if re.search("[-−–(]", number["before"]) else 1),
        re.sub(r"\D", "", whole),
    )
    return factor * (float(f"{whole}.{fraction}") if fraction else int(whole))
