"""A chart's values stand in the report as a table, and are checked like any other. Only those that hold are drawn."""

from collections.abc import Sequence

from quoth.answer.parsing import parse
from quoth.answer.statements import statements
from quoth.evidence.markdown import escape
from quoth.runs.result import Chart, Claim, Point


def as_table(chart: Chart) -> str:
    header = f"| {_cell(chart.title)} | {_cell(chart.unit)} |"
    return "\n".join([header, "|---|---:|", *(_row(point, chart) for point in chart.points)])


def with_checked_points(chart: Chart, claims: Sequence[Claim]) -> Chart:
    holding = {(claim.text, claim.passages[:1]) for claim in claims if claim.support}
    cells = [each for each in statements(parse(as_table(chart), is_draft=True)) if each.kind == "cell" and each.ids]
    points = tuple(point for point, cell in zip(chart.points, cells, strict=False) if (cell.text, cell.ids) in holding)
    return chart.model_copy(update={"points": points, "left_out": len(chart.points) - len(points)})


def _row(point: Point, chart: Chart) -> str:
    label = ", ".join(filter(None, (point.series, point.label)))
    return f"| {_cell(label)} | {point.value:,.15g}{' %' if chart.unit == '%' else ''} [{point.passage}] |"


def _cell(text: str) -> str:
    return escape(" ".join(text.split()))
