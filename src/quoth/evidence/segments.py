"""A passage cut into what can support a claim on its own: its sentences and the cells of its table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quoth.evidence.sentences import sentence_spans

MAX_LABEL_LENGTH = 60

_CELL = re.compile(r"(?:\\\||[^|])+|(?<![^|])(?![^|])")
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)\W*\d[\d\W]*")
_IS_ROW = re.compile(r"(?:^| )\|(?: |$)")


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    start: int
    row: str = ""
    column: str = ""
    is_cell: bool = False
    line: int = 0
    """For a cell, where its row starts."""

    @property
    def is_figure(self) -> bool:
        return bool(_FIGURE.fullmatch(self.text))

    @property
    def is_label(self) -> bool:
        """Whether it is a cell that names a row or a column. A subtotal's row may have no name."""
        return self.is_cell and not self.row and (self.start == self.line or not self.column)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def segments(text: str, start: int = 0) -> Iterator[Segment]:
    """From `start` on. The first row of a table is taken for its header."""
    header: list[str] | None = None
    for line in re.compile(r"[^\n]+").finditer(text, start):
        if not is_row(line[0]):
            yield from (Segment(line[0][left:right], line.start() + left) for left, right in sentence_spans(line[0]))
            continue
        row, labels = cells(line[0], line.start()), list[str]()
        for place, cell in enumerate(row):
            if cell.text:
                column = header[place] if header and place < len(header) else ""
                yield Segment(cell.text, cell.start, " ".join(labels), column, is_cell=True, line=line.start())
                # A row is known by its first cell, and by the short words that follow it.
                if not labels or (len(cell.text) <= MAX_LABEL_LENGTH and not re.search(r"\d", cell.text)):
                    labels.append(cell.text)
        header = header or [cell.text for cell in row]


def quotable_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence, and each row of a table, starts and ends."""
    return [
        (line.start() + start, line.start() + end)
        for line in re.finditer(r"[^\n]+", text)
        for start, end in ([(0, len(line[0]))] if is_row(line[0]) else sentence_spans(line[0]))
    ]


def is_row(line: str) -> bool:
    return bool(_IS_ROW.search(line))


def cells(row: str, offset: int = 0) -> list[Segment]:
    found = _CELL.finditer(row)
    return [Segment(cell[0].strip(), offset + cell.end() - len(cell[0].lstrip()), is_cell=True) for cell in found]
