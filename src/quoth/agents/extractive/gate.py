"""How likely a candidate is to be right. The weights are a logistic regression, and hold only for these models."""

import math
from collections.abc import Mapping, Sequence

from quoth.agents.extractive.candidates import Candidate, is_same_answer
from quoth.agents.extractive.questions import is_nested
from quoth.agents.extractive.versions import other_versions
from quoth.evidence.index import Index
from quoth.evidence.passage import Passage

# Log odds from which an answer is stated, and from which it is only marked in its sentence.
STATED = 1.0
MARKED = 0.0
# Where both readers are this sure that a passage has no answer, nothing else counts.
NO_ANSWER = -3.0
MAX_LACKING_IF_NESTED = 0.3
# How far behind in relevance another answer still counts against the best: in its document, and in another.
RIVAL, RIVAL_ELSEWHERE = 5.0, 8.0


def likeliest(
    question: str, candidates: Sequence[Candidate], passages: Mapping[int, Passage], index: Index
) -> tuple[Candidate | None, float]:
    """With its log odds. Where sources give different answers, none is the likeliest."""
    # For "Where is the firm that owns X?", a passage that covers only part of the question gives the firm.
    max_lacking = MAX_LACKING_IF_NESTED if is_nested(question) else math.inf
    fitting = [each for each in candidates if max(each.margins) > NO_ANSWER and not each.lacks_a_rare_word]
    odds = {each: _log_odds(each, candidates) for each in fitting if each.lacking < max_lacking}
    best = max(odds, key=odds.__getitem__, default=None)
    if not best or any(_is_rival(each, best, passages) for each in fitting):
        return None, -math.inf
    versions = other_versions(question, passages[best.passage_id], passages, index)
    if any(best.text not in passages[each].text for each in versions):
        return None, -math.inf
    return best, odds[best]


def _is_rival(other: Candidate, best: Candidate, passages: Mapping[int, Passage]) -> bool:
    is_elsewhere = passages[other.passage_id].url != passages[best.passage_id].url
    is_close = best.relevance - other.relevance < (RIVAL_ELSEWHERE if is_elsewhere else RIVAL)
    return is_close and min(other.margins) > 0 and not is_same_answer(other.text, best.text)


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
