"""PDF files. They store only positioned glyphs, so paragraphs, columns and tables are inferred from the layout."""

from contextlib import closing
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium

from quoth.errors import Unreadable
from quoth.evidence.document import Document
from quoth.readers.archives import DAMAGED
from quoth.readers.metadata import meaningful
from quoth.readers.pdf.blocks import document_blocks
from quoth.readers.pdf.headings import read_outline
from quoth.readers.pdf.opening import cover_of
from quoth.readers.pdf.pages import Page, SpanFilter, read_page
from quoth.readers.strikethrough import require_remaining_text

_LOCKED = {
    pdfium.FPDF_ERR_PASSWORD: "the PDF needs a password: save a copy without it",
    pdfium.FPDF_ERR_SECURITY: "the PDF is locked by DRM: quoth can only read a copy without it",
}
_MAX_RANGES_NAMED = 10


def read(data: bytes, url: str, keep: SpanFilter | None = None) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise Unreadable(_LOCKED.get(error.err_code, DAMAGED)) from error
    with pdf:
        pages, damaged = _read_pages(pdf, keep)
        outline = read_outline(pdf)
        title, author = _property(pdf, "Title"), _property(pdf, "Author")
    scanned = [number for number, page in pages.items() if page.is_scanned]
    if all(page.is_scanned or not page.items for page in pages.values()):
        if scanned:
            raise Unreadable("the PDF is scanned, with pictures in place of text: run it through OCR first")
        if damaged:
            raise Unreadable(DAMAGED)
    blocks = document_blocks(list(pages.values()), outline)
    if any(page.had_struck for page in pages.values()):
        require_remaining_text(blocks)
    cover = cover_of(pages.values(), title)
    gaps = {"scanned, with pictures in place of text": scanned, "damaged": damaged}
    return Document(
        url,
        cover.title,
        tuple(blocks),
        tuple(dict.fromkeys(link for page in pages.values() for link in page.links)),
        author=author,
        published=cover.date,
        missing="; ".join(f"{_pages_are(numbers)} {cause}" for cause, numbers in gaps.items() if numbers) or None,
    )


def _read_pages(pdf: pypdfium2.PdfDocument, keep: SpanFilter | None) -> tuple[dict[int, Page], list[int]]:
    """The pages by number, and the numbers of those that would not load."""
    pages, damaged = {}, []
    for number in range(1, len(pdf) + 1):
        try:
            with closing(pdf[number - 1]) as page:
                pages[number] = read_page(page, number, keep)
        except pypdfium2.PdfiumError:
            damaged.append(number)
    return pages, damaged


def _property(pdf: pypdfium2.PdfDocument, key: str) -> str | None:
    try:
        return meaningful(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return None


def _pages_are(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    if len(runs) > _MAX_RANGES_NAMED:
        return f"{len(numbers)} pages are"
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {ranges} are" if len(numbers) > 1 else f"page {ranges} is"
