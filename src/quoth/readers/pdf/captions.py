"""What stands next to a table and belongs to it: its caption, its title lines and the note of its units."""

import re
from collections.abc import Container, Iterator, Sequence

from quoth.readers.cover_phrases import ORGANISATION
from quoth.readers.grids import is_caption, is_figure
from quoth.readers.pdf.layout import Paragraph, Table

_NOTE = re.compile(r"(?:[(（\[][^()]{2,120}[)）\]] ?)+")
# In font sizes.
_CAPTION_DISTANCE = 4
_MAX_TITLE = 160
_MAX_TITLE_LINES = 5


def is_note(text: str) -> bool:
    """Whether it is all in brackets, as "(in thousands)" is."""
    return bool(_NOTE.fullmatch(text))


def title_lines(items: Sequence[Paragraph | Table], index: int) -> list[Paragraph]:
    """The short lines stacked on the table at `index`, nearest first."""
    lines: list[Paragraph] = []
    table = items[index]
    # A page number may be written before the table that it stands under.
    above = [
        item
        for item in items[max(index - _MAX_TITLE_LINES, 0) : index]
        if item.page != table.page or item.y < table.top
    ]
    for line in _neighbours(table, above[::-1]):
        is_sentence = line.text.endswith(".") and not (line.bold or line.text.istitle() or line.text.isupper())
        if is_sentence or is_figure(line.text) or len(line.text) > _MAX_TITLE:
            break
        lines.append(line)
    return lines


def page_titles(items: Sequence[Paragraph | Table]) -> Iterator[Paragraph]:
    """The bold or centred lines with which a table opens a page. They head it, whatever the size of their font."""
    for index, table in enumerate(items):
        if not isinstance(table, Table):
            continue
        lines = title_lines(items, index)
        before = items[max(index - _MAX_TITLE_LINES - 1, 0) : index]
        if all(item in lines or item.page != table.page or item.y > table.top for item in before):
            yield from (
                line for line in lines if line.bold or abs(line.x - table.x) < line.size < line.left - table.left
            )


def subtitles(items: Sequence[Paragraph | Table]) -> Iterator[Paragraph]:
    """Lines that would displace a table's title if they were headings: a name over some columns, and the owner's."""
    for index, table in enumerate(items):
        lines = title_lines(items, index) if isinstance(table, Table) else []
        yield from (line for line in lines if line.left > table.x and line.overlap(table) > 0)
        yield from (line for line in lines[:-1] if line.lines == 1 and ORGANISATION.search(line.text))


def find_captions(items: Sequence[Paragraph | Table], headings: Container[Paragraph]) -> dict[int, list[Paragraph]]:
    """By the table's index: a numbered caption next to it, and the lines between the table and its heading."""
    captions: dict[int, list[Paragraph]] = {}
    taken: set[Paragraph] = set()
    for index, table in enumerate(items):
        if not isinstance(table, Table):
            continue
        above = [p for p in _neighbours(table, items[max(index - 2, 0) : index][::-1]) if p not in taken]
        below = _neighbours(table, items[index + 1 : index + 2])
        numbered = [p for p in (*above, *below) if is_caption(p.text)][:1]
        titles: list[Paragraph] = []
        for line in title_lines(items, index):
            if line in headings or line in taken or line in numbered:
                break
            titles.insert(0, line)
        if found := numbered + titles:
            captions[index] = found
            taken.update(found)
    return captions


def _neighbours(table: Paragraph | Table, items: Sequence[Paragraph | Table]) -> list[Paragraph]:
    """The paragraphs that follow each other closely, going away from the table."""
    near: list[Paragraph] = []
    for item in items:
        last = near[-1] if near else table
        if not isinstance(item, Paragraph) or item.page != table.page:
            break
        if max(item.top - last.bottom, last.top - item.bottom) > _CAPTION_DISTANCE * item.size:
            break
        near.append(item)
    return near
