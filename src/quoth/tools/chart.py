"""The `chart` tool. The model gives only data; it is checked with the report, and then code draws it."""

from typing import Annotated, Literal

from pydantic import Field

from quoth.errors import ToolError
from quoth.runs.result import Chart, Point
from quoth.tools.context import ToolContext
from quoth.tools.results import Charted, ToolResult
from quoth.tools.tool import tool

MAX_POINTS = 40


@tool
async def chart(
    context: ToolContext,
    /,
    title: str,
    points: Annotated[list[Point], Field(description="Each value as its passage gives it, with that passage's id.")],
    kind: Literal["bar", "line"] = "bar",
    unit: str = "",
) -> ToolResult:
    """Add a chart to the report. Each value is checked against its passage."""
    if not 2 <= len(points) <= MAX_POINTS:
        raise ToolError(f"A chart has 2 to {MAX_POINTS} points.")
    charted = Charted(Chart(title=title, kind=kind, unit=unit, points=tuple(points)))
    return ToolResult(f"The chart “{title}” will be in the report.", effects=(charted,), is_progress=True)
