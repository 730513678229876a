"""CSV, TSV and their kin, as spreadsheets and people write them."""

import csv
import io
import re
from collections import Counter

from quoth.evidence.document import Document
from quoth.readers.grids import grid_blocks, is_figure

# On a tie the earlier wins: commas also stand inside numbers and sentences.
_SEPARATORS = "\t;|,"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\r\n"])"?[^\w\r\n]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 16_384


def read(text: str, url: str) -> Document:
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text[:_SAMPLE_CHARACTERS])
    return Document(url, "", tuple(grid_blocks(_rows(text, separator))))


def is_table(sample: str, *, expected: bool) -> bool:
    """Unless a table is expected, it must have a header and even lines, unlike prose, logs, code or Markdown."""
    if _DECLARED_SEPARATOR.match(sample):
        return True
    separator = _separator(sample)
    if expected:
        return _evenness(sample, separator) >= 0.5
    lines = [line for line in sample.splitlines() if line.strip()]
    if len(lines) < 3 or "--|" in sample or any(map(is_figure, lines[0].split(separator))):
        return False
    loose = sum(line.startswith(separator) or line.endswith(separator) or f"{separator} " in line for line in lines)
    return loose <= len(lines) / 2 and _evenness(sample, separator) >= 0.8


def _separator(sample: str) -> str:
    """The one that gives the most lines the same number of cells. With none, each line is one cell."""
    best = max(_SEPARATORS, key=lambda separator: _evenness(sample, separator))
    first_line = next(iter(sample.lstrip().splitlines()), "")
    return best if best in first_line or _evenness(sample, best) >= 0.3 else "\t"


def _evenness(sample: str, separator: str) -> float:
    rows = [row for row in csv.reader(io.StringIO(sample, newline=""), delimiter=separator) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0


def _rows(text: str, separator: str) -> list[list[str]]:
    """A stray quote would swallow the rows below it, so the lines that it reaches are read one by one."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    while (start := reader.line_num) < len(lines):
        try:
            rows.append(next(reader))
        except csv.Error:
            rows += (_lone_row(line, separator) for line in lines[start : reader.line_num])
    return rows


def _lone_row(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(separator)
