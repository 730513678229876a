"""The checks in code: each cited id exists, each quotation is word for word, and each value stands in the evidence."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass

from quoth.answer.statements import Statement
from quoth.claims.agreement import names
from quoth.claims.evidence import Evidence, Part
from quoth.claims.mentions import Mention, Setting, mentions_in, scales_in, telling_terms
from quoth.claims.normalising import normalise
from quoth.claims.quotations import is_translated_name, is_verbatim, quotations_in
from quoth.evidence.passage import Passage, with_inputs
from quoth.evidence.urls import url_key

SAME_SUBJECT_TERMS = 3


@dataclass(frozen=True)
class Missing:
    """A value that the evidence does not state. It passes only if the judge shows how it follows."""

    mention: Mention
    rival: Mention | None = None
    """What the source has in its place."""


@dataclass(frozen=True)
class CheckResult:
    statement: Statement
    evidence: Evidence
    failure: str = ""
    """A fault that no judge can pass."""
    misquotation: str = ""
    missing: tuple[Missing, ...] = ()
    anchors: tuple[tuple[int, Part], ...] = ()
    """The sentences and cells that state its values, with their passages' ids."""


def check(statement: Statement, passages: Mapping[int, Passage], question: str) -> CheckResult:
    """Against its own citations or, if it has none, the nearest."""
    evidence = evidence_for(statement.ids or statement.nearby, passages)
    if unknown := [each for each in statement.ids if each not in passages]:
        return CheckResult(statement, evidence, f"it cites [{unknown[0]}], and there is no such passage")
    asked, claim = Evidence({}, question), _Claim(statement, evidence, question)
    anchors, missing = [], []
    for mention in claim.mentions:
        if mention.value.kind == "url" and url_key(mention.value.text) in (
            url_key(each.url) for each in passages.values()
        ):
            continue
        place, rival = claim.locate(mention)
        if place:
            anchors += [(place[0], place[1])] if place[0] and place[1].segment else []
        elif not _is_from_question(mention, rival, asked, claim) and (rival or _is_firm(mention)):
            missing.append(Missing(mention, rival))
    labels = (label for label in (statement.row, statement.column) if not label.startswith("#"))
    if unstated := [
        each for label in labels for each in mentions_in(label) if _is_firm(each) and not evidence.stating(each)
    ]:
        # A label is shared by many cells, and may stand in the passages of any of them.
        table = evidence_for(statement.nearby, passages, question)
        missing += (Missing(each) for each in unstated if not table.stating(each))
    source = f"{evidence.text}\n{normalise(question)}"
    quoted = (each for each in quotations_in(statement) if not is_translated_name(each, evidence.text))
    unquoted = (each for each in quoted if not is_verbatim(normalise(each), source))
    return CheckResult(statement, evidence, "", next(unquoted, ""), tuple(missing), tuple(dict.fromkeys(anchors)))


def evidence_for(ids: tuple[int, ...], passages: Mapping[int, Passage], *texts: str) -> Evidence:
    cited = {each: passages[each] for each in with_inputs(ids, passages) if each in passages}
    return Evidence(cited, *texts, seen=passages.values())


class _Claim:
    def __init__(self, statement: Statement, evidence: Evidence, question: str) -> None:
        scales = scales_in(statement.context) if statement.kind == "cell" else ()
        setting = Setting(scales, sample=f"{statement.text} {statement.context} {question[:300]}")
        found = mentions_in(statement.words, row=statement.row, column=statement.column, setting=setting)
        self.mentions = [each for each in found if each.value.spelling != "loose"]
        self.evidence = evidence
        self._terms = telling_terms(statement.text)

    def locate(self, mention: Mention) -> tuple[tuple[int | None, Part] | None, Mention | None]:
        """Where the evidence states this value; or else what it has in that place, if anything."""
        places = self.evidence.stating(mention)
        # A long passage has most small numbers somewhere, and something that rounds to most others.
        likely = [each for each in places if mention.is_telling_match(each[2]) or self._bears_on(each[1])]
        best = max(likely, key=lambda each: self._fit(mention, each[1], each[2]), default=None)
        is_in_place = any(self._is_in_place(mention, part, stated) for _, part, stated in likely)
        if best and (is_in_place or mention.value.kind in ("identifier", "url")):
            return best[:2], None
        if rival := self._rival(mention, margin=bool(best)):
            return None, rival
        return best and best[:2], None

    def _is_in_place(self, mention: Mention, part: Part, stated: Mention) -> bool:
        """Between the same words or under the same labels, or exactly, in a sentence on the same subject."""
        is_on_subject = len(part.terms & self._findable) >= SAME_SUBJECT_TERMS and mention.is_telling_match(stated)
        return is_on_subject or bool(mention.similarity(stated, self._terms))

    def _bears_on(self, part: Part) -> bool:
        """Whether it shares a word with the claim. If no part does, as across languages, any may be the place."""
        return bool((part.terms | part.label_terms) & self._findable) or not self._findable

    @functools.cached_property
    def _findable(self) -> frozenset[str]:
        return frozenset(term for term in self.evidence.terms & self._terms if not re.fullmatch(r"\d{1,3}", term))

    def _fit(self, mention: Mention, part: Part, stated: Mention) -> tuple[bool, int, int]:
        is_plain = stated.value.spelling != "loose" and bool(part.segment)
        return is_plain, mention.similarity(stated, self._terms), len((part.terms | part.label_terms) & self._terms)

    def _rival(self, mention: Mention, margin: int) -> Mention | None:
        needed = 2 if mention.value.kind in ("percent", "identifier") or mention.value.is_money else 3
        best, best_lead = None, -1
        for *_, stated in self.evidence.mentions():
            if mention.is_rival(stated) and not mention.is_stated_by(stated):
                is_used = any(_uses(other, stated) for other in self.mentions if other is not mention)
                bar = (4 if stated.is_in_table else needed + margin) + 2 * is_used
                if (lead := mention.similarity(stated, self._terms) - bar) > best_lead:
                    best, best_lead = stated, lead
        return best


def _uses(claimed: Mention, stated: Mention) -> bool:
    is_identifier = claimed.value.kind == "identifier"
    return names(claimed.value.text, stated.value.text) if is_identifier else claimed.is_stated_by(stated)


def _is_from_question(mention: Mention, rival: Mention | None, asked: Evidence, claim: _Claim) -> bool:
    """A question may have a false premise, so its value does not count against the source's, unless it is denied."""
    if not asked.stating(mention):
        return False
    shares = (each for *_, each in claim.evidence.mentions() if each.value.kind == mention.value.kind == "percent")
    is_doubtful = rival or any(not any(own.is_stated_by(each) for own in claim.mentions) for each in shares)
    return mention.is_negated or not is_doubtful


def _is_firm(mention: Mention) -> bool:
    """A count in words, as in "two sources" or "two years", is often the writer's own, and is left to the judge."""
    value = mention.value
    is_measure = value.kind == "percent" or bool(value.unit and value.unit.dimension != "time")
    return value.spelling == "digits" or (value.spelling == "words" and is_measure)
