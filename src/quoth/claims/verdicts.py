"""The rules that turn what code found and what the judge said into a verdict, and a verdict into a mark."""

from collections.abc import Mapping

from quoth.claims.checks import CheckResult
from quoth.claims.implication import follows_from, implies
from quoth.claims.judge import Opinion
from quoth.claims.statements import Statement
from quoth.claims.text import Text, analysed, evidence_of
from quoth.evidence.passage import Passage, with_inputs
from quoth.runs.result import Claim, Verdict

NO_CITATION = "it cites no passage"
OWN_CONCLUSION = "the writer's own conclusion"


def decide(
    statement: Statement, finding: CheckResult, opinion: Opinion | None, passages: Mapping[int, Passage]
) -> Claim | None:
    """None for what claims nothing, such as a plain heading or "I found no later figure"."""

    def claim(verdict: Verdict, reason: str) -> Claim:
        return Claim(text=statement.text, passages=with_inputs(statement.ids, passages), verdict=verdict, reason=reason)

    view, why, quote = (opinion.verdict, opinion.reason, opinion.quote) if opinion else (None, "", "")
    if finding.failure:
        return claim(finding.failure, finding.reason)
    if statement.kind == "label":
        return claim("uncited", NO_CITATION) if view in ("unsupported", "contradicted") else None
    if view == "inference":
        return claim("inference", OWN_CONCLUSION)
    if not statement.ids:
        return None if view == "no_claim" and not finding.absent else claim("uncited", NO_CITATION)
    if view == "unsupported" or view == "contradicted":
        return claim(view, why or "the judge found that the cited passages do not bear it out")
    evidence = evidence_of([passages[each] for each in with_inputs(statement.ids, passages)])
    if finding.absent and not implies(quote, Text(statement.text), finding.absent, evidence):
        return claim("unsupported", f"the cited passages do not hold {', '.join(each.text for each in finding.absent)}")
    if view == "supported":
        return claim("supported", f"implied by “{quote}”" if finding.absent else why)
    return claim("unchecked", "the checks in code passed; no judge gave a verdict")


def settle(statement: Statement, claim: Claim | None, premises: Text, question: str) -> Claim | None:
    """A conclusion or a heading stands on the claims that hold, and may bring in no figure that they lack."""
    if not (claim.verdict == "inference" if claim else statement.kind == "label"):
        return claim
    said = Text(statement.text)
    figures = [
        value.text
        for value in premises.lacks(said)
        if value.spelling == "digits" and not (analysed(question).states(value, said) or follows_from(value, premises))
    ]
    if not figures and (premises.text or not claim):
        return claim
    reason = f"no checked passage holds {', '.join(figures)}" if figures else NO_CITATION
    return Claim(
        text=statement.text,
        passages=statement.ids,
        verdict="unsupported" if statement.ids else "uncited",
        reason=reason,
    )


def marked(statement: Statement, claim: Claim) -> str:
    """The mark is part of the answer's text, so that no output can lose it."""
    if claim.verdict in ("supported", "unchecked"):
        return statement.source
    mark = "[inference]" if claim.holds else f"[⚠ {claim.verdict}]"
    body = statement.source.rstrip(" |")
    return f"{body} {mark}{statement.source[len(body) :]}"
