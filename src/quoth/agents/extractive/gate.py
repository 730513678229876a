"""How likely a candidate is to be right. The weights are a logistic regression, and hold only for these models."""

import math
from collections.abc import Sequence

from quoth.agents.extractive.candidates import Candidate, is_same_answer
from quoth.agents.extractive.questions import is_nested

# Log odds from which an answer is stated, and from which it is only marked in its sentence.
STATED = 1.2
MARKED = -0.3
# Where both readers are this sure that a passage has no answer, nothing else counts.
NO_ANSWER = -3.0
MAX_LACKING_IF_NESTED = 0.3


def likeliest(question: str, candidates: Sequence[Candidate]) -> tuple[Candidate | None, float]:
    """With its log odds."""
    # For "Where is the firm that owns X?", a passage that covers only part of the question gives the firm.
    max_lacking = MAX_LACKING_IF_NESTED if is_nested(question) else math.inf
    odds = {
        each: _log_odds(each, candidates)
        for each in candidates
        if max(each.margins) > NO_ANSWER and not each.lacks_a_name and each.lacking < max_lacking
    }
    best = max(odds, key=odds.__getitem__, default=None)
    return best, odds[best] if best else -math.inf


def _log_odds(candidate: Candidate, candidates: Sequence[Candidate]) -> float:
    rivals = (each.relevance for each in candidates if not is_same_answer(each.text, candidate.text))
    return (
        -0.84
        + 0.062 * _clipped(min(candidate.margins), -6, 10)
        + 0.068 * _clipped(max(candidate.margins), -6, 12)
        + 0.71 * candidate.is_agreed
        + 0.045 * candidate.relevance
        + 0.43 * _clipped(candidate.relevance - max(rivals, default=-10), -4, 4)
        - 0.66 * math.log(len(candidate.text.split()))
        - 0.08 * candidate.lacking
    )


def _clipped(value: float, least: float, most: float) -> float:
    return max(least, min(most, value))
