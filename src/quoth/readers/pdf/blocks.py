"""A document's pages as blocks: paragraphs joined across columns, tables with their captions and headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from quoth.evidence.document import Block
from quoth.readers.grids import column_names, is_figure
from quoth.readers.navigation import mark_navigation
from quoth.readers.pdf.boilerplate import find_boilerplate
from quoth.readers.pdf.captions import find_captions, is_note, page_titles, subtitles
from quoth.readers.pdf.headings import Outline, heading_levels
from quoth.readers.pdf.layout import Paragraph, Table
from quoth.readers.pdf.pages import Item, Page
from quoth.readers.pdf.paragraphs import LIST_MARK, ends_sentence
from quoth.readers.pdf.row_groups import join_row_groups
from quoth.readers.pdf.words import Vocabulary, join_lines
from quoth.readers.tables import table_blocks


def document_blocks(pages: list[Page], outline: Outline) -> list[Block]:
    margins = find_boilerplate(pages)
    body = _join_across_columns([item for page in pages for item in page.items if not _is_in(item, margins)])
    body = join_row_groups(body)
    under_titles = set(subtitles(body))
    paragraphs = [item for item in body if isinstance(item, Paragraph) and item not in under_titles]
    levels = heading_levels(paragraphs, outline, set(page_titles(body)))
    blocks = list(_body_blocks(body, levels))
    # Boilerplate goes after its page's text, so that it never separates a sentence from its heading.
    blocks += (Block(p.text, page=p.page, main=False) for p in sorted(margins, key=lambda p: p.order))
    blocks.sort(key=lambda block: block.page or 0)
    words = Vocabulary(block.text for block in blocks)
    return mark_navigation(
        [replace(block, text=words.dehyphenate(block.text), header=words.dehyphenate(block.header)) for block in blocks]
    )


def _is_in(item: Item, paragraphs: set[Paragraph]) -> bool:
    return isinstance(item, Paragraph) and item in paragraphs


def _join_across_columns(items: list[Item]) -> list[Item]:
    """Joins a paragraph that continues in the next column. Not across pages, so that each part keeps its page."""
    joined: list[Item] = []
    for item in items:
        last = joined[-1] if joined else None
        if isinstance(last, Paragraph) and isinstance(item, Paragraph) and _continues_in_next_column(last, item):
            joined[-1] = replace(last, text=join_lines((last.text, item.text)), lines=last.lines + item.lines)
        else:
            joined.append(item)
    return joined


def _continues_in_next_column(first: Paragraph, second: Paragraph) -> bool:
    is_next_column = first.page == second.page and second.top < first.bottom and first.overlap(second) < 0
    is_open = first.lines > 1 and not ends_sentence(first.text) and not LIST_MARK.match(second.text)
    return is_next_column and is_open and (first.size, first.bold) == (second.size, second.bold)


def _body_blocks(items: list[Item], levels: dict[Paragraph, int]) -> Iterator[Block]:
    captions = find_captions(items, levels)
    used = {line for lines in captions.values() for line in lines}
    columns: list[str] = []
    caption = ""
    for index, item in enumerate(items):
        if isinstance(item, Table):
            names, rows = column_names(item.header), item.rows
            if index in captions or not index or not _is_continued(items[index - 1], item, names == columns):
                note, rows = _split_off_note(rows)
                columns, caption = names, " — ".join([*(line.text for line in captions.get(index, ())), *note])
            elif names != columns:
                rows = item.header + item.rows
            yield from table_blocks(columns, map(_with_currencies_in_place, rows), caption=caption, page=item.page)
        elif item in levels:
            yield Block(item.text, "heading", levels[item], page=item.page)
        elif item not in used:
            yield Block(item.text, page=item.page)


def _split_off_note(rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """The units may stand under the column names, as a first row."""
    cells = list(filter(str.strip, rows[0])) if len(rows) > 1 else []
    return (cells, rows[1:]) if len(cells) == 1 and is_note(cells[0]) else ([], rows)


def _with_currencies_in_place(row: Sequence[str]) -> list[str]:
    """A sign set at the far left of its column lies nearer to the figure before it than to its own."""
    cells = list(row)
    for place, (cell, following) in enumerate(pairwise(row)):
        # One that follows every figure, as in "5 €", is in its place.
        if (stray := re.search(r"(?:^| )([$€£¥])$", cell)) and is_figure(following) and not row[-1].endswith(stray[1]):
            cells[place], cells[place + 1] = cells[place].removesuffix(stray[0]), f"{stray[1]} {following}"
    return cells


def _is_continued(before: Item, table: Table, repeats_header: bool) -> bool:
    """Whether a table goes on from the page before. Among words alone, a first row cannot be told from a header."""
    if not isinstance(before, Table) or before.page != table.page - 1 or len(before.rows[0]) != len(table.rows[0]):
        return False
    only_words = not any(is_figure(cell) for row in table.rows for cell in row[1:])
    is_aligned = abs(before.left - table.left) < 5 and before.bottom - table.top > 3 * table.top
    return repeats_header or not table.header or (only_words and is_aligned)
