"""A resume never leaves less than there was."""

from collections.abc import Sequence

from quoth.evidence.language import detect_language
from quoth.runs.result import Gap, Result, Status
from quoth.runs.run import Run
from quoth.wording import wording_for


def unanswered(run: Run, status: Status, error: str | None, previous: Result | None, gaps: Sequence[Gap]) -> Result:
    """The result of a run that was stopped or failed, with the answer that it had before, if any."""
    blank = Result(run=run.id, question=run.request.question, mode=run.request.mode, status=status)
    kept = previous if previous and previous.answer else blank
    # Its limits were renewed for this try already, and are not to be renewed again for the next.
    gaps = tuple(gap.model_copy(update={"setback": None}) for gap in kept.gaps or gaps)
    return kept.model_copy(update={"status": status, "error": error, "gaps": gaps, "usage": run.budget.usage})


def better_result(new: Result, previous: Result | None) -> Result:
    """The new one, unless nothing in it is supported, or was cut short with fewer supported claims than there were."""
    setbacks = [gap for gap in new.gaps if gap.setback]
    if not (previous and _extent(new) < _extent(previous) and (setbacks or _lost_all(new, previous))):
        return new
    lasting = (gap for gap in previous.gaps if not gap.setback)
    gaps = tuple(dict.fromkeys((*lasting, *(setbacks or previous.gaps))))
    reason = previous.reason or wording_for(detect_language(previous.answer)).kept_earlier
    changes = {"status": "partial", "reason": reason, "confidence": "low", "error": None}
    return previous.model_copy(update={**changes, "gaps": gaps, "usage": new.usage})


def _lost_all(new: Result, previous: Result) -> bool:
    return any(had and not has for had, has in zip(_extent(previous), _extent(new), strict=True))


def _extent(result: Result) -> tuple[int, int]:
    return sum(each.verdict == "supported" for each in result.claims), sum(
        bool(each.passages) for each in result.claims
    )
