"""A page's annotations: links, filled-in form fields, typed notes and strike-outs."""

import ctypes
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from quoth.evidence.document import Link
from quoth.readers.pdf.layout import Box, Frame
from quoth.readers.pdf.spans import PageText
from quoth.readers.pdf.words import cleaned

_TEXT_KEYS = {pdfium.FPDF_ANNOT_WIDGET: b"V", pdfium.FPDF_ANNOT_FREETEXT: b"Contents"}
_MAX_LINKS_ON_A_PAGE = 500


def links(page: pypdfium2.PdfPage, text: PageText) -> Iterator[Link]:
    position, link, rect = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, link) and position.value <= _MAX_LINKS_ON_A_PAGE:
        action = pdfium.FPDFLink_GetAction(link)
        target = ctypes.create_string_buffer(pdfium.FPDFAction_GetURIPath(page.pdf, action, None, 0) + 1)
        pdfium.FPDFAction_GetURIPath(page.pdf, action, target, len(target))
        url = target.value.decode(errors="replace").strip()
        if url.startswith(("http://", "https://")):
            pdfium.FPDFLink_GetAnnotRect(link, rect)
            yield Link(text.within(rect), url)


def entered_text(page: pypdfium2.PdfPage, frame: Frame) -> Iterator[tuple[Box, str]]:
    for subtype, annotation in _shown(page):
        text = _string(annotation, _TEXT_KEYS[subtype]) if subtype in _TEXT_KEYS else ""
        if text and text != "Off":
            yield _rectangle(annotation, frame), text


def strike_outs(page: pypdfium2.PdfPage, frame: Frame) -> Iterator[Box]:
    """The areas that a reviewer marked as struck out: one for each line of text."""
    quad = pdfium.FS_QUADPOINTSF()
    for subtype, annotation in _shown(page):
        if subtype != pdfium.FPDF_ANNOT_STRIKEOUT:
            continue
        if not (count := pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            yield _rectangle(annotation, frame)
        for index in range(count):
            pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield frame.box(min(xs), min(ys), max(xs), max(ys))


def _shown(page: pypdfium2.PdfPage) -> Iterator[tuple[int, object]]:
    """Each annotation that is not hidden, with its subtype. It is open until the next is asked for."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            if not pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
                yield pdfium.FPDFAnnot_GetSubtype(annotation), annotation
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _rectangle(annotation: object, frame: Frame) -> Box:
    rect = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, rect)
    return frame.box(rect.left, rect.bottom, rect.right, rect.top)


def _string(annotation: object, key: bytes) -> str:
    buffer = ctypes.create_string_buffer(pdfium.FPDFAnnot_GetStringValue(annotation, key, None, 0))
    pdfium.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, pdfium.FPDF_WIDESTRING), len(buffer))
    return cleaned(buffer.raw.decode("utf-16-le", "replace"))
