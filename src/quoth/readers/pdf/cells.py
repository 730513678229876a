"""The lines of a table as its rows and columns."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from quoth.readers.grids import is_figure
from quoth.readers.pdf.layout import Box, Line, Rules, Span
from quoth.readers.pdf.words import join_lines

Row = dict[int, list[Span]]
"""The spans of each filled cell, by the first column that it stands in."""

_MAX_COLUMNS = 60
_BULLET_OR_CURRENCY = re.compile("[•·▪■●○◦$€£¥]")


@dataclass(frozen=True, slots=True)
class Cells:
    columns: list[Box]
    rows: list[Row]
    texts: list[list[str]]


def arrange(lines: list[Line], rules: Rules, *, is_grid: bool) -> Cells | None:
    """None if the lines fall into one column, or into more than a table has."""
    columns = _columns(lines, rules)
    if not 2 <= len(columns) <= _MAX_COLUMNS:
        return None
    rows = _rows([_placed(line, columns) for line in lines], rules, is_grid)
    texts = [[join_lines(span.text for span in row.get(index, ())) for index in range(len(columns))] for row in rows]
    return Cells(columns, rows, texts)


def _columns(lines: list[Line], rules: Rules) -> list[Box]:
    """Columns are built from the narrowest spans first, so that a wide one cannot merge them."""
    columns: list[Box] = []
    for span in sorted((span for line in lines if len(line) > 1 for span in line), key=attrgetter("width")):
        first, last = column_range(span, columns)
        if first > last:
            columns.insert(first, span)
        elif first == last:
            columns[first] = columns[first].joined(span)
    merged = columns[:1]
    for column in columns[1:] if len(columns) < 3 * _MAX_COLUMNS else ():
        if _are_apart(merged[-1], column, lines, rules):
            merged.append(column)
        else:
            merged[-1] = merged[-1].joined(column)
    return merged


def column_range(box: Box, columns: list[Box]) -> tuple[int, int]:
    """The first and last column that a box overlaps. In a gap, the first is the one after the last."""
    return (
        bisect_right(columns, box.left, key=attrgetter("right")),
        bisect_left(columns, box.right, key=attrgetter("left")) - 1,
    )


def _are_apart(left: Box, right: Box, lines: list[Line], rules: Rules) -> bool:
    """Not if lines cross the gap more often than they fill both sides, or if one side only marks the other."""
    if any(rules.vertical_between(left.x, right.x, line[0].y) for line in lines):
        return True
    apart = crossing = 0
    for line in lines:
        on_left, on_right = ([span for span in line if span.overlap(column) > 0] for column in (left, right))
        if on_left and on_right:
            is_one = on_left[-1] is on_right[0]
            crossing += is_one
            apart += not (is_one or _BULLET_OR_CURRENCY.fullmatch(on_left[-1].text) or on_right[0].text == "%")
    return apart > crossing or apart > 3


def _placed(line: Line, columns: list[Box]) -> Row:
    row: Row = {}
    for span in line:
        first, last = column_range(span, columns)
        if first > last:
            first = min({max(last, 0), min(first, len(columns) - 1)}, key=lambda index: -columns[index].overlap(span))
        row.setdefault(first, []).append(span)
    return row


def _rows(lines: list[Row], rules: Rules, is_grid: bool) -> list[Row]:
    """With rules, a row is what lies between two. Without, each line is a row unless it continues the one above."""
    bands = [[lines[0]]]
    for above, line in pairwise(lines):
        if has_rule_between(above, line, rules) or (is_grid and _starts_new_row(above, line)):
            bands.append([])
        bands[-1].append(line)
    rows: list[Row] = []
    for index, band in enumerate(bands):
        is_closed = len(bands) > (2 if is_grid else 4) or (index == 0 and len(bands) > 1 and len(band) <= 5)
        if index < 2 and (names := _lines_of_names(band)):
            rows += *_unruled_rows(band[:names]), *_unruled_rows(band[names:])
        else:
            rows += [_joined(band)] if is_closed and _is_one_row(band) else _unruled_rows(band)
    return rows


def _lines_of_names(band: list[Row]) -> int:
    """How many lines name columns, where no rule parts them from the labelled figures below."""
    first_data = next((index for index, line in enumerate(band) if figures(line)), 0)
    if not first_data or 0 not in band[first_data]:
        return 0
    count = next(index for index, line in enumerate(band) if index and 0 in line)
    named = _joined(band[:count]).keys() & figures(band[first_data])
    return count if len(named) > 1 and all(line.keys() == {0} for line in band[count:first_data]) else 0


def has_rule_between(above: Row, line: Row, rules: Rules) -> bool:
    top = max(spans[0].y for spans in above.values())
    return any(rules.horizontal_between(top, spans[0].y, spans[0].x) for spans in line.values())


def _starts_new_row(above: Row, line: Row) -> bool:
    """After an empty line, with a label and more."""
    bottom = max(spans[0].bottom for spans in above.values())
    return 0 in line and len(line) > 1 and line[0][0].top - bottom > 0.9 * line[0][0].size


def _is_one_row(band: list[Row]) -> bool:
    """Not if it stacks figures in a column, or lines that each start a new entry in every cell."""
    stacked = max(Counter(column for line in band for column in figures(line)).values(), default=0)
    labelled = sum(0 in line and bool(figures(line)) for line in band)
    is_list = len(band) > 2 and all(
        line.keys() == band[0].keys() and not any(spans[0].text[0].islower() for spans in line.values())
        for line in band
    )
    return not is_list and (stacked < 2 or (labelled < 2 and len(band) < 4))


def _unruled_rows(band: list[Row]) -> Iterator[Row]:
    lines = [band[0]]
    for line in band[1:]:
        if not _wraps(lines, line):
            yield _joined(lines)
            lines = []
        lines.append(line)
    yield _joined(lines)


def _wraps(lines: list[Row], line: Row) -> bool:
    span, above = next(iter(line.values()))[0], next(iter(lines[-1].values()))[0]
    has_figures = any(map(figures, lines))
    if span.top - above.bottom > 0.6 * span.size or (has_figures and figures(line)):
        return False
    if span.top < above.bottom - 0.25 * span.size:
        return True
    if 0 not in line:
        return not figures(line) or all(earlier.keys() == {0} for earlier in lines)
    continues = span.text[0].islower() or span.text[0] == "(" or above.text.endswith((",", " and", " of", " or"))
    is_partial = len(line) < len(lines[0]) or (lines[0].keys() == {0} and not has_figures)
    return continues and is_partial and not above.text.endswith(":")


def figures(line: Row) -> set[int]:
    return {column for column, spans in line.items() if column and is_figure(spans[-1].text)}


def _joined(lines: list[Row]) -> Row:
    row: Row = {}
    for line in lines:
        for column, spans in line.items():
            row.setdefault(column, []).extend(spans)
    return row
