"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from quoth.readers.navigation import is_navigation_title
from quoth.readers.pdf.captions import title_lines
from quoth.readers.pdf.layout import Box, Paragraph, Table
from quoth.readers.pdf.pages import Item, Page

# As shares of the page's height. Books set their running headers well inside the page.
_OUTER_MARGIN = 0.035
_MARGIN = 0.085
_WIDE_MARGIN = 0.2
_MAX_FONT_SIZE = 12
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?[-–—\s]*", re.IGNORECASE
)


def find_boilerplate(pages: list[Page]) -> set[Paragraph]:
    """Text in the margins that repeats on several pages (digits aside), is a page number, or is at the very edge."""
    in_margins = {paragraph: page for page in pages for paragraph in _in_margins(page)}
    counts = Counter(pattern for pattern, _ in {(_pattern(paragraph), paragraph.page) for paragraph in in_margins})
    often = 2 if len(pages) < 6 else 3
    titles = _table_titles(pages)
    # A running header is also found away from tables, or on most pages. Tables in a row may share their title lines.
    running = {_pattern(p) for p in in_margins if p not in titles or counts[_pattern(p)] > len(pages) / 2}
    repeated = {pattern for pattern in running if counts[pattern] >= often}
    return _links_to_contents(pages, often) | {
        paragraph
        for paragraph, page in in_margins.items()
        if _pattern(paragraph) in repeated or _is_page_number(paragraph) or _is_at_edge(paragraph, page)
    }


def _table_titles(pages: list[Page]) -> set[Paragraph]:
    tables = ((page, index) for page in pages for index, item in enumerate(page.items) if isinstance(item, Table))
    return {line for page, index in tables for line in title_lines(page.items, index)}


def _links_to_contents(pages: list[Page], often: int) -> set[Paragraph]:
    """Pages printed from the web open with such a link, at any height."""
    tops = (min(page.items, key=attrgetter("top")) for page in pages if page.items)
    links = {top for top in tops if isinstance(top, Paragraph) and is_navigation_title(top.text)}
    counts = Counter(link.text for link in links)
    return {link for link in links if counts[link.text] >= often}


def _is_page_number(item: Item) -> bool:
    return isinstance(item, Paragraph) and bool(_PAGE_NUMBER.fullmatch(item.text))


def _is_at_edge(paragraph: Paragraph, page: Page) -> bool:
    """On a page with hardly a margin, the title and the first or last lines of the text lie at the edge too."""
    if _edge(paragraph, page) >= _OUTER_MARGIN or paragraph.size > _MAX_FONT_SIZE:
        return False
    return _is_isolated(paragraph, [item for item in page.items if _edge(item, page) >= _OUTER_MARGIN])


def _edge(box: Box, page: Page) -> float:
    return min(box.y, page.height - box.y) / max(page.height, 1)


def _pattern(paragraph: Paragraph) -> tuple[str, int]:
    return re.sub(r"\d+", "", paragraph.text).strip(), round(paragraph.top / 10)


def _in_margins(page: Page) -> Iterator[Paragraph]:
    """What lies in the margin, or near it as a lone line set well apart from the rest."""
    if len(page.items) < 2 and not any(map(_is_page_number, page.items)):
        return
    ends = min(page.items, key=attrgetter("top")), max(page.items, key=attrgetter("bottom"))
    for item in page.items:
        edge = _edge(item, page)
        if not isinstance(item, Paragraph) or item.lines > 3 or edge > _WIDE_MARGIN:
            continue
        is_plain_line = item.lines == 1 and item.size <= _MAX_FONT_SIZE and not item.text.endswith(".")
        if edge < _MARGIN or (is_plain_line and any(map(item.is_level_with, ends)) and _is_isolated(item, page.items)):
            yield item


def _is_isolated(line: Paragraph, items: list[Item]) -> bool:
    others = (other for other in items if not other.is_level_with(line))
    return all(max(other.top - line.bottom, line.top - other.bottom) > line.size for other in others)
