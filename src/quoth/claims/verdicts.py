"""The rules that turn what code found and what the judge said into a verdict.

Code overrules the judge only where it is sure: on an id that does not exist, words that are not the source's, and a
value that neither stands in the evidence nor is shown to follow from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from quoth.answer.statements import Statement
from quoth.claims.arithmetic import operands_of
from quoth.claims.checks import CheckResult, Missing
from quoth.claims.evidence import Evidence, Part
from quoth.claims.implication import implies
from quoth.claims.judge import Opinion
from quoth.claims.mentions import Mention, mentions_in, telling_terms
from quoth.claims.operands import Derivation
from quoth.claims.quotations import is_verbatim
from quoth.claims.support import Located, find_support, is_findable, quoted_parts
from quoth.runs.result import FAILING_VERDICTS, Support, Verdict

NO_CITATION = "it cites no passage"
OWN_CONCLUSION = "the writer's own conclusion"
OWN_ADVICE = "the writer's own recommendation, assumption or example"
NOT_JUDGED = "the checks in code passed; no judge gave a verdict"
LARGEST_COUNT = 50


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict | None
    """None for what claims nothing, such as a plain heading or "I found no later figure"."""
    reason: str = ""
    support: tuple[Support, ...] = ()

    @property
    def has_failed(self) -> bool:
        return self.verdict in FAILING_VERDICTS


@dataclass(frozen=True)
class Premises:
    question: Evidence
    answer: Evidence
    """With the question."""
    any_hold: bool


def decide(checked: CheckResult, opinion: Opinion | None, question: str, holding: Sequence[str] = ()) -> Ruling:
    """`holding` are the texts of the answer's supported claims, from which a conclusion may take its figures."""
    premises = Premises(Evidence({}, question), Evidence({}, question, *holding), bool(holding))
    statement, view = checked.statement, opinion.verdict if opinion else None
    if checked.failure:
        return Ruling("unsupported", checked.failure)
    if opinion and view in ("unsupported", "contradicted"):
        verdict: Verdict = "contradicted" if view == "contradicted" else _unbacked(statement)
        return Ruling(verdict, opinion.reason or "the judge found that nothing cited bears it out")
    if checked.misquotation and statement.ids and view != "advice":
        return Ruling(
            "unsupported", f"the quotation “{checked.misquotation}” is not word for word in the cited passages"
        )
    addresses = [each for each in checked.missing if each.mention.value.kind == "url"]
    if addresses and not (view == "advice" and statement.kind == "code"):
        return _failure(statement, addresses)
    if view == "advice" or (view == "no_claim" and statement.kind == "code"):
        return Ruling("advice", OWN_ADVICE)
    if view == "no_claim":
        amounts = [each for each in checked.missing if _is_amount(each) and not premises.answer.stating(each.mention)]
        return _failure(statement, amounts) if amounts else Ruling(None)
    if opinion is None:
        return _without_judge(checked, premises)
    return _as_conclusion(checked, opinion, premises) if view == "inference" else _as_fact(checked, opinion, premises)


def _as_fact(checked: CheckResult, opinion: Opinion, premises: Premises) -> Ruling:
    statement, evidence = checked.statement, checked.evidence
    # What a cited claim rests on must be in its own passages. The question's values may serve in its arithmetic.
    unexplained, anchors, workings = _explain(checked, opinion, premises.question)
    anchors += (*checked.anchors, *([] if checked.anchors else quoted_parts(opinion.quote, evidence)))
    is_placed = anchors or is_findable(statement, evidence)
    if not statement.ids and (unexplained or not is_placed):
        # The judge saw it borne out by the answer, and not by a passage. A bare "Yes." or a title needs no more.
        if statement.is_label or statement.kind == "code" or len(telling_terms(statement.words)) <= 1 or unexplained:
            conclusion = _as_conclusion(checked, opinion, premises)
            return Ruling(None) if statement.is_label and not conclusion.has_failed else conclusion
        return Ruling("uncited", NO_CITATION)
    if unexplained:
        return _failure(statement, unexplained)
    return Ruling("supported", "; ".join(workings), find_support(statement, evidence, anchors))


def _as_conclusion(checked: CheckResult, opinion: Opinion, premises: Premises) -> Ruling:
    """It may bring in no figure but a count of what the answer lists, or one that it works out."""
    known = premises.question if checked.statement.kind == "cell" and checked.statement.ids else premises.answer
    missing = tuple(each for each in checked.missing if not (known.stating(each.mention) or _is_count(each)))
    unexplained, _, workings = _explain(replace(checked, missing=missing), opinion, known)
    if unexplained:
        return _failure(checked.statement, unexplained)
    if not (checked.statement.ids or premises.any_hold):
        return Ruling(None) if checked.statement.is_label else Ruling("uncited", NO_CITATION)
    return Ruling("inference", "; ".join([OWN_CONCLUSION, *workings]))


def _without_judge(checked: CheckResult, premises: Premises) -> Ruling:
    """Only a judge can show that a value is derived, so a missing one may be right. It is still not passed."""
    statement = checked.statement
    missing = [each for each in checked.missing if statement.ids or not premises.answer.stating(each.mention)]
    if missing:
        return _failure(statement, missing)
    if statement.ids:
        is_placed = checked.anchors or is_findable(statement, checked.evidence)
        return Ruling(
            "unchecked", NOT_JUDGED, find_support(statement, checked.evidence, checked.anchors) if is_placed else ()
        )
    return Ruling("unchecked", NOT_JUDGED)


def _explain(
    checked: CheckResult, opinion: Opinion, premises: Evidence
) -> tuple[list[Missing], list[Located], list[str]]:
    """The missing values that the judge has not shown to follow; and for the others, where from and how."""
    if not checked.missing:
        return [], [], []
    places = {mention: (number, part) for number, part, mention in (*checked.evidence.mentions(), *premises.mentions())}
    known, unexplained = _nearest_first(list(places), checked), list(checked.missing)
    text, sources = checked.statement.text, {mention: part for mention, (number, part) in places.items() if number}
    stated = [
        each for each in mentions_in(checked.statement.words) if each.value.spelling != "loose" and not each.is_name
    ]
    anchors: list[Located] = []
    workings: list[str] = []
    for working in opinion.working[: 3 * len(unexplained)]:
        for missing in list(unexplained):
            own = [each for each in stated if each.value.text != missing.mention.value.text]
            derivation = Derivation(missing.mention, text, telling_terms(text), own, sources)
            if operands := operands_of(working, missing.mention, text, known, derivation.suits):
                unexplained.remove(missing)
                known.append(missing.mention)  # A later step may use it.
                workings.append(f"{missing.mention.value.text} = {working.rpartition('=')[0].strip() or working}")
                located = (places[each] for each in operands if each in places)
                anchors += ((number, part) for number, part in located if number and part.segment)
    for missing in list(unexplained):
        if pointed_at := _pointed_at(opinion.quote, missing, checked.evidence):
            unexplained.remove(missing)
            anchors.append(pointed_at)
        elif (not missing.rival or missing.mention.value.hedge or missing.mention.value.days) and implies(
            opinion.quote, missing.mention, checked.evidence
        ):
            unexplained.remove(missing)
            anchors += quoted_parts(opinion.quote, checked.evidence)
            workings.append(f"implied by “{opinion.quote}”")
    return unexplained, anchors, list(dict.fromkeys(workings))


def _pointed_at(quotation: str, missing: Missing, evidence: Evidence) -> Located | None:
    """A value that code found only in an unlikely place counts if the judge quotes that place."""
    places = evidence.stating(missing.mention) if quotation and is_verbatim(quotation, evidence.text) else ()
    return next(
        (
            (number, part)
            for number, part, stated in places
            if number and part.segment and _is_in(quotation, part, stated)
        ),
        None,
    )


def _is_in(quotation: str, part: Part, stated: Mention) -> bool:
    is_same_place = is_verbatim(part.text, quotation) or is_verbatim(quotation, part.text)
    return is_same_place and any(each.value.text == stated.value.text for each in mentions_in(quotation))


def _nearest_first(mentions: Sequence[Mention], checked: CheckResult) -> list[Mention]:
    """So that of two equal operands, the one that the claim is about becomes its support."""
    claimed, wanted = checked.missing[0].mention, telling_terms(checked.statement.text)
    return sorted(mentions, key=lambda each: -claimed.similarity(each, wanted))


def _failure(statement: Statement, missing: Sequence[Missing]) -> Ruling:
    for each in missing:
        if each.rival:
            said, stated = each.mention.value.text, each.rival.value.text
            return Ruling("contradicted", f"it says {said} where the cited passage says {stated}")
    values = ", ".join(dict.fromkeys(each.mention.value.text for each in missing))
    reason = f"the cited passages do not hold {values}" if statement.ids else f"no checked claim holds {values}"
    return Ruling(_unbacked(statement), reason)


def _unbacked(statement: Statement) -> Verdict:
    return "unsupported" if statement.ids else "uncited"


def _is_amount(missing: Missing) -> bool:
    return bool(missing.mention.value.unit) or missing.mention.value.kind == "percent"


def _is_count(missing: Missing) -> bool:
    value = missing.mention.value
    is_whole = value.kind == "number" and value.amounts[0].step == 1 and not value.unit
    return is_whole and not missing.rival and value.amounts[0].size <= LARGEST_COUNT
