"""A resume never leaves less than there was."""

from collections.abc import Sequence

from quoth.runs.result import Gap, Result, Status
from quoth.runs.run import Run


def unanswered(run: Run, status: Status, error: str | None, previous: Result | None, gaps: Sequence[Gap]) -> Result:
    """The result of a run that was stopped or failed, with the answer that it had before, if any."""
    blank = Result(run=run.id, question=run.request.question, mode=run.request.mode, status=status)
    kept = previous if previous and previous.answer else blank
    # Its limits were renewed for this try already, and are not to be renewed again for the next.
    gaps = tuple(gap.model_copy(update={"setback": None}) for gap in kept.gaps or gaps)
    return kept.model_copy(update={"status": status, "error": error, "gaps": gaps, "usage": run.budget.usage})


def better_result(new: Result, previous: Result | None) -> Result:
    """The new one, unless it cites nothing, or was cut short with fewer supported claims than there were."""
    setbacks = [gap for gap in new.gaps if gap.setback]
    if not (previous and _extent(new) < _extent(previous) and (setbacks or not any(_extent(new)))):
        return new
    lasting = (gap for gap in previous.gaps if not gap.setback)
    gaps = tuple(dict.fromkeys((*lasting, *(setbacks or previous.gaps))))
    changes = {"status": "partial", "confidence": "low", "error": None, "gaps": gaps, "usage": new.usage}
    return previous.model_copy(update=changes)


def _extent(result: Result) -> tuple[int, int]:
    return sum(each.verdict == "supported" for each in result.claims), sum(
        bool(each.passages) for each in result.claims
    )
