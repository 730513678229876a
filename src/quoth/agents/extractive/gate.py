"""How likely a candidate is to be right. The weights are a logistic regression, and hold only for these models."""

import math
import re
from collections.abc import Sequence

from quoth.agents.extractive.candidates import Candidate, is_same_answer
from quoth.evidence.terms import key_terms

# Log odds from which an answer is stated, and from which it is only marked in its sentence.
STATED = 1.1
MARKED = -0.7

# No words of a passage answer these, though a reader will point to some: yes or no, why, how to, and comparisons.
_NEEDS_REASONING = re.compile(
    r"""^\W*(?: is|are|was|were|do|does|did|has|have|had|can|could|should|will|would )\b | \bwhy\b
        | ^\W*how\ (?: do|does|can|did|to|is|are|should )\b
        | \b(?: or|both|more|same|than|compare[sd]?|difference )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_FOR_A_NUMBER = re.compile(
    r"\bhow (?:many|much|long|big|large|often|wide|old|far|deep)\b"
    r"|\bwh(?:at|ich) (?:year|port|number|percent|version|size)",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|hundred|thousand|[mb]illion|half|once|twice)\b",
    re.IGNORECASE,
)


def likeliest(question: str, candidates: Sequence[Candidate]) -> tuple[Candidate | None, float]:
    """With its log odds."""
    odds = {each: _log_odds(each, candidates) for each in candidates if _could_answer(question, each)}
    best = max(odds, key=odds.__getitem__, default=None)
    return best, odds[best] if best else -math.inf


def _could_answer(question: str, candidate: Candidate) -> bool:
    is_echo = set(key_terms(candidate.text, "en")) <= set(key_terms(question, "en"))
    lacks_its_number = _ASKS_FOR_A_NUMBER.search(question) and not _NUMBER.search(candidate.text)
    return not (is_echo or lacks_its_number or candidate.lacks_a_name or _NEEDS_REASONING.search(question))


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
