"""Where a page's tables are: inside a grid of rules, or where lines break at the same places."""

from collections.abc import Iterator
from itertools import pairwise, starmap

from quoth.readers.grids import is_caption, is_figure
from quoth.readers.pdf.cells import arrange
from quoth.readers.pdf.false_tables import is_false_table
from quoth.readers.pdf.headers import header_of
from quoth.readers.pdf.layout import Box, Line, Rules, Span, Table, bounds, lines_of
from quoth.readers.pdf.paragraphs import LIST_MARK

# In points.
_TOLERANCE = 3
_PAGE_HEADER_MARGIN = 60
# In font sizes.
_NARROWEST_GAP = 1.0
_WIDEST_ROW_GAP = 2.5
_MAX_LINES_BETWEEN_ROWS = 4


def ruled_tables(spans: list[Span], rules: Rules, page: int) -> tuple[list[Table], list[Span]]:
    """The tables, and the spans outside them."""
    tables = []
    for grid in _grids(rules):
        lines = _without_titles(lines_of(span for span in spans if grid.holds(span)), grid, rules)
        if table := _table(lines, rules, page, is_grid=True):
            tables.append(table)
            spans = _outside(spans, lines)
    return tables, spans


def aligned_tables(spans: list[Span], rules: Rules, page: int) -> tuple[list[Table], list[Span]]:
    """The tables, and the spans outside them."""
    tables = []
    for lines in _aligned_runs(lines_of(spans)):
        if table := _table(lines, rules, page, is_grid=False):
            tables.append(table)
            spans = _outside(spans, lines)
    return tables, spans


def _table(lines: list[Line], rules: Rules, page: int, *, is_grid: bool) -> Table | None:
    cells = arrange(lines, rules, is_grid=is_grid)
    if cells is None or is_false_table(cells.texts, lines, is_grid=is_grid):
        return None
    header = header_of(cells, rules, is_grid=is_grid)
    spans = [span for line in lines for span in line]
    return Table(*bounds(spans), header, cells.texts[len(header) :], min(span.order for span in spans), page)


def _outside(spans: list[Span], lines: list[Line]) -> list[Span]:
    taken = {span for line in lines for span in line}
    return [span for span in spans if span not in taken]


def _grids(rules: Rules) -> Iterator[Box]:
    """The bounds of each set of rules that cross and has a vertical one inside, the smallest first."""
    groups: list[set[Box]] = []
    for vertical_rule in rules.vertical:
        group = {vertical_rule} | {
            rule
            for rule in rules.horizontal
            if rule.left - _TOLERANCE <= vertical_rule.x <= rule.right + _TOLERANCE
            and vertical_rule.top - _TOLERANCE <= rule.y <= vertical_rule.bottom + _TOLERANCE
        }
        groups = [
            *(other for other in groups if not other & group),
            group.union(*(other for other in groups if other & group)),
        ]
    for box, group in sorted(((Box(*bounds(list(group))), group) for group in groups), key=lambda pair: pair[0].width):
        has_divider = any(not rule.width and box.left + _TOLERANCE < rule.x < box.right - _TOLERANCE for rule in group)
        if has_divider and sum(rule.width > 0 for rule in group) >= 2:
            yield box


def _without_titles(lines: list[Line], grid: Box, rules: Rules) -> list[Line]:
    """A frame may also hold the table's title and notes, which no vertical rule divides."""
    divided = [
        index
        for index, line in enumerate(lines)
        if rules.vertical_between(grid.left + _TOLERANCE, grid.right - _TOLERANCE, line[0].y) or _is_row(line)
    ]
    return lines[divided[0] : divided[-1] + 1] if divided else []


def _aligned_runs(lines: list[Line]) -> Iterator[list[Line]]:
    start = floor = 0
    while start < len(lines):
        if not _is_row(lines[start]):
            start += 1
            continue
        end = _end_of_run(lines, start)
        if sum(map(_is_row, lines[start:end])) >= 2:
            while start > floor and _is_header_line(lines[start - 1], lines[start:end]):
                start -= 1
            yield lines[start:end]
            floor = end
        start = end


def _is_row(line: Line) -> bool:
    cells = line[1:] if len(line) > 1 and LIST_MARK.fullmatch(line[0].text) else line
    return any(starmap(_are_cells, pairwise(cells))) and not is_caption(line[0].text)


def _are_cells(left: Span, right: Span) -> bool:
    gap = -left.overlap(right) / right.size
    closes_bracket = left.text.startswith("(") and ")" not in left.text
    return gap > _NARROWEST_GAP or (
        gap > 0.15 and left.size == right.size and is_figure(right.text) and not closes_bracket
    )


def _end_of_run(lines: list[Line], start: int) -> int:
    """Between two rows may stand wrapped cells and subheadings, but no line that runs across the columns."""
    last_row = start
    end = start + 1
    for index in range(start + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        gap = (line[0].top - above[0].bottom) / line[0].size
        follows_page_header = index == 1 and gap > 1 and above[0].bottom < _PAGE_HEADER_MARGIN
        is_small_print = max(span.size for span in line) < 0.75 * max(span.size for span in above)
        if gap > _WIDEST_ROW_GAP or follows_page_header or (is_small_print and gap > 0.3) or is_caption(line[0].text):
            break
        if _is_row(line):
            last_row, end = index, index + 1
        elif _crosses_columns(line, lines[last_row]) or index - last_row > _MAX_LINES_BETWEEN_ROWS:
            break
        elif end == index and gap < 0.5 and (line[0].text[0].islower() or line[0].left > lines[last_row][0].right):
            end += 1
    return end


def _crosses_columns(line: Line, row: Line) -> bool:
    return (
        line[0].left < row[0].right + _TOLERANCE
        and line[-1].right > row[1].x
        and row[-1].right - line[-1].right < 0.5 * (row[-1].right - row[0].left)
    )


def _is_header_line(line: Line, table: list[Line]) -> bool:
    """Whether a line just above a table is a tightly spaced header row, or a header over some of its columns."""
    is_near = table[0][0].top - line[0].bottom < line[0].size
    is_alike = abs(line[0].size - table[0][0].size) < 0.5 and not is_caption(line[0].text)
    first_column = min(table, key=lambda row: row[0].left)[0]
    second_column = min(row[1].left if row[0].left < first_column.right else row[0].left for row in table if row[1:])
    is_past_labels = line[0].left > first_column.right and (line[0].left + line[-1].right) / 2 > second_column
    is_over_others = is_past_labels and len(line[0].text) < 60
    is_named = len(table[0]) > 1 and not any(is_figure(span.text) for span in table[0])
    is_title = is_named and len(line) == 1 and abs(line[0].x - Box(*bounds(table[0])).x) < line[0].size
    return is_near and is_alike and (len(line) == len(table[0]) > 1 or (is_over_others and not is_title))
