"""A chart's values stand in the report as a table, and are checked like any other. Only those that hold are drawn."""

from collections.abc import Sequence

from quoth.claims.statements import Statement
from quoth.evidence.markdown import escape
from quoth.runs.result import Chart, Claim, Point


def as_table(chart: Chart) -> str:
    header = f"| {_cell(chart.title)} | {_cell(chart.unit)} |"
    return "\n".join([header, "|---|---:|", *(_row(point, chart) for point in chart.points)])


def with_checked_points(chart: Chart, claims: Sequence[Claim]) -> Chart:
    holding = {(claim.text, claim.passages[:1]) for claim in claims if claim.verdict in ("supported", "unchecked")}
    points = tuple(each for each in chart.points if _as_claimed(each, chart) in holding)
    return chart.model_copy(update={"points": points, "left_out": len(chart.points) - len(points)})


def _as_claimed(point: Point, chart: Chart) -> tuple[str, tuple[int]]:
    """The text and the citation of the claim that the point's row becomes."""
    return Statement(_row(point, chart), 0).text, (point.passage,)


def _row(point: Point, chart: Chart) -> str:
    label = ", ".join(filter(None, (point.series, point.label)))
    return f"| {_cell(label)} | {point.value:,.15g}{' %' if chart.unit == '%' else ''} [{point.passage}] |"


def _cell(text: str) -> str:
    return escape(" ".join(text.split()))
