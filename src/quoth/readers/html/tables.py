"""Tell tables of data from tables that only lay a page out, and read the first kind as rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from resiliparse.parse.html import ElementNode

from quoth.evidence.document import Block
from quoth.readers.html.dom import attribute, children, enclose, prepend, select, words
from quoth.readers.html.rendering import remove_non_text
from quoth.readers.tables import Repeat, table_blocks

_MAX_HEADER_ROWS = 4
_MAX_GROWTH = 5
"""How many times longer a table may become when spanning cells are repeated."""
_LONGEST_CELL_WITHOUT_HEADERS = 600
_NUMBER = re.compile(r"\W{0,3}\d[\d\s.,]*+\D{0,4}")


@dataclass(slots=True, eq=False)
class _Cell:
    """Never changed, but a frozen one takes four times as long to make."""

    text: str
    is_header: bool = False
    element: ElementNode | None = None


_Row = list[_Cell]
_EMPTY = _Cell("")


def data_rows(table: ElementNode) -> list[Block]:
    """Nothing for a layout table."""
    if attribute(table, "role") in ("presentation", "none") or table.query_selector("pre, h1"):
        return []
    parts = children(table)
    caption = next((part for part in parts if part.tag == "caption"), None)
    rows = [(part.tag == "thead", _cells(row)) for part in parts if part is not caption for row in children(part)]
    rows = [(in_head, cells) for in_head, cells in rows if cells]
    has_headers = any(in_head or cell.tag == "th" for in_head, cells in rows for cell in cells)
    if not rows or not (has_headers or caption or _is_grid_of_values(table, [cells for _, cells in rows])):
        return []
    _keep_words_apart(table)
    bold_top = not has_headers and all(map(_is_bold, rows[0][1]))
    grid = [[_cell(cell, in_head or (bold_top and not n)) for cell in cells] for n, (in_head, cells) in enumerate(rows)]
    if table.query_selector("[colspan], [rowspan]"):
        grid = _expand_spans(grid)
    return _blocks([row for row in grid if any(cell.text for cell in row)], words(caption) if caption else "")


def _cells(row: ElementNode) -> list[ElementNode]:
    return [child for child in children(row) if child.tag in ("td", "th")]


def _is_grid_of_values(table: ElementNode, rows: list[list[ElementNode]]) -> bool:
    return (
        sum(len(cells) > 1 for cells in rows) > 1
        and not table.query_selector("table, h2, h3, form")
        and all(len(words(cell)) <= _LONGEST_CELL_WITHOUT_HEADERS for cells in rows for cell in cells)
    )


def _keep_words_apart(table: ElementNode) -> None:
    remove_non_text(table)
    for piece in select(table, "br, hr, p, div, ul, ol, dt, dd, h2, h3, h4, h5, h6"):
        enclose(piece, " ", " ")
    for item in select(table, "li + li"):
        prepend(item, "; ")
    for inner in select(table, "table"):
        for cell in (cell for part in children(inner) for row in children(part) for cell in children(row)):
            enclose(cell, " ", " ")


def _is_bold(cell: ElementNode) -> bool:
    bold = cell.query_selector("b, strong")
    return words(cell) == (words(bold) if bold else "")


def _cell(element: ElementNode, in_head: bool) -> _Cell:
    text = words(element).replace(" ;", ";").replace(" ,", ",")
    return _Cell(text, in_head or element.tag == "th", element)


def _span(cell: _Cell, name: str) -> int:
    value = attribute(cell.element, name).strip()[:5] if cell.element else ""
    return max(1, int(value)) if value.isdecimal() else 1


def _expand_spans(rows: list[_Row]) -> list[_Row]:
    """The rows with each cell repeated over its span, or unchanged if the table would grow too large."""
    widest = max(map(len, rows))
    room = _MAX_GROWTH * sum(map(_length, rows)) + 200
    grid = []
    above: _Row = []
    ends: dict[_Cell, int] = {}
    for number, cells in enumerate(rows):
        places = {column: cell for column, cell in enumerate(above) if ends.get(cell, 0) > number}
        column = 0
        for cell in cells:
            while column in places:
                column += 1
            if (columns := min(_span(cell, "colspan"), widest)) + len(places) > room:
                return rows
            places |= dict.fromkeys(range(column, column + columns), cell)
            ends[cell] = number + _span(cell, "rowspan")
        above = [places.get(column, _EMPTY) for column in range(max(places) + 1)]
        if (room := room - _length(above)) < 0:
            return rows
        grid.append(above)
    return grid


def _length(row: _Row) -> int:
    return sum(len(cell.text) + 3 for cell in row)


def _blocks(grid: list[_Row], caption: str) -> list[Block]:
    if len(grid) > 1 and _is_full_width(grid[0]) and grid[0][0].is_header:
        caption = f"{caption} {grid.pop(0)[0].text}"
    if _has_unmarked_header(grid):
        grid[0] = [replace(cell, is_header=True) for cell in grid[0]]
    head = 0
    while head < min(len(grid) - 1, _MAX_HEADER_ROWS) and _is_header(grid[head]):
        head += 1
    return table_blocks(_column_names(grid[:head]), _texts(grid[head:]), caption=caption)


def _has_unmarked_header(grid: list[_Row]) -> bool:
    """Whether an unmarked first row is words alone, above a column of numbers."""
    if len(grid) < 3 or any(cell.is_header or _NUMBER.fullmatch(cell.text) for cell in grid[0]):
        return False
    return any(all(_NUMBER.fullmatch(cell.text) for cell in column) for column in zip(*grid[1:], strict=False))


def _is_full_width(row: _Row) -> bool:
    return len(row) > 1 and len(set(row)) == 1


def _is_header(row: _Row) -> bool:
    return not _is_full_width(row) and row[-1].is_header and all(cell.is_header for cell in row if cell.text)


def _column_names(head: list[_Row]) -> list[str]:
    return [" ".join(dict.fromkeys(cell.text for cell in column)) for column in zip_longest(*head, fillvalue=_EMPTY)]


def _texts(rows: list[_Row]) -> Iterator[list[str]]:
    seen = set()
    for row in rows:
        texts = []
        for cell in row[:1] if _is_full_width(row) else row:
            texts.append(Repeat(cell.text) if cell in seen and cell.text else cell.text)
            seen.add(cell)
        yield texts
