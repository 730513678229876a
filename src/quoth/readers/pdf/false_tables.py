"""Aligned text that is not a table: a chart's labels, a formula, footnotes, prose beside a sidebar."""

import re
from statistics import mode

from quoth.readers.grids import is_figure
from quoth.readers.pdf.columns import is_running_text
from quoth.readers.pdf.layout import Line, Span
from quoth.readers.pdf.paragraphs import LIST_MARK

_MATHEMATICS = re.compile(r"[=←-⇿∀-∑∓-≣⊂-⋿]|^[a-zα-ω]\d?$")


def is_false_table(rows: list[list[str]], lines: list[Line], *, is_grid: bool) -> bool:
    full_rows = sum(sum(map(bool, row)) > 1 for row in rows)
    density = sum(bool(cell) for row in rows for cell in row) / (len(rows) * len(rows[0]))
    if is_grid:
        return full_rows < 2 or density <= 0.3
    if full_rows < 2 or density <= 0.5 or _is_formula([span for line in lines for span in line]):
        return True
    if not any(is_figure(cell) for row in rows for cell in row[1:]):
        are_footnotes = len(rows[0]) == 2 and all(len(row[0]) <= 2 or LIST_MARK.fullmatch(row[0]) for row in rows)
        return full_rows < 3 or are_footnotes or _is_prose(lines)
    are_far_apart = lines[1][0].top - lines[0][0].bottom > 1.2 * lines[0][0].size
    return full_rows == 2 and (density <= 0.8 or are_far_apart)


def _is_prose(lines: list[Line]) -> bool:
    return (
        is_running_text(lines)
        and sum(len(line) > 1 and line[0].text.count(" ") >= 3 for line in lines) > len(lines) / 2
    )


def _is_formula(spans: list[Span]) -> bool:
    usual_size = mode(span.size for span in spans)
    odd = sum(bool(_MATHEMATICS.search(span.text)) or span.size < 0.8 * usual_size for span in spans)
    return odd > len(spans) / 4 and odd > sum(is_figure(span.text) and len(span.text) > 2 for span in spans) / 2
