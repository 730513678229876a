"""A PDF's links. They are annotations, so each is located in the text by the characters under and before it."""

import ctypes
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from quoth.evidence.urls import URL
from quoth.readers import pdf
from quoth.readers.cited.lines import Line, lines_of
from quoth.readers.cited.tokens import Tokens
from quoth.readers.pdf.pages import struck_characters

_LinkRange = tuple[int, int, str]
"""A link's first character, the one after its last, and its target."""

_REST_OF_URL = re.compile(r"\r\n(?!https?:|www\.|\[|\d{1,3}[.)]?\s)(\S+)(\r\n|\Z)?")
_URL_HINT = re.compile(r"[/_=%&?]\w|\w/|\w[.-]\w{2}.*[.-]\w|\.(?:com|org|html?|pdf)\b")
_CONTEXTS = (40, 10, 3, 0)


def read(data: bytes, tokens: Tokens) -> tuple[str, list[Line]]:
    document = pdf.read(data, tokens.url)
    pages: dict[int, list[Line]] = defaultdict(list)
    for line in lines_of(document.blocks):
        pages[line.page].append(line)
    with pypdfium2.PdfDocument(data) as file:
        for number, lines in pages.items():
            with closing(file[number - 1]) as page:
                pages[number] = _with_links(lines, *_links(page), tokens)
    return document.title, [line for lines in pages.values() for line in lines]


def _links(page: pypdfium2.PdfPage) -> tuple[str, list[_LinkRange]]:
    struck = struck_characters(page)
    letters = page.get_textpage()
    codes = (ord(" ") if i in struck else pdfium.FPDFText_GetUnicode(letters, i) for i in range(letters.count_chars()))
    text = "".join("-" if code in (2, 0xFFFE) else chr(min(code, 0x10FFFF)) for code in codes)
    ranges: list[_LinkRange] = []
    for start, end, target in sorted(_link_annotations(page, letters)):
        if ranges and ranges[-1][2] == target and not _normalized(text[ranges[-1][1] : start]):
            start = ranges.pop()[0]  # One link, over two lines.
        ranges.append((start, end, target))
    covered = {index for start, end, _ in ranges for index in range(start, end)}
    return text, sorted(ranges + [place for place in _urls_in_text(text) if covered.isdisjoint(range(*place[:2]))])


def _link_annotations(page: pypdfium2.PdfPage, letters: pypdfium2.PdfTextPage) -> Iterator[_LinkRange]:
    position, link, rect = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        target = ctypes.create_string_buffer(pdfium.FPDFAction_GetURIPath(page.pdf, action, None, 0) + 1)
        pdfium.FPDFAction_GetURIPath(page.pdf, action, target, len(target))
        pdfium.FPDFLink_GetAnnotRect(link, rect)
        low, high = sorted((rect.bottom, rect.top))
        inset = min((high - low) / 2, 7)
        first = letters.get_index(rect.left + 2, high - inset, 8, 8)
        last = letters.get_index(rect.right - 2, low + inset, 8, 8)
        if target.value and first is not None and last is not None:
            yield min(first, last), max(first, last) + 1, target.value.decode(errors="replace")


def _urls_in_text(text: str) -> Iterator[_LinkRange]:
    """Addresses in the text, each with what of it ran over to the next lines."""
    for url in URL.finditer(text):
        end = url.end() + text.startswith(("_\r", ".\r", "?\r"), url.end())
        fills_line = text[url.start() - 1 : url.start()] in "\n"
        while (rest := _REST_OF_URL.match(text, end)) and (
            _URL_HINT.search(rest[1])
            or text[end - 1] in "-_=&"
            or (text[end - 1] != "." and rest[2] is not None and fills_line and not rest[1][0].isupper())
        ):
            end, fills_line = rest.end(1), True
        if whole := URL.match(text[url.start() : end].replace("\r\n", "")):
            yield url.start(), end - (len(whole.string) - whole.end()), whole[0]


def _with_links(lines: list[Line], text: str, ranges: list[_LinkRange], tokens: Tokens) -> list[Line]:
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
