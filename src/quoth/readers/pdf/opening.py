"""The first lines of a PDF as they are printed: on a cover, paragraphs and tables are often misread."""

from collections.abc import Iterable, Iterator

from quoth.readers.cover import Cover, Line, read_cover
from quoth.readers.cover_phrases import ORGANISATION
from quoth.readers.pdf.layout import Span
from quoth.readers.pdf.pages import Page
from quoth.readers.pdf.words import STRUCK, Vocabulary

# With fewer, a page is only a jacket, and the title page follows.
_MIN_LINES = 3


def cover_of(pages: Iterable[Page], property_title: str | None) -> Cover:
    lines: list[Line] = []
    for page in pages:
        if len(lines) < _MIN_LINES:
            lines += _lines(page.lines)
        else:  # Where a cover shows only a logo, the next page may be headed by the name.
            lines += (line for line in _lines(page.lines[:1]) if ORGANISATION.search(line.text))
    title, date = read_cover(lines, property_title)
    return Cover(Vocabulary(line.text for line in lines).dehyphenate(title), date)


def _lines(spans: list[Span]) -> Iterator[Line]:
    for above, span in zip((None, *spans), spans, strict=False):
        if text := " ".join(span.text.replace(STRUCK, "").split()):
            yield Line(text, round(span.size * 2) / 2, span.bold, wraps=above is not None and _wraps(above, span))


def _wraps(above: Span, span: Span) -> bool:
    is_alike = abs(above.size - span.size) < 0.5 and above.bold == span.bold
    return is_alike and 0 < span.bottom - above.bottom < 1.7 * span.size and above.overlap(span) > 0
