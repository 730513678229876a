"""Exponents and footnote marks, which a PDF shows only by where their glyphs stand."""

import re
from collections.abc import Callable

from quoth.readers.pdf.layout import Span
from quoth.readers.typography import superscript

ROMAN_SUPERSCRIPTS = "ⁱᵛˣˡ"
LEAST_RISE = 0.2
"""In font sizes."""

_ROMAN = str.maketrans("ivxl", ROMAN_SUPERSCRIPTS)
# Word numbers its endnotes i, ii, iii.
_NUMERAL = re.compile(r"\d+|[ivxl]+\b|^[ivxl]+")
_SIGNS = "-−–+(),"


def raised_text(text: str) -> str:
    return text.translate(_ROMAN) if re.fullmatch("[ivxl]+", text) else superscript(text)


def is_superscript(span: Span, beside: Span) -> bool:
    return span.size < 0.85 * beside.size and span.bottom < beside.bottom - LEAST_RISE * beside.size


def with_superscripts(text: str, is_raised: Callable[[int], bool]) -> str:
    """Only the ends of each numeral are tested, as placing every character is slow. The length stays the same."""
    done = 0
    for numeral in _NUMERAL.finditer(text):
        first, last = numeral.span()
        if is_raised(last - 1):
            start, end = last - 1, last
            while start > done and (text[start - 1].isalnum() or text[start - 1] in _SIGNS) and is_raised(start - 1):
                start -= 1
        elif first == 0 and last > 1 and is_raised(0):
            start, end = 0, next(index for index in range(last) if not is_raised(index))
        else:
            continue
        is_part = end < len(text) and (text[end].isalpha() or text[end] == ".") and is_raised(end)
        if not is_part:
            text, done = text[:start] + raised_text(text[start:end]) + text[end:], end
    return text
