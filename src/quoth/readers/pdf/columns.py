"""Columns of running text, detected by the gutter between them."""

from collections import Counter
from itertools import chain, groupby, pairwise

from quoth.readers.pdf.layout import Line, Span, bounds, lines_of
from quoth.readers.pdf.words import is_right_to_left

_MIN_LINES = 4
# In font sizes.
_NARROWEST_COLUMN = 10
_MAX_CUTS = 4


def regions(spans: list[Span], cuts: int = _MAX_CUTS) -> list[list[Span]]:
    """A page's spans in parts that hold no columns, in reading order."""
    for gutter in _possible_gutters(spans) if cuts else ():
        parts = _cut(spans, gutter)
        if len(parts) > 1:
            return [region for part in parts for region in regions(part, cuts - 1)]
    return [spans]


def _possible_gutters(spans: list[Span]) -> list[float]:
    """Just outside the edges that several long lines share, where there is room for another column."""
    long = [span for span in spans if span.width > _NARROWEST_COLUMN * span.size]
    if len(long) < _MIN_LINES:
        return []
    left, _, right, _ = bounds(spans)
    room = _NARROWEST_COLUMN * long[0].size
    edges = Counter(round(edge) for span in long for edge in (span.left - 3, span.right + 4))
    return [x for x, count in edges.most_common(8) if count >= _MIN_LINES - 1 and left + room < x < right - room]


def _cut(spans: list[Span], gutter: float) -> list[list[Span]]:
    parts: list[list[Span]] = [[]]
    for crosses, lines in groupby(lines_of(spans), lambda line: any(span.left < gutter < span.right for span in line)):
        band = [span for line in lines for span in line]
        left, right = [span for span in band if span.x < gutter], [span for span in band if span.x >= gutter]
        if not crosses and left and right and (_is_column(left, right) or _is_column(right, left)):
            first, second = (right, left) if is_right_to_left(band[0].text) else (left, right)
            first, below = _split_off_below(first, second)
            above, second = _split_off_above(first, second)
            parts[-1] += above
            parts += first, second, below
        else:
            parts[-1] += band
    return [part for part in parts if part]


def _split_off_above(first: list[Span], second: list[Span]) -> tuple[list[Span], list[Span]]:
    """The text above the second column, such as a centred title, and the column itself."""
    top, opening = min(span.top for span in first), min(span.order for span in first)
    above = [span for span in second if span.y < top and span.order < opening]
    return above, [span for span in second if span not in above]


def _split_off_below(first: list[Span], second: list[Span]) -> tuple[list[Span], list[Span]]:
    """The first column, and the separate text below it: set apart, and written after the second column."""
    bottom, orders = max(span.bottom for span in second), [span.order for span in second]
    opening, closing = min(orders), max(orders)
    lines = lines_of(first)
    for index, (above, line) in enumerate(pairwise(lines), 1):
        is_apart = above[0].order < opening or line[0].top - above[0].bottom > 0.7 * line[0].size
        if is_apart and line[0].y > bottom and line[0].order > closing:
            return list(chain(*lines[:index])), list(chain(*lines[index:]))
    return first, []


def _is_column(side: list[Span], other: list[Span]) -> bool:
    """Whether most lines fill the side's width, and the other side is more than a table's labels or figures."""
    left, _, right, _ = bounds(side)
    other_left, _, other_right, _ = bounds(other)
    lines = lines_of(side)
    full = sum(
        sum(span.width for span in line) > max(0.8 * (right - left), _NARROWEST_COLUMN * line[0].size) and len(line) < 3
        for line in lines
    )
    return (
        full >= max(_MIN_LINES, len(lines) * 0.4)
        and other_right - other_left > 0.7 * (right - left)
        and is_running_text(lines)
    )


def is_running_text(lines: list[Line]) -> bool:
    """Whether lines continue each other's sentences, which a table's cells do not."""
    starts = [line[0].text[0] for line in lines]
    return sum(start.isalpha() and not start.isupper() for start in starts) >= len(starts) / 3
