"""Spans as lines, and lines as paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from quoth.readers.pdf.captions import is_note
from quoth.readers.pdf.layout import Paragraph, Span, bounds
from quoth.readers.pdf.superscripts import is_superscript, raised_text
from quoth.readers.pdf.words import BREAK, is_right_to_left, join_lines

LIST_MARK = re.compile(r"(?:[-–•·▪■□●○◦‣►➢✓*o]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\])(?: |$)")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]?[⁰¹²³⁴-⁹ⁱᵛˣˡ,]*(?<!,)$")
# In font sizes, from baseline to baseline.
_USUAL_LEADING = 1.2
_WIDEST_LEADING = 2.6


def paragraphs(spans: list[Span], page: int) -> list[Paragraph]:
    lines = list(map(as_line, spans_by_line(spans)))
    leading = _leading(lines)
    groups: list[list[Span]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, leading):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        Paragraph(
            *bounds(group),
            join_lines(line.text for line in group),
            group[0].size,
            all(line.bold for line in group),
            group[0].order,
            len(group),
            page,
        )
        for group in _top_down(groups)
    ]


def _top_down(groups: list[list[Span]]) -> list[list[Span]]:
    """A title may be drawn last, and footnotes from the bottom up: each is moved ahead of what lies right below it."""
    ordered: list[list[Span]] = []
    for group in groups:
        place, last = len(ordered), group[-1]
        while place and ordered[place - 1][0].top > last.y and ordered[place - 1][0].overlap(last) > 0:
            place -= 1
        ordered.insert(place, group)
    return ordered


def spans_by_line(spans: list[Span]) -> Iterator[list[Span]]:
    """In the file's order, which keeps a sidebar apart from the text beside it."""
    run: list[Span] = []
    for span in sorted(spans, key=attrgetter("order")):
        if run and not run[-1].is_level_with(span):
            yield run
            run = []
        run.append(span)
    if run:
        yield run


def as_line(spans: list[Span]) -> Span:
    if len(spans) == 1:
        return spans[0]
    widest = max(spans, key=attrgetter("width"))
    spans = sorted(spans, key=attrgetter("left"), reverse=is_right_to_left(widest.text))
    left, _, right, _ = bounds(spans)
    texts = [span.text for span in spans]
    if is_superscript(spans[0], spans[1]) and spans[0].overlap(spans[1]) > -spans[1].size:
        texts[0] = raised_text(texts[0])  # A note's number, set off from its words.
    return replace(widest, left=left, right=right, text=" ".join(texts))


def _leading(lines: list[Span]) -> float:
    """The spacing of lines that clearly continue a sentence, which may be double."""
    steps = sorted(
        (below.bottom - above.bottom) / below.size
        for above, below in pairwise(lines)
        if below.text[0].isalpha() and not below.text[0].isupper() and not ends_sentence(above.text)
    )
    usual = [step for step in steps if 0.9 < step < _WIDEST_LEADING]
    return usual[len(usual) // 2] if usual else _USUAL_LEADING


def _continues(paragraph: list[Span], line: Span, leading: float) -> bool:
    last = paragraph[-1]
    step = (line.bottom - last.bottom) / line.size
    if not 0.3 < step < _WIDEST_LEADING or last.overlap(line) < 0:
        return False
    if last.text.endswith(BREAK):
        return True
    is_page_number = line.text.isdecimal() and line.left - last.left > 5 * line.size
    if step > max(leading, _USUAL_LEADING) + 0.25 or is_page_number:
        return False
    is_closed, is_short = ends_sentence(last.text), ends_early(paragraph, line)
    if LIST_MARK.match(line.text) and (is_short or is_closed or LIST_MARK.match(paragraph[0].text)):
        return False
    if abs(line.size - last.size) > 0.1 * last.size:
        return line.text[0].islower() and not (is_closed or is_short)
    if line.text[0].islower() or is_right_to_left(line.text):
        return True
    if line.bold != last.bold and (len(paragraph) == 1 or is_closed):
        return False
    is_centred = abs(line.x - last.x) < 2 and abs(line.left - last.left) > 2
    is_indented = line.left - last.left > 0.8 * line.size and len(paragraph) > 1
    if (is_centred or last.bold) and is_note(line.text):  # A title's lines belong together, but not with its note.
        return False
    return is_centred or not (is_short or (is_indented and is_closed))


def ends_early(paragraph: list[Span], line: Span) -> bool:
    """Whether the next line's first word would have fitted at the paragraph's end."""
    margin = max(span.right for span in (paragraph[0], *paragraph[-2:], line))
    first_word = min(len(line.text.partition(" ")[0]), 20) + 1
    return margin - paragraph[-1].right > line.width * first_word / len(line.text) + line.size


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-16:]))
