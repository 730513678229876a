"""A page's geometry, in points from its top left corner, with the page turned so that its text is upright."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def joined(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def holds(self, other: "Box") -> bool:
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def overlap(self, other: "Box") -> float:
        """How much width the two share. Below zero, it is the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def is_level_with(self, other: "Box") -> bool:
        return self.top < other.y < self.bottom or other.top < self.y < other.bottom


@dataclass(frozen=True, slots=True)
class Span(Box):
    """Words on one line with no more than a space between them."""

    text: str
    size: float
    bold: bool
    order: int
    """Its place in the file, which is nearly always the order in which its author wrote."""

    @property
    def baseline(self) -> float:
        return self.bottom - 0.2 * self.size


Line = list[Span]


@dataclass(frozen=True, slots=True)
class Rules:
    """The straight lines drawn on a page: horizontal ones sorted from the top, vertical ones from the left."""

    horizontal: Sequence[Box]
    vertical: Sequence[Box]

    def vertical_between(self, left: float, right: float, y: float) -> list[Box]:
        return [rule for rule in _within(self.vertical, "left", left, right) if rule.top <= y <= rule.bottom]

    def horizontal_between(self, top: float, bottom: float, x: float) -> list[Box]:
        return [rule for rule in _within(self.horizontal, "top", top, bottom) if rule.left <= x <= rule.right]


def _within(rules: Sequence[Box], edge: str, low: float, high: float) -> Sequence[Box]:
    key = attrgetter(edge)
    return rules[bisect_left(rules, low, key=key) : bisect_left(rules, high, key=key)] if rules else ()


@dataclass(frozen=True, slots=True)
class Paragraph(Span):
    lines: int
    page: int


@dataclass(frozen=True, slots=True)
class Table(Box):
    header: list[list[str]]
    rows: list[list[str]]
    order: int
    page: int


def bounds(boxes: Sequence[Box]) -> tuple[float, float, float, float]:
    return (
        min([box.left for box in boxes]),
        min([box.top for box in boxes]),
        max([box.right for box in boxes]),
        max([box.bottom for box in boxes]),
    )


def lines_of(spans: Iterable[Span]) -> list[Line]:
    """Spans grouped by line, from the top down and from left to right."""
    lines: list[Line] = []
    for span in sorted(spans, key=attrgetter("bottom")):
        if lines and span.y < lines[-1][0].bottom:
            lines[-1].append(span)
        else:
            lines.append([span])
    return [sorted(line, key=attrgetter("left")) for line in lines]


@dataclass(frozen=True, slots=True)
class Frame:
    """Turns PDF coordinates into these. `page` is the page's left, bottom, right and top."""

    quarter_turns: int
    page: tuple[float, float, float, float]

    @property
    def height(self) -> float:
        return self.box(*self.page).bottom

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        page_left, page_bottom, page_right, page_top = self.page
        if self.quarter_turns == 0:
            return Box(left - page_left, page_top - top, right - page_left, page_top - bottom)
        if self.quarter_turns == 1:
            return Box(bottom - page_bottom, left - page_left, top - page_bottom, right - page_left)
        if self.quarter_turns == 2:
            return Box(page_right - right, bottom - page_bottom, page_right - left, top - page_bottom)
        return Box(page_top - top, page_right - right, page_top - bottom, page_right - left)
