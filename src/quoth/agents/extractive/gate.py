"""How likely a candidate is to be right. The weights are a logistic regression, and hold only for these models."""

import math
from collections.abc import Sequence

from quoth.agents.extractive.candidates import Candidate, is_same_answer

# Log odds from which an answer is stated, and from which it is only marked in its sentence.
STATED = 1.1
MARKED = -0.7
# Where both readers are this sure that a passage has no answer, nothing else counts.
NO_ANSWER = -3.0


def likeliest(candidates: Sequence[Candidate]) -> tuple[Candidate | None, float]:
    """With its log odds."""
    odds = {
        each: _log_odds(each, candidates)
        for each in candidates
        if max(each.margins) > NO_ANSWER and not each.lacks_a_name
    }
    best = max(odds, key=odds.__getitem__, default=None)
    return best, odds[best] if best else -math.inf


def _log_odds(candidate: Candidate, candidates: Sequence[Candidate]) -> float:
    rivals = (each.relevance for each in candidates if not is_same_answer(each.text, candidate.text))
    return (
        -0.67
        + 0.068 * _clipped(min(candidate.margins), -6, 10)
        + 0.098 * _clipped(max(candidate.margins), -6, 12)
        + 0.79 * candidate.is_agreed
        + 0.40 * _clipped(candidate.relevance - max(rivals, default=-10), -4, 4)
        - 0.52 * math.log(len(candidate.text.split()))
        - 0.37 * candidate.lacking
    )


def _clipped(value: float, least: float, most: float) -> float:
    return max(least, min(most, value))
