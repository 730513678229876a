"""A table that was found in parts, because space or a label such as "Liabilities" sets its groups of rows apart."""

from dataclasses import replace
from itertools import pairwise

from quoth.readers.grids import is_caption, is_figure
from quoth.readers.pdf.captions import is_note
from quoth.readers.pdf.layout import Paragraph, Table
from quoth.readers.pdf.pages import Item

_MAX_LABELS = 3
_MAX_LABEL = 120
# In points.
_WIDEST_GAP = 36
_TOLERANCE = 8


def join_row_groups(items: list[Item]) -> list[Item]:
    """The labels become rows, so that every group keeps the title and the column names of the first."""
    joined: list[Item] = []
    for item in items:
        labels = _last_labels(joined) if isinstance(item, Table) else []
        first = joined[-len(labels) - 1] if len(joined) > len(labels) else None
        if isinstance(item, Table) and isinstance(first, Table) and _continues(first, labels, item):
            padding = [""] * (len(item.rows[0]) - 1)
            rows = [*first.rows, *([label.text, *padding] for label in labels), *item.header, *item.rows]
            joined[-len(labels) - 1 :] = [replace(first, rows=rows, bottom=item.bottom)]
        else:
            joined.append(item)
    return joined


def _last_labels(items: list[Item]) -> list[Paragraph]:
    labels: list[Paragraph] = []
    for item in reversed(items[-_MAX_LABELS:]):
        if not isinstance(item, Paragraph) or len(item.text) > _MAX_LABEL or item.text.endswith("."):
            break
        labels.insert(0, item)
    return labels


def _continues(first: Table, labels: list[Paragraph], second: Table) -> bool:
    if first.page != second.page or not (first.header and first.rows and second.rows) or _names_columns(second):
        return False
    parts: list[Item] = [first, *labels, second]
    is_close = all(-_TOLERANCE < below.top - above.bottom < _WIDEST_GAP for above, below in pairwise(parts))
    is_aligned = len(first.rows[0]) == len(second.rows[0]) and abs(first.right - second.right) < _TOLERANCE
    are_labels = all(p.left - first.left < _WIDEST_GAP and not (is_caption(p.text) or is_note(p.text)) for p in labels)
    return is_close and is_aligned and are_labels


def _names_columns(table: Table) -> bool:
    """A first row with dashes for its amounts passes for a header."""
    return any(any(map(str.isalnum, cell)) and not is_figure(cell) for row in table.header for cell in row[1:])
