"""A bar or line chart as SVG. Text stays text, so any script renders in the reader's own fonts."""

import math
from collections.abc import Iterator
from html import escape

from quoth.runs.result import Chart, Point

WIDTH, HEIGHT = 720, 420
LEFT, RIGHT, TOP, BOTTOM = 76, 24, 72, 92
COLOURS = ("#2f6fba", "#d9822b", "#3a9b5c", "#b8436b", "#7b5bb5", "#6b7280")
MAX_VALUES_SHOWN = 12


def draw(chart: Chart) -> str:
    plot = _Plot(chart)
    title = f"{chart.title} ({chart.unit})" if chart.unit else chart.title
    parts = [
        f"<title>{_safe(title)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(16, 28, title[:80], "start", 'font-size="16" font-weight="bold"'),
        *plot.value_axis(),
        *plot.label_axis(),
        *plot.data(),
    ]
    if chart.left_out:
        warning = f"{chart.left_out} more failed the check and are not drawn"
        parts.append(_text(WIDTH - RIGHT, HEIGHT - 8, warning, "end", 'fill="#b42318"'))
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12"'
    return f'<svg {frame} fill="#1f2937" role="img">{"".join(parts)}</svg>\n'


class _Plot:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._labels = list(dict.fromkeys(point.label for point in chart.points))
        self._series = list(dict.fromkeys(point.series for point in chart.points))
        self._ticks = _ticks([point.value for point in chart.points])
        self._slot = (WIDTH - LEFT - RIGHT) / len(self._labels)

    def value_axis(self) -> Iterator[str]:
        for tick in self._ticks:
            y, colour = self._y(tick), "#6b7280" if tick == 0 else "#e5e7eb"
            yield f'<path d="M{LEFT} {y:.1f}H{WIDTH - RIGHT}" stroke="{colour}"/>'
            yield _text(LEFT - 8, y + 4, f"{tick:,.6g}" if abs(tick) < 1e6 else f"{tick / 1e6:,.6g}M", "end")

    def label_axis(self) -> Iterator[str]:
        is_crowded = max(map(len, self._labels)) * 7 > self._slot
        for label in self._labels:
            x, y = self._x(label), HEIGHT - BOTTOM + 18
            if is_crowded:
                yield _text(x, y, label[:22], "end", f'transform="rotate(-30 {x:.1f} {y})"')
            else:
                yield _text(x, y, label)

    def data(self) -> Iterator[str]:
        """Each series, with its entry in the legend."""
        for place, name in enumerate(self._series):
            colour = COLOURS[place % len(COLOURS)]
            points = [point for point in self._chart.points if point.series == name]
            yield from self._bars(points, colour, place) if self._chart.kind == "bar" else self._line(points, colour)
            yield _text(LEFT + place * 120, 50, name and f"■ {name[:16]}", "start", f'fill="{colour}"')

    def _bars(self, points: list[Point], colour: str, place: int) -> Iterator[str]:
        width = min(self._slot * 0.7 / len(self._series), 90)
        shift = (place - (len(self._series) - 1) / 2) * width
        for point in points:
            x = self._x(point.label) + shift
            top, base = sorted((self._y(point.value), self._y(0)))
            size = f'width="{width - 1:.1f}" height="{base - top:.1f}"'
            yield f'<rect x="{x - width / 2:.1f}" y="{top:.1f}" {size} fill="{colour}"/>'
            yield self._value_above(x, top, point)

    def _line(self, points: list[Point], colour: str) -> Iterator[str]:
        places = [(self._x(point.label), self._y(point.value)) for point in points]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
        yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2.5"/>'
        for point, (x, y) in zip(points, places, strict=True):
            yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}"/>'
            yield self._value_above(x, y, point)

    def _value_above(self, x: float, y: float, point: Point) -> str:
        return _text(x, y - 8, f"{point.value:,.15g}") if len(self._chart.points) <= MAX_VALUES_SHOWN else ""

    def _x(self, label: str) -> float:
        return LEFT + self._slot * (self._labels.index(label) + 0.5)

    def _y(self, value: float) -> float:
        low, high = self._ticks[0], self._ticks[-1]
        return HEIGHT - BOTTOM - (value - low) / (high - low) * (HEIGHT - TOP - BOTTOM)


def _ticks(values: list[float]) -> list[float]:
    """Round numbers that span the values and zero: an axis that starts elsewhere overstates every change."""
    low, high = min(0, *values), max(0, *values)
    rough = ((high - low) or 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [place * step for place in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{_safe(text)}</text>'


def _safe(text: str) -> str:
    return escape("".join(filter(str.isprintable, text)))
