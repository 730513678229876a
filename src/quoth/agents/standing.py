"""The status and confidence of an answer, by one rule that errs towards doubt. docs/verdicts.md states it."""

from collections.abc import Iterator, Sequence

from quoth.agents.context import ModeResult
from quoth.runs.result import CitedPassage, Claim, Confidence, Status
from quoth.wording import Wording

LEAST_SHARE_HOLDING = 0.8


def shortfalls(outcome: ModeResult, words: Wording, *, is_audit: bool) -> Iterator[str]:
    """Each reason why an answer that cites evidence is only partial, in plain words."""
    answer = outcome.answer
    claims = [each for each in answer.claims if each.verdict != "advice"]
    failed = [each for each in claims if each.has_failed]
    if outcome.limit:
        yield words.cut_off.format(outcome.limit.description)
    if broken := [gap for gap in outcome.gaps if gap.setback]:
        yield words.parts_failed.format(len(broken))
    if unjudged := sum(each.verdict == "unchecked" for each in claims) if answer.judge_error or is_audit else 0:
        yield words.not_judged.format(unjudged, len(claims), str(answer.judge_error or words.no_judge).rstrip("."))
    is_grave = is_audit or claims[:1] == failed[:1] or any(each.verdict == "contradicted" for each in failed)
    if failed and (is_grave or len(failed) > len(claims) * (1 - LEAST_SHARE_HOLDING) + 1e-9):
        yield words.claims_failed.format(len(failed), len(claims))
    elif outcome.is_only_quotes:
        yield words.only_quotes
    elif not answer.answered:
        yield words.left_open
    elif not (unjudged or any(each.support or (each.verdict == "inference" and each.passages) for each in claims)):
        yield words.nothing_supported


def confidence(status: Status, claims: Sequence[Claim], passages: Sequence[CitedPassage]) -> Confidence:
    verdicts = [claim.verdict for claim in claims if claim.verdict != "advice"]
    if status != "answered" or "unchecked" in verdicts:
        return "low"
    is_mostly_sourced = verdicts.count("supported") * 2 >= len(verdicts)
    is_flawless = set(verdicts) <= {"supported", "inference"} and all(each.kind != "snippet" for each in passages)
    return "high" if is_flawless and is_mostly_sourced else "medium"
