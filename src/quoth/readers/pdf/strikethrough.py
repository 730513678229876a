"""Which characters of a page are struck out, by a drawn line or by a reviewer's annotation.

A PDF does not say what a line is for. One strikes text out if it is thin, runs through the middle of the letters, and
starts and ends with them. Underlines and fraction bars miss the middle, and table rules and gridlines run on.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from quoth.readers.pdf.layout import Box, Span
from quoth.readers.pdf.spans import PageText

# In font sizes. Heights are above the baseline.
_LOWEST = 0.14
_HIGHEST = 0.5
_HIGHEST_IN_SUPERSCRIPT = 0.7
_THICKEST = 0.2
_OVERHANG = 0.4
_OVERHANG_AT_SPACE = 2  # PDFium gives a row of spaces as one.
# In points.
_WIDEST_DASH_GAP = 6
_MIN_COVERED_SHARE = 0.4

_Placed = TypeVar("_Placed", bound=Box)


def find_struck(text: PageText, spans: list[Span], lines: list[Box], annotated: list[Box]) -> tuple[set[int], set[Box]]:
    """The indices of the struck characters, and which of the horizontal lines strike them."""
    lines = sorted(lines, key=attrgetter("y"))
    heights: set[float] = set()
    characters: list[Span] = []
    levels = [line.y for line in lines]
    ends = [*(span.order for span in spans[1:]), len(text)]
    for span, end in zip(spans, ends, strict=False) if lines or annotated else ():
        # Placing every character is slow, and few spans are crossed by anything.
        near = lines[bisect_left(levels, span.top) : bisect_left(levels, span.bottom + span.size / 3)]
        crossing = {round(line.y, 1) for line in _crossing(span, text.baseline(span.order), near)} if near else set()
        if crossing or (annotated and any(map(span.is_level_with, annotated))):
            heights |= crossing
            characters += text.characters(span.order, end)
    if not characters:
        return set(), set()
    characters.sort(key=attrgetter("y"))
    struck = {c.order for area in annotated for c in _between(characters, area.top, area.bottom) if area.holds(c)}
    tallest = max(character.size for character in characters)
    strikes: set[Box] = set()
    for y, level in groupby(lines, lambda line: round(line.y, 1)):
        if y in heights:
            crossed = [c for c in _between(characters, y - tallest, y + tallest) if _LOWEST < _height(y, c) < _HIGHEST]
            for line, under in _strikes(list(level), crossed):
                strikes.add(line)
                struck.update(character.order for character in under)
    return struck, strikes


def _between(boxes: Sequence[_Placed], top: float, bottom: float) -> Sequence[_Placed]:
    """`boxes` is sorted from the top down."""
    key = attrgetter("y")
    return boxes[bisect_left(boxes, top, key=key) : bisect_left(boxes, bottom, key=key)]


def _height(y: float, span: Span) -> float:
    return (span.baseline - y) / span.size


def _crossing(span: Span, first_baseline: float, lines: list[Box]) -> Iterator[Box]:
    """A span's own baseline is that of its middle character, which may be a superscript."""
    top = min(span.baseline, first_baseline) - _HIGHEST_IN_SUPERSCRIPT * span.size
    bottom = max(span.baseline, first_baseline) - _LOWEST * span.size
    half = span.size / 2  # A strike may start at the space after the span.
    return (line for line in lines if top <= line.y < bottom and line.height < half and line.overlap(span) > -half)


def _strikes(lines: list[Box], characters: list[Span]) -> Iterator[tuple[Box, list[Span]]]:
    """Of lines at one height, each that strikes, with its characters."""
    for chain in _chains(lines):
        covered = [(line, [c for c in characters if _covers(line, c)]) for line in chain]
        whole = Box(chain[0].left, chain[0].top, max(line.right for line in chain), chain[0].bottom)
        chain_fits = _fits(whole, [character for _, under in covered for character in under])
        for line, under in covered:
            # A struck tab makes a chain overhang. Its parts still count, unless they are as short as dashes.
            if chain_fits or (_fits(line, under) and line.width > under[0].size):
                yield line, under


def _chains(lines: list[Box]) -> list[list[Box]]:
    """Lines that continue each other: a strike may be drawn word by word, and a gridline dash by dash."""
    chains: list[list[Box]] = []
    right = float("-inf")
    for line in sorted(lines, key=attrgetter("left")):
        if line.left > right + _WIDEST_DASH_GAP:
            chains.append([])
        chains[-1].append(line)
        right = max(right, line.right)
    return chains


def _covers(line: Box, character: Span) -> bool:
    return line.left <= character.x <= line.right and line.height <= _THICKEST * character.size


def _fits(line: Box, characters: list[Span]) -> bool:
    if not characters:
        return False
    first, last = min(characters, key=attrgetter("left")), max(characters, key=attrgetter("right"))
    return (
        first.left - line.left < _overhang(first)
        and line.right - last.right < _overhang(last)
        and sum(character.width for character in characters) > _MIN_COVERED_SHARE * line.width
    )


def _overhang(character: Span) -> float:
    return character.size * (_OVERHANG_AT_SPACE if character.text.isspace() else _OVERHANG)
