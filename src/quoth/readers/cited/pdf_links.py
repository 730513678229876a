"""A PDF's links. They are annotations, so each is located in the text by the characters under and before it."""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from quoth.readers.cited.lines import Line
from quoth.readers.cited.pdf_breaks import LinkRange, whole_urls
from quoth.readers.cited.tokens import Tokens
from quoth.readers.pdf.pages import page_characters
from quoth.readers.pdf.words import BREAK

_CONTEXTS = (40, 10, 3, 0)
# In points.
_WIDEST_LINE = 600


class LinkWriter:
    """Is shown the pages in order."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._unfinished: set[str] = set()
        """The targets of written-out addresses whose end is still to come."""

    def written_into(self, lines: list[Line], page: pypdfium2.PdfPage) -> list[Line]:
        text = page_characters(page).replace(BREAK, "-")
        annotated = self._joined(sorted(_link_annotations(page, page.get_textpage())), text)
        covered = {index for start, end, _ in annotated for index in range(start, end)}
        written = [place for place in whole_urls(text) if covered.isdisjoint(range(*place[:2]))]
        linked = _with_links(lines, text, sorted(annotated + written), self._tokens)
        if not any(line.kind == "note" for line in lines):
            return linked
        # A note may go on overleaf, so its addresses stay text until it is whole.
        notes = _with_links(lines, text, annotated, self._tokens)
        return [note if note.kind == "note" else line for line, note in zip(linked, notes, strict=True)]

    def _joined(self, annotations: list[LinkRange], text: str) -> list[LinkRange]:
        ranges: list[LinkRange] = []
        for start, end, target in annotations:
            opens_line = bool(re.search(r"(?:^|[\n-]).{0,2}\Z", text[max(start - 4, 0) : start]))
            if self._is_stray(text[start:end], target) and opens_line:
                continue
            if ranges and ranges[-1][2] == target and not _normalized(text[ranges[-1][1] : start]):
                start = ranges.pop()[0]  # One link, over two lines.
            ranges.append((start, end, target))
        return ranges

    def _is_stray(self, anchor: str, target: str) -> bool:
        """A link that runs over a page or a column also covers the lines between its halves."""
        # Its rectangle may take in a note's number before it, and a full stop after it.
        piece, whole = re.sub(r"^\d+(?=http)|[.,;]$", "", _normalized(anchor)), _normalized(target)
        if piece not in whole:
            return target in self._unfinished
        if len(piece) > 1 and whole.endswith(piece):
            self._unfinished.discard(target)
        elif piece.startswith("http"):
            self._unfinished.add(target)
        return False


def _link_annotations(page: pypdfium2.PdfPage, letters: pypdfium2.PdfTextPage) -> Iterator[LinkRange]:
    position, link, rect = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        target = ctypes.create_string_buffer(pdfium.FPDFAction_GetURIPath(page.pdf, action, None, 0) + 1)
        pdfium.FPDFAction_GetURIPath(page.pdf, action, target, len(target))
        pdfium.FPDFLink_GetAnnotRect(link, rect)
        low, high = sorted((rect.bottom, rect.top))
        inset = min((high - low) / 2, 7)
        first = letters.get_index(rect.left + 2, high - inset, 8, 8)
        # A link that runs over reaches to the margin, past its line's last character.
        steps = range(2, int(min(max(rect.right - rect.left, 3), _WIDEST_LINE)), 8)
        ends = (letters.get_index(rect.right - step, low + inset, 8, 8) for step in steps)
        last = next((index for index in ends if index is not None), None)
        if target.value and first is not None and last is not None:
            yield min(first, last), max(first, last) + 1, target.value.decode(errors="replace")


def _with_links(lines: list[Line], text: str, ranges: list[LinkRange], tokens: Tokens) -> list[Line]:
    if not ranges:
        return lines
    characters = list("\0".join(line.text for line in lines))
    origins = [index for index, character in enumerate(characters) for _ in _normalized(character)]
    page, done = "".join(map(_normalized, characters)), 0
    for start, end, target in ranges:
        anchor, before = _normalized(text[start:end]), _normalized(text[max(0, start - 80) : start])
        contexts = (before[len(before) - min(size, len(before)) :] for size in _CONTEXTS)
        tries = ((page.find(c + anchor, since), len(c)) for c in contexts for since in (max(0, done - len(c)), 0))
        if anchor and (at := next((found + skip for found, skip in tries if found >= 0), None)) is not None:
            done = at + len(anchor)
            first, last = origins[at], origins[done - 1]
            opening, ending = tokens.around_link(target)
            characters[first] = opening + characters[first]
            characters[last] += ending
    return [replace(line, text=new) for line, new in zip(lines, "".join(characters).split("\0"), strict=True)]


def _normalized(text: str) -> str:
    """Without the spacing and punctuation that the PDF reader may have changed."""
    return re.sub(r"[\s\0|\\\xad‐–−•-]", "", unicodedata.normalize("NFKD", text))
