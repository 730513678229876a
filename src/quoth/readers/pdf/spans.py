"""A page's text with its positions, from PDFium."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from statistics import mode

import pypdfium2
import pypdfium2.raw as pdfium

from quoth.readers.pdf.layout import Box, Frame, Rules, Span, bounds
from quoth.readers.pdf.superscripts import LEAST_RISE, is_superscript, raised_text, with_superscripts
from quoth.readers.pdf.words import BREAK, STRUCK, SUPERSCRIPTS, cleaned
from quoth.readers.strikethrough import CLOSING, without_struck

_LINE = re.compile(rf"[^\s{BREAK}][^\r\n{BREAK}]*{BREAK}?")
_WORD = re.compile(r"\S+")
_LEADER = re.compile(r"\.(?: ?\.){4,}|…{3,}")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|^(?:\w{6}\+)?(?:cm|sf)(?:ss)?bx", re.IGNORECASE)
# In font sizes. A word space is about 0.3, and is stretched in justified text.
_NARROWEST_SPACE = 0.2
_WIDEST_SPACE = 0.7
_WIDEST_STRETCH = 4
_WIDEST_SPACE_IN_FIGURE = 0.36
_PROSE_CHARACTER_WIDTH = 0.56
_LEAST_RISE_OF_SIGN = 0.42
_TALLEST_SUPERSCRIPT = 0.62
_CELL_HINT = re.compile(r"  |\d\S{0,3} \S{0,3}\d|\d\S?$")
_RIGHT_TO_LEFT_WORD = re.compile("[\u0591-\u05f2\u0620-\u065f\u0671-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]{2,}")
_SMALL_WORD = re.compile(r" [a-zß-ÿа-я]")
_NEXT_FIGURE = re.compile(r"(?<=[\d)%–] )[-−($]{0,2}\d")
_PATH = re.compile(r"/\S*")
_NEXT_WORD = re.compile(r" \S+")
# In points.
_WIDEST_UNDERSCORE = 5
_MIN_FONT_SIZE = 2


class PageText:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._rect, self._other_rect, self._matrix = pdfium.FS_RECTF(), pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._edges = [ctypes.c_double() for _ in range(4)]
        self._font_name = ctypes.create_string_buffer(256)
        self.struck: set[int] = set()
        """The indices of the characters to leave out."""
        self._load(page)
        self.frame = Frame(self._dominant_turns(), page.get_bbox())
        if page.get_rotation() != 90 * self.frame.quarter_turns:
            # PDFium takes lines that run sideways for the words of one line, and sorts them.
            page.set_rotation(90 * self.frame.quarter_turns)
            self._load(page)
        self._text: str = _RIGHT_TO_LEFT_WORD.sub(self._in_reading_order, self._text)

    def __len__(self) -> int:
        return len(self._text)

    def spans(self, rules: Rules) -> list[Span]:
        spans: list[Span] = []
        for line in _LINE.finditer(self._text):
            for span in filter(None, self._line_spans(line.start(), line.start() + len(line[0].rstrip()), rules)):
                if spans and (whole := _rejoined(spans[-1], span, rules)):
                    spans[-1] = whole
                else:
                    spans.append(span)
        return spans

    def remaining(self) -> str:
        """With a space for each character that is struck out."""
        return "".join(" " if index in self.struck else character for index, character in enumerate(self._text))

    def add_underscores(self, lines: list[Box]) -> None:
        """TeX's default fonts have no underscore, so it draws one. PDFium sees a space, which cuts an address short."""
        short = [line for line in lines if line.width < _WIDEST_UNDERSCORE]
        for path in _PATH.finditer(self._text) if short else ():
            end = path.end()
            while (rest := _NEXT_WORD.match(self._text, end)) and self._has_line_after(end - 1, short):
                self._text = f"{self._text[:end]}_{self._text[end + 1 :]}"
                end = rest.end()

    def _has_line_after(self, index: int, lines: list[Box]) -> bool:
        right, baseline = self._box(index).right, self.baseline(index)
        return any(abs(line.left - right) < 1.5 and abs(line.y - baseline) < 1 for line in lines)

    def characters(self, start: int, end: int) -> Iterator[Span]:
        """Each upright character as a span of its own."""
        for index, character in enumerate(self._text[start:end], start):
            if character not in "\r\n" and self._turns(index) == self.frame.quarter_turns:
                box, size, baseline = self._box(index), self._size(index), self.baseline(index)
                if box.width:
                    top, bottom = baseline - 0.8 * size, baseline + 0.2 * size
                    yield Span(box.left, top, box.right, bottom, character, size, False, index)

    def _line_spans(self, start: int, end: int, rules: Rules) -> list[Span | None]:
        size = self._size(start)
        whole = self._extent(start, end)
        if self._turns(start) != self.frame.quarter_turns:
            return [self._span(start, end, whole, self._text[start:end])]
        if self._is_prose(start, end, whole, size) and not rules.vertical_between(whole.left, whole.right, whole.y):
            pieces = [(start, end, whole)]
        else:
            pieces = self._pieces(start, end, size, rules)
        return [self._span(start, end, box, self._with_superscripts(start, end)) for start, end, box in pieces]

    def within(self, rect: pdfium.FS_RECTF) -> str:
        if self.struck:
            area = self.frame.box(rect.left, rect.bottom, rect.right, rect.top)
            inside = [index for index, box in enumerate(self._boxes) if area.holds(box)]
            return cleaned("".join(without_struck([(self._text[index], index in self.struck) for index in inside])))
        return cleaned(self._page.get_text_bounded(rect.left, rect.bottom, rect.right, rect.top).replace("\ufffe", ""))

    @cached_property
    def _boxes(self) -> list[Box]:
        return [self._box(index) for index in range(len(self._text))]

    def _is_prose(self, start: int, end: int, box: Box, size: float) -> bool:
        """Whether a line is one run of text, too dense to hide a gap. Placing every word takes twice as long."""
        return (
            end - start > 40
            and box.width < _PROSE_CHARACTER_WIDTH * size * (end - start)
            and not _CELL_HINT.search(self._text, start, end)
            and pdfium.FPDFText_CountRects(self._handle, start, end - start) == 1
        )

    def _pieces(self, start: int, end: int, size: float, rules: Rules) -> list[tuple[int, int, Box]]:
        """A line cut at gaps, and at vertical rules too, as cells may stand closer together than words."""
        words = [(*word.span(), self._extent(*word.span())) for word in _WORD.finditer(self._text, start, end)]
        gaps = [-before.overlap(box) / size for (_, _, before), (_, _, box) in pairwise(words)]
        is_justified = len(gaps) > 1 and len(_SMALL_WORD.findall(self._text, start, end)) > len(gaps) / 2
        stretched = min(1.2 * min(gaps), _WIDEST_STRETCH) if is_justified else 0
        pieces = [words[:1]]
        for ((_, _, before), (first, last, box)), gap in zip(pairwise(words), gaps, strict=True):
            is_near = gap < max(self._widest_space(first), stretched) and before.is_level_with(box)
            if not is_near or rules.vertical_between(before.right - 1, box.left + 1, box.y):
                pieces.append([])
            pieces[-1].append((first, last, box))
        return [(piece[0][0], piece[-1][1], Box(*bounds([box for _, _, box in piece]))) for piece in pieces]

    def _widest_space(self, word: int) -> float:
        """In a file with explicit space characters, one that PDFium generated separates two cells."""
        if self._has_explicit_spaces and pdfium.FPDFText_IsGenerated(self._handle, word - 1):
            return _NARROWEST_SPACE
        return _WIDEST_SPACE_IN_FIGURE if _NEXT_FIGURE.match(self._text, word) else _WIDEST_SPACE

    @cached_property
    def _has_explicit_spaces(self) -> bool:
        spaces = islice(_SMALL_WORD.finditer(self._text), 30)
        supplied = [pdfium.FPDFText_IsGenerated(self._handle, space.start()) for space in spaces]
        return sum(supplied) < len(supplied) / 10

    def _span(self, start: int, end: int, box: Box, text: str) -> Span | None:
        unmarked = start + (len(text.rstrip(SUPERSCRIPTS).rstrip()) or len(text))
        if self.struck and not self.struck.isdisjoint(range(start, end)):
            text = self._without_struck(start, text).strip()
            if not text or (start in self.struck and text[0] in CLOSING):
                text = STRUCK + text
        if not (text := cleaned(text)):
            return None
        # The middle character gives the font, as a span may open with a bullet and close with footnote marks.
        middle = (start + unmarked - 1) // 2
        while self._text[middle].isspace():
            middle += 1
        size, baseline = self._size(middle), self.baseline(middle)
        bold = self._is_bold(unmarked - 1) and self._is_bold(middle)
        return Span(box.left, baseline - 0.8 * size, box.right, baseline + 0.2 * size, text, size, bold, start)

    def _without_struck(self, start: int, text: str) -> str:
        """A space goes with the struck word after it, as one that PDFium supplied lies under no line."""
        runs = [
            (character, index in self.struck or (character == " " and index + 1 in self.struck))
            for index, character in enumerate(text, start)
        ]
        return "".join(without_struck(runs))

    def baseline(self, index: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return self.frame.box(self._x.value, self._y.value, self._x.value, self._y.value).top

    def _with_superscripts(self, start: int, end: int) -> str:
        line: list[tuple[float, float]] = []

        def is_raised(offset: int) -> bool:
            if not line:
                # The text may open or close with a superscript, so its largest character gives the baseline.
                base = max((start, (start + end - 1) // 2, end - 1), key=self._size)
                line.append((self.baseline(base), self._size(base)))
            return self._is_raised(start + offset, *line[0])

        return with_superscripts(self._text[start:end], is_raised)

    def _is_raised(self, index: int, baseline: float, size: float) -> bool:
        """By its ink, as a font's own superscript glyphs have the size and the baseline of the text around them."""
        character = self._text[index]
        left, right, bottom, top = self._edges
        pdfium.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        ink = self.frame.box(left.value, bottom.value, right.value, top.value)
        rise = (baseline - ink.bottom) / size
        if character.isalnum() and rise > LEAST_RISE and ink.height < _TALLEST_SUPERSCRIPT * size:
            return True
        if character in "-−–" and rise > _LEAST_RISE_OF_SIGN:
            return True
        return rise > 0 and baseline - self.baseline(index) > LEAST_RISE * size and self._size(index) < 0.9 * size

    def _load(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        self._text = self._characters()

    def _characters(self) -> str:
        """One for each of PDFium's indices. Its quick way leaves out characters that have no Unicode value."""
        count = self._page.count_chars()
        text: str = self._page.get_text_range()
        if len(text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(chr(code) if 0 < code <= sys.maxunicode else "\ufffd" for code in codes)
        # Dot leaders count as white space.
        return _LEADER.sub(lambda dots: " " * len(dots[0]), text.replace("\ufffe", BREAK).replace("\x02", BREAK))

    def _in_reading_order(self, word: re.Match[str]) -> str:
        """PDFium gives some Arabic words backwards."""
        if self._box(word.start()).x >= self._box(word.end() - 1).x:
            return word[0]
        return "".join(self._text[index] for index in sorted(range(*word.span()), key=lambda i: -self._box(i).x))

    def _dominant_turns(self) -> int:
        """The page's own rotation does not say which way its text runs."""
        sample = range(0, len(self._text), len(self._text) // 15 + 1)
        return mode([self._turns(index) for index in sample if not self._text[index].isspace()] or [0])

    def _turns(self, index: int) -> int:
        pdfium.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4

    def _box(self, index: int) -> Box:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, rect)
        return self.frame.box(rect.left, rect.bottom, rect.right, rect.top)

    def _extent(self, start: int, end: int) -> Box:
        """Around the first and the last character, in one box, as making boxes is the main cost of a page."""
        one, other = self._rect, self._other_rect
        pdfium.FPDFText_GetLooseCharBox(self._handle, start, one)
        pdfium.FPDFText_GetLooseCharBox(self._handle, end - 1, other)
        left, bottom = min(one.left, other.left), min(one.bottom, other.bottom)
        return self.frame.box(left, bottom, max(one.right, other.right), max(one.top, other.top))

    def _size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self._handle, index, self._matrix)
        size: float = pdfium.FPDFText_GetFontSize(self._handle, index) * math.hypot(self._matrix.c, self._matrix.d)
        if size < _MIN_FONT_SIZE:
            # Bitmap fonts carry their size in their glyphs.
            box = self._box(index)
            size = box.bottom - box.top
        return max(round(size, 1), 0.1)

    def _is_bold(self, index: int) -> bool:
        self._font_name.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._font_name, len(self._font_name), None)
        return bool(_BOLD.search(self._font_name.value))


def _rejoined(before: Span, span: Span, rules: Rules) -> Span | None:
    """PDFium breaks a line at superscripts and subscripts. None if the two are not the parts of such a line."""
    gap = (span.left - before.right) / before.size
    is_raised = is_superscript(span, before)
    if not (-0.15 < gap < (0.35 if is_raised else 0.1) and before.is_level_with(span)):
        return None
    if rules.vertical_between(before.right - 1, span.left + 1, span.y):
        return None
    head = raised_text(before.text) if is_superscript(before, span) else before.text
    text = head + (" " if gap >= 0.1 else "") + (raised_text(span.text) if is_raised else span.text)
    return replace(span if span.size > before.size else before, left=before.left, right=span.right, text=text)
