"""A bare grid of cells as tables. Nothing marks its titles and header rows, so they are inferred from their shape."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise, zip_longest

from quoth.evidence.document import Block
from quoth.readers.tables import Repeat, table_blocks

Row = Sequence[str]

SPANNED = "\x1f"
"""Fills a cell that is merged with its left neighbour. It is white space, and so reads as empty."""

_FIGURE = re.compile(r"[-−–+±<>≤≥~($€£¥\s]*+\.?\d[-–\d.,:/'’\s]*+(?:[eE][-+]?\d+)?[%‰)*†€$£\s]*")
_YEAR = re.compile(r"(?:19\d\d|20[0-5]\d)(?:\s?[-–/]\s?(?:\d\d){1,2})?\*?")
_CAPTION = re.compile(
    r"(?i:tab(?:le|leau|el+[ae]?|la|\.)|cuadro|exhibit|таблица|表|표)\s*(?:[A-Z]{0,4}[-.]?\d|[A-Z]+\b)"
)
_MAX_CAPTION = 400
MAX_HEADER_ROWS = 3
_MAX_TITLE_ROWS = 20
_SAMPLE_ROWS = 200


def is_figure(cell: str) -> bool:
    """A number, amount or date. A year does not count, as it names a column as often as it fills one."""
    cell = cell.strip()
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def is_caption(text: str) -> bool:
    return len(text) <= _MAX_CAPTION and bool(_CAPTION.match(text))


def repeated(above: Row, column: int) -> str:
    """The text of a cell that is merged with the one above."""
    return Repeat(above[column]) if column < len(above) else ""


def column_names(header_rows: Sequence[Row]) -> list[str]:
    """Stacked header rows as one, with a cell that spans columns included in the name of each."""
    spread = [accumulate(row, _fill_spanned) for row in header_rows]
    return [" ".join(dict.fromkeys(column)).strip() for column in zip_longest(*spread, fillvalue="")]


def _fill_spanned(left: str, cell: str) -> str:
    return left if cell == SPANNED else cell


def is_header(row: Row, below: Row) -> bool:
    """Whether a table's first row names its columns. It does, unless it holds figures just like the next."""
    pairs = [(is_figure(name), is_figure(cell)) for name, cell in zip(row, below, strict=False) if cell.strip()]
    return (True, True) not in pairs or (False, True) in pairs or _is_series(row)


def _is_series(row: Row) -> bool:
    """Columns named by dates or by evenly rising numbers, such as months 1 to 12."""
    names = [cell.strip() for cell in row[1:]]
    if len(names) < 3 or is_figure(row[0]):
        return False
    if all(name.isdecimal() and len(name) < 5 for name in names):
        steps = {int(right) - int(left) for left, right in pairwise(names)}
        return len(steps) == 1 and steps.pop() > 0
    return all(re.fullmatch(r"\d{4}-\d\d(?:-\d\d)?|\d\d?[./]\d\d?[./]\d{2,4}", name) for name in names)


def grid_blocks(rows: Iterable[Row], *, caption: str = "") -> list[Block]:
    blocks = []
    for table in _tables(rows):
        start = _title_rows(table)
        titles = filter(None, (caption, *map(" ".join, table[:start])))
        body = _without_empty_columns(table[start:])
        header = _header(body)
        blocks += table_blocks(column_names(header), body[len(header) :], caption=" — ".join(titles))
    return blocks


def _header(rows: list[Row]) -> list[Row]:
    if len(rows) < 2 or not is_header(rows[0], rows[1]):
        return []
    header = [rows[0]]
    for row, below in pairwise(rows[1 : MAX_HEADER_ROWS + 1]):
        if any(map(is_figure, row)):
            break
        is_above_figures = any(name.strip() and is_figure(cell) for name, cell in zip(row, below, strict=False))
        if SPANNED not in header[-1]:
            if is_above_figures and _groups_columns(header[-1]):
                header[-1] = [cell if cell.strip() else SPANNED for cell in header[-1]]
            elif row[0].strip() or not is_above_figures:
                break
        header.append(row)
    return header


def _groups_columns(row: Row) -> bool:
    """Whether a row has several cells and room between them, as names over groups of columns do."""
    filled = [index for index, cell in enumerate(row) if cell.strip()]
    return len(filled) > 1 and (SPANNED in row or filled[-1] - filled[0] >= len(filled))


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _tables(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Empty rows alone do not separate tables: what follows them must have a header of its own."""
    table: list[Row] = []
    titles: list[Row] = []
    has_figures = False
    for filled, group in groupby(rows, lambda row: bool("".join(row).strip())):
        if not filled:
            continue
        section = list(group)
        if len(section) == 1 and _filled(section[0]) == 1:
            titles += section
            continue
        if has_figures and _starts_with_header(section) and len(table) - _title_rows(table) > 1:
            yield table
            table = []
        table += titles + section
        titles = []
        has_figures = any(map(is_figure, section[-1]))
    if table or titles:
        yield table + titles


def _starts_with_header(section: list[Row]) -> bool:
    match section[_title_rows(section) :][:2]:
        case [first, second]:
            labels_figures = any(name.strip() and is_figure(cell) for name, cell in zip(first, second, strict=False))
            names = {name for name in first if name.strip()}
            return labels_figures and len(names) == _filled(first) and not any(map(_is_value, names))
    return False


def _is_value(cell: str) -> bool:
    return is_figure(cell) or cell.strip().lower() in ("n/a", "na", "nan", "null", "none", "-", "–", "—", "..", "?")


def _title_rows(table: list[Row]) -> int:
    """How many rows stand above the header: those that fill at most half of the usual width."""
    widths = sorted(map(_filled, table[:_SAMPLE_ROWS]))
    usual = widths[len(widths) * 3 // 4]
    for index, (row, below) in enumerate(pairwise([*table[:_MAX_TITLE_ROWS], ()])):
        lacks_only_the_corner = _filled(row) == usual - 1 and not row[0].strip() and bool(table[-1][0].strip())
        heads_groups = _groups_columns(row) and _filled(below) > usual / 2 and not any(map(is_figure, (*row, *below)))
        if _filled(row) > usual / 2 or lacks_only_the_corner or heads_groups:
            return index
    return 0


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    width = max(map(len, rows))
    used: set[int] = set()
    for row in rows:
        used.update(index for index, cell in enumerate(row) if cell.strip())
        if len(used) == width:
            return rows
    return [[cell for index, cell in enumerate(row) if index in used] for row in rows]
