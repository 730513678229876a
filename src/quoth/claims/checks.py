"""The checks in code. What they fail, no judge can pass."""

from collections.abc import Mapping
from dataclasses import dataclass

from quoth.claims.agreement import agrees, is_like, is_within, names
from quoth.claims.quotations import is_verbatim, quotations_in
from quoth.claims.statements import Statement
from quoth.claims.text import COMMON_TERMS, Text, analysed, evidence_of
from quoth.claims.values import Value
from quoth.evidence.passage import Passage, with_inputs
from quoth.evidence.urls import url_key
from quoth.runs.result import Verdict

NEIGHBOURS = 3


@dataclass(frozen=True)
class CheckResult:
    """What code makes of a statement."""

    failure: Verdict | None = None
    reason: str = ""
    absent: tuple[Value, ...] = ()
    """Values that the passages neither state nor conflict with. They pass only if a judge shows them implied."""


def check(statement: Statement, passages: Mapping[int, Passage], question: str) -> CheckResult:
    if unknown := [each for each in statement.ids if each not in passages]:
        return CheckResult("unsupported", f"it cites [{unknown[0]}], and there is no such passage")
    cited = [passages[each] for each in with_inputs(statement.ids, passages)]
    claim, evidence = Text(statement.text), evidence_of(cited)
    for quotation in quotations_in(statement) if cited else ():
        if not (is_verbatim(quotation, evidence.text) or is_verbatim(quotation, question)):
            return CheckResult("unsupported", f"the quotation “{quotation}” is not word for word in the cited passages")
    absent = []
    for value in evidence.lacks(claim, loosely=False):
        if rival := _rival(value, claim, evidence):
            return CheckResult("contradicted", f"it says {value.text} where the cited passage says {rival.text}")
        # A question's own percentage may be a false premise, if the source has another.
        is_doubtful = value.kind == "percent" and any(each.kind == "percent" for each in claim.lacks(evidence))
        if evidence.states(value, claim) or (analysed(question).states(value, claim) and not is_doubtful):
            continue
        if value.kind != "url":
            absent += [value] if value.spelling == "digits" else []
        elif url_key(value.text) not in {url_key(passage.url) for passage in cited}:
            return CheckResult("unsupported" if cited else "uncited", "it gives an address that no cited passage holds")
    return CheckResult(absent=tuple(absent))


def _rival(value: Value, claim: Text, evidence: Text) -> Value | None:
    """The value that the source has in the place where the claim has `value`."""
    for stated in evidence.values:
        if not is_like(value, stated) or is_within(value, stated) or is_within(stated, value):
            continue
        is_used = any(_uses(other, stated) for other in claim.values if other is not value)
        if (
            _likeness(value, claim, stated, evidence)
            >= (2 if value.kind in ("percent", "identifier") else 3) + 2 * is_used
        ):
            return stated
    return None


def _uses(claimed: Value, stated: Value) -> bool:
    return names(claimed.text, stated.text) if claimed.kind == "identifier" else agrees(claimed, stated)


def _likeness(value: Value, claim: Text, stated: Value, evidence: Text) -> int:
    """How many telling words stand around both values. One that touches both counts twice; other units rule it out."""
    sides = (*claim.around(value), *evidence.around(stated))
    near = [set([term for term in side if term not in COMMON_TERMS][:NEIGHBOURS]) for side in sides]
    before, unit, stated_before, stated_unit = (set(side[:1]) - COMMON_TERMS for side in sides)
    if value.kind == "number" and unit and stated_unit and unit != stated_unit:
        return 0
    return len((near[0] | near[1]) & (near[2] | near[3])) + len(before & stated_before) + len(unit & stated_unit)
