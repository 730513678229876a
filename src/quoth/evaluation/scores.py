"""Each question's score, and the metrics over all of them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, median
from typing import Literal, Self

from quoth.batch.folder import is_done
from quoth.evaluation.grading import Grade, Label
from quoth.evaluation.matching import Match
from quoth.evaluation.questions import Question
from quoth.runs.result import Record, Result, Usage, Verdict

Outcome = Label | Literal["failed", "ungraded"]
OUTCOMES: tuple[Outcome, ...] = "correct", "incorrect", "not_attempted", "failed", "ungraded"

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Score:
    question: Question
    result: Result
    sentences: Sequence[str]
    match: Match
    grade: Grade | None
    """None if there is no judge, or nothing for it to grade."""

    @property
    def outcome(self) -> Outcome:
        if not self.sentences:  # Finding nothing while search or the model is down says nothing of the researcher.
            return "not_attempted" if is_done(self.result) else "failed"
        if self.grade:
            return self.grade.label or "ungraded"
        return "correct" if self.match.contains_gold else "incorrect"


class Proportion(Record):
    count: int
    share: float
    low: float
    high: float
    """With `low`, Wilson's 95 % interval, which stays sound for few questions and near 0 or 1."""

    @classmethod
    def of(cls, count: int, total: int) -> Self:
        middle = (count + _Z**2 / 2) / (total + _Z**2)
        margin = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
        return cls(count=count, share=count / total, low=round(abs(middle - margin), 4), high=round(middle + margin, 4))


class Metrics(Record):
    """Proportions are of all questions, including those whose runs failed."""

    questions: int
    models: tuple[str, ...]
    judge: str | None
    """The model that graded. With None, `accuracy` and `outcomes` go by plain matching."""
    accuracy: Proportion
    outcomes: dict[Outcome, int]
    unfinished: int
    """How many questions the same command would resume."""
    matched: Proportion
    exact_match: float
    f1: float
    claims: dict[Verdict, int]
    claims_supported: float | None
    """Of the claims that state a fact, which an inference does not."""
    research: Usage
    grading: Usage
    median_seconds: float
    scores: str
    """The path of the file with a row for each question."""

    @classmethod
    def of(cls, scores: Sequence[Score], judge: str | None, path: str) -> Self:
        total, results = len(scores), [each.result for each in scores]
        outcomes = Counter(each.outcome for each in scores)
        claims = Counter(claim.verdict for each in results for claim in each.claims)
        facts = claims.total() - claims["inference"]
        return cls(
            questions=total,
            models=tuple(dict.fromkeys(each.model for each in results if each.model)),
            judge=judge,
            accuracy=Proportion.of(outcomes["correct"], total),
            outcomes={each: outcomes[each] for each in OUTCOMES},
            unfinished=sum(each.outcome == "ungraded" or not is_done(each.result) for each in scores),
            matched=Proportion.of(sum(each.match.contains_gold for each in scores), total),
            exact_match=fmean(each.match.exact for each in scores),
            f1=fmean(each.match.f1 for each in scores),
            claims=dict(claims.most_common()),
            claims_supported=claims["supported"] / facts if facts else None,
            research=sum((each.usage for each in results), Usage()),
            grading=sum((each.grade.usage for each in scores if each.grade), Usage()),
            median_seconds=median(each.usage.seconds for each in results),
            scores=path,
        )
