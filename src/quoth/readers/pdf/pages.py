"""One page as its paragraphs and tables, in reading order."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter

import pypdfium2

from quoth.evidence.document import Link
from quoth.readers.pdf.annotations import entered_text, links, strike_outs
from quoth.readers.pdf.columns import regions
from quoth.readers.pdf.drawings import Drawings, read_drawings
from quoth.readers.pdf.layout import Box, Paragraph, Rules, Span, Table
from quoth.readers.pdf.paragraphs import as_line, paragraphs, spans_by_line
from quoth.readers.pdf.spans import PageText
from quoth.readers.pdf.strikethrough import find_struck
from quoth.readers.pdf.tables import aligned_tables, ruled_tables
from quoth.readers.pdf.words import STRUCK

Item = Paragraph | Table
SpanFilter = Callable[[list[Span], Rules, int], list[Span]]
"""Given the spans, the rules and the number of a page, the spans to lay out."""

_MAX_CHARACTERS_ON_SCAN = 60
_ENTRY_SIZE = 9
_COVER_PAGES = 3


@dataclass(frozen=True, slots=True)
class Page:
    height: float
    items: list[Item]
    links: list[Link]
    is_scanned: bool
    had_struck: bool
    lines: list[Span]
    """Only of the first pages, for the title and date."""


def read_page(page: pypdfium2.PdfPage, number: int, keep: SpanFilter | None = None) -> Page:
    text = PageText(page)
    drawings = read_drawings(page, text.frame)
    spans, rules = _spans_and_rules(page, text, drawings)
    spans += [_beside_label(box, entry, spans) for box, entry in entered_text(page, text.frame)]
    # A scan often carries a stamp or a page number as real text.
    characters = sum(len(span.text) for span in spans) + len(text.struck)
    is_scanned = drawings.picture_share > (0.5 if spans else 0) and characters < _MAX_CHARACTERS_ON_SCAN
    items = _items(keep(spans, rules, number) if keep else spans, rules, number)
    if text.struck:
        items = [item for item in map(_without_placeholders, items) if isinstance(item, Table) or item.text]
    lines = sorted(map(as_line, spans_by_line(spans)), key=attrgetter("top")) if number <= _COVER_PAGES else []
    return Page(text.frame.height, items, list(links(page, text)), is_scanned, bool(text.struck), lines)


def page_characters(page: pypdfium2.PdfPage) -> str:
    """One for each index of a text page that is loaded afterwards, as this may turn the page upright."""
    text = PageText(page)
    _spans_and_rules(page, text, read_drawings(page, text.frame))
    return text.remaining()


def _spans_and_rules(page: pypdfium2.PdfPage, text: PageText, drawings: Drawings) -> tuple[list[Span], Rules]:
    """Both without what is struck out, which is noted in `text`."""
    text.add_underscores(drawings.horizontal_lines)
    rules = drawings.rules()
    spans = text.spans(rules)
    text.struck, strikes = find_struck(text, spans, drawings.horizontal_lines, list(strike_outs(page, text.frame)))
    if text.struck:
        rules = drawings.rules(without=strikes)
        spans = text.spans(rules)
    return spans, rules


def _without_placeholders(item: Item) -> Item:
    def remaining(text: str) -> str:
        return " ".join(text.replace(f" {STRUCK}", "").replace(STRUCK, "").split()) if STRUCK in text else text

    if isinstance(item, Paragraph):
        return replace(item, text=remaining(item.text))
    header, rows = ([list(map(remaining, row)) for row in part] for part in (item.header, item.rows))
    return replace(item, header=header, rows=rows)


def _beside_label(box: Box, entry: str, spans: list[Span]) -> Span:
    """A form's entry, placed to be read after the words on its left. Failing those, it ends the page."""
    if labels := [span for span in spans if span.is_level_with(box) and span.x < box.left]:
        label = max(labels, key=attrgetter("left"))
        return replace(label, left=box.left, right=box.right, text=entry, bold=False, order=label.order + 1)
    return Span(box.left, box.top, box.right, box.bottom, entry, _ENTRY_SIZE, False, sys.maxsize)


def _items(spans: list[Span], rules: Rules, page: int) -> list[Item]:
    ruled, spans = ruled_tables(spans, rules, page)
    # A placeholder keeps each table's place among the columns.
    placeholders = {Span(t.left, t.top, t.right, t.top + 1, "|", 1, False, t.order): t for t in ruled}
    items: list[Item] = []
    for region in regions([*spans, *placeholders]):
        aligned, prose = aligned_tables([span for span in region if span not in placeholders], rules, page)
        tables = [*aligned, *(table for placeholder, table in placeholders.items() if placeholder in region)]
        items += _with_tables(paragraphs(prose, page), tables)
    return items


def _with_tables(items: list[Paragraph], tables: list[Table]) -> list[Item]:
    """Each table goes after the nearest item above it, as floats are drawn early or late."""
    placed: list[Item] = list(items)
    for table in sorted(tables, key=attrgetter("top")):
        above = [index for index, item in enumerate(placed) if item.y < table.top]
        placed.insert(max(above, key=lambda index: placed[index].bottom, default=-1) + 1, table)
    return placed
