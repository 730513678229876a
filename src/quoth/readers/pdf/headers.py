"""Which rows of a table are its header, and which columns each header cell covers."""

import re

from quoth.readers.grids import MAX_HEADER_ROWS, SPANNED, is_figure, is_header
from quoth.readers.pdf.cells import Cells, Row, column_range, figures, has_rule_between
from quoth.readers.pdf.layout import Box, Rules, bounds

_MAX_HEADER_LINES = 6
_AMOUNT = re.compile(r"^\D*\d+(?:[.,]\d+|(?:,\d{3})+)\D*$")


def header_of(cells: Cells, rules: Rules, *, is_grid: bool) -> list[list[str]]:
    depth = _ruled_header_rows(cells.rows, rules) or _header_rows(cells.texts)
    header = [list(texts) for texts in cells.texts[:depth]]
    for row, texts in zip(cells.rows, header, strict=False):
        if texts is header[-1] or not _spread_over_groups(texts, header[-1]):
            _spread_by_rules(row, texts, cells.columns, rules, is_grid)
    return header


def _ruled_header_rows(rows: list[Row], rules: Rules) -> int:
    """The rows above the first rule that runs under the first column, if they are several and unlike data."""
    for index, row in enumerate(rows[1 : _MAX_HEADER_LINES + 1], 1):
        if 0 in row and has_rule_between(rows[index - 1], {0: row[0]}, rules):
            is_data = any(0 in above and figures(above) for above in rows[: max(index - 1, 1)])
            is_data = is_data or _has_amounts(rows[index - 1])
            has_data_below = any(map(figures, rows[index : index + 3]))
            return index if 1 < index <= len(rows) / 2 and has_data_below and not is_data and 0 not in rows[0] else 0
    return 0


def _has_amounts(row: Row) -> bool:
    """A header's last row may number its columns, but not with decimals or thousands."""
    return (
        0 in row
        and figures(row) == row.keys() - {0}
        and any(_AMOUNT.search(row[column][-1].text) for column in figures(row))
    )


def _header_rows(texts: list[list[str]]) -> int:
    if not is_header(texts[0], texts[1]):
        return 0
    depth = 1
    while depth < min(MAX_HEADER_ROWS, len(texts) - 1):
        above, row = texts[depth - 1], texts[depth]
        # A further header row names columns that the one above left open.
        names_more = any(cell and not name for name, cell in zip(above[1:], row[1:], strict=True))
        if any(map(is_figure, row[1:])) or not any(row[1:]) or not (names_more or not row[0]):
            break
        depth += 1
    return depth


def _spread_over_groups(cells: list[str], names: list[str]) -> bool:
    """Where the names below repeat (N, %, N, %) and each group has one cell above it, that cell covers the group."""
    opening = next((name for name in names if name and names.count(name) > 1), None)
    starts = [index for index, name in enumerate(names) if name == opening]
    groups = [slice(start, start + starts[1] - starts[0]) for start in starts]
    if not groups or any(sum(map(bool, cells[group])) != 1 for group in groups):
        return False
    for group in groups:
        cells[group] = ["".join(cells[group])] + [SPANNED] * (len(cells[group]) - 1)
    return True


def _spread_by_rules(row: Row, cells: list[str], columns: list[Box], rules: Rules, is_grid: bool) -> None:
    """Spreads each cell over the empty ones that it heads, as the rules beside or under it show."""
    for index, spans in row.items():
        box = Box(*bounds(spans))
        if is_grid:
            box = _between_vertical_rules(box, rules, columns[-1].right)
        elif under := rules.horizontal_between(box.y, box.bottom + spans[0].size, box.x):
            box = under[0] if under[0].left > columns[0].right else box
        first, last = column_range(box, columns)
        # A cell that stands over a gap heads both sides. None spreads into the column of labels.
        first, last = (last, first) if first > last > 0 else (max(first, min(index, 1)), last)
        if first <= index <= last < len(cells) and sum(map(bool, cells[first : last + 1])) == 1:
            cells[first : last + 1] = [cells[index]] + [SPANNED] * (last - first)


def _between_vertical_rules(box: Box, rules: Rules, table_right: float) -> Box:
    left = max((rule.x for rule in rules.vertical_between(0, box.x, box.y)), default=box.left)
    right = min((rule.x for rule in rules.vertical_between(box.x, table_right, box.y)), default=table_right)
    return Box(left + 1, box.top, right - 1, box.bottom)
