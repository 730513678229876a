"""A draft in, a checked answer out: the checks in code, then the judge, then one repair, and a mark on what fails."""

import asyncio
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from quoth.answer.nodes import Node, text_node
from quoth.answer.parsing import Blocks
from quoth.answer.rendering import render, render_line
from quoth.answer.statements import Statement, rewritten, statements
from quoth.answer.tidying import read_draft
from quoth.claims.checks import CheckResult, check
from quoth.claims.judge import Judge, Opinion
from quoth.claims.judging import Judgement, Judging
from quoth.claims.repair import propose_repairs, with_citations
from quoth.claims.verdicts import Ruling, decide
from quoth.errors import ModelError
from quoth.evidence.passage import with_inputs
from quoth.models.caller import ModelCaller
from quoth.runs.events import Checked, Notice, Revised
from quoth.runs.result import Claim, Revision

Rulings = dict[Statement, Ruling]


@dataclass(frozen=True)
class CheckedAnswer:
    text: str
    claims: tuple[Claim, ...]
    answered: bool = True
    """Whether the judge, if there was one, found that the claims that hold answer the question."""
    wants_summary: bool = False
    revisions: tuple[Revision, ...] = ()
    judge_error: ModelError | None = None


class Checker:
    def __init__(self, writer: ModelCaller, judge: Judge | None, question: str) -> None:
        self._writer = writer
        self._question = question
        self._passages = writer.run.passages
        self._check = functools.cache(self._check_in_code)
        self._judging = Judging(judge, question, self._check) if judge else None
        self._previewed = 0

    def preview(self, draft: str) -> None:
        """Start on the finished lines of a draft that is still being written."""
        finished = draft.rstrip().rfind("\n") + 1
        # Each look reads the whole draft, so they come further apart as it grows.
        if self._judging and not self._previewed <= finished <= self._previewed * 1.05:
            self._previewed = finished
            self._judging.start(statements(self._read(draft[:finished])))

    async def finish(self, draft: str) -> CheckedAnswer:
        blocks = self._read(draft)
        return await self._check_all(blocks, statements(blocks), may_repair=True)

    async def audit(self, blocks: Blocks, said: Sequence[Statement], unread: Mapping[int, str]) -> CheckedAnswer:
        """For somebody else's text, which is not repaired. `unread` says, by place, why a source was not read."""
        return await self._check_all(blocks, said, may_repair=False, unread=unread)

    async def aclose(self) -> None:
        if self._judging:
            await self._judging.aclose()

    def _read(self, draft: str) -> Blocks:
        return read_draft(draft, [each.url for each in self._passages.values()])

    def _check_in_code(self, statement: Statement) -> CheckResult:
        return check(statement, self._passages, self._question)

    async def _check_all(
        self, blocks: Blocks, said: Sequence[Statement], *, may_repair: bool, unread: Mapping[int, str] | None = None
    ) -> CheckedAnswer:
        judging = self._judging
        judgement = await judging.judge_all(said, render(blocks)) if judging and said else Judgement({})
        rulings = _with_unread(self._rule(said, judgement.opinions), unread or {})
        revisions: list[Revision] = []
        if judging and not judging.error and any(each.has_failed for each in rulings.values()):
            # A conclusion may have rested on a claim that failed, so it is judged again while the repair is asked for.
            repairs, reviewed = await asyncio.gather(
                self._repair(judging, rulings if may_repair else {}), self._review(judging, blocks, rulings, judgement)
            )
            revisions = [_revision(old, repairs[old.place][0], rulings[old]) for old in said if old.place in repairs]
            said = [repairs[each.place][0] if each.place in repairs else each for each in said]
            repaired = judgement.with_opinions(dict(repairs.values()))
            if repairs and reviewed != judgement:  # What the review took back may hold again.
                judgement = await self._review(judging, blocks, self._rule(said, repaired.opinions), repaired)
            else:
                judgement = repaired if repairs else reviewed
            rulings = _with_unread(self._rule(said, judgement.opinions), unread or {})
        return self._conclude(blocks, rulings, judgement, revisions)

    def _rule(self, said: Sequence[Statement], opinions: Mapping[Statement, Opinion]) -> Rulings:
        """Facts first, since a conclusion may use only the figures of those that hold, and their sources' dates."""
        rulings = {each: decide(self._check(each), opinions.get(each), self._question) for each in said}
        holding = [each.text for each, ruling in rulings.items() if ruling.support]
        sources = dict.fromkeys(self._passages[each.passage] for ruling in rulings.values() for each in ruling.support)
        holding += dict.fromkeys(filter(None, (each.published for each in sources)))
        for each, ruling in rulings.items():
            if not ruling.support:
                rulings[each] = decide(self._check(each), opinions.get(each), self._question, holding)
        return rulings

    async def _review(self, judging: Judging, blocks: Blocks, rulings: Rulings, first: Judgement) -> Judgement:
        """The conclusions, and whether the question is still answered, with the claims that failed marked as such."""
        conclusions = [each for each, ruling in rulings.items() if ruling.verdict == "inference" and not each.ids]
        if not any(ruling.support for ruling in rulings.values()):
            return first
        failed = {
            each.place: _marked(each, ruling) if ruling.has_failed else each.content for each, ruling in rulings.items()
        }
        second = await judging.review(conclusions, render(rewritten(blocks, failed)))
        return replace(first.with_opinions(second.opinions), answered=second.answered)

    async def _repair(self, judging: Judging, rulings: Rulings) -> dict[int, tuple[Statement, Opinion]]:
        """By place, the new statements that are supported."""
        failed = {each: ruling.reason for each, ruling in rulings.items() if ruling.has_failed}
        if not (failed and self._passages):
            return {}
        try:
            proposed = await propose_repairs(self._writer, self._question, failed)
        except ModelError as error:
            self._writer.emit(Notice(text=f"The claims that failed could not be repaired: {error}"))
            return {}
        opinions = await judging.recheck(proposed)
        passed = (each for each, ruling in self._rule(proposed, opinions).items() if ruling.verdict == "supported")
        return {each.place: (each, opinions[each]) for each in passed}

    def _conclude(
        self, blocks: Blocks, rulings: Rulings, judgement: Judgement, revisions: Sequence[Revision]
    ) -> CheckedAnswer:
        error = self._judging.error if self._judging else None
        if error:
            self._writer.run.emit("judge", Notice(text=f"The judge failed, so some claims are not judged: {error}"))
        if not self._judging:  # A small model's answer has only the headings that code gave it.
            rulings |= {
                each: Ruling(None)
                for each, ruling in rulings.items()
                if each.is_label and not each.ids and not ruling.has_failed
            }
        claims, contents = list[Claim](), {}
        for statement, ruling in rulings.items():
            if ruling.verdict:
                ids = statement.ids or tuple(dict.fromkeys(each.passage for each in ruling.support))
                claim = Claim(
                    id=len(claims) + 1, text=statement.text, passages=with_inputs(ids, self._passages),
                    verdict=ruling.verdict, reason=ruling.reason, support=ruling.support,
                )  # fmt: skip
                claims.append(claim)
                # Where none was judged, the result says so once. Where some were, the others must not look the same.
                is_plain = ruling.verdict == "supported" or (ruling.verdict == "unchecked" and not judgement.opinions)
                contents[statement.place] = _cited(statement, ruling) if is_plain else _marked(statement, ruling)
        for revision in revisions:
            self._writer.emit(Revised(**vars(revision)))
        for claim in claims:
            self._writer.emit(Checked(**vars(claim)))
        text = render(rewritten(blocks, {each.place: each.content for each in rulings} | contents))
        return CheckedAnswer(text, tuple(claims), judgement.answered, judgement.wants_summary, tuple(revisions), error)


def _cited(statement: Statement, ruling: Ruling) -> tuple[Node, ...]:
    """One that leaned on a neighbour's citation gets its own."""
    return (
        statement.content
        if statement.ids
        else with_citations(statement.content, [each.passage for each in ruling.support])
    )


def _marked(statement: Statement, ruling: Ruling) -> tuple[Node, ...]:
    """The mark is part of the answer's text, so that no output can lose it."""
    return (*statement.content, text_node(" "), Node(kind="mark", verdict=ruling.verdict))


def _revision(old: Statement, new: Statement, ruling: Ruling) -> Revision:
    return Revision(old=render_line(old.content), new=render_line(new.content), reason=ruling.reason)


def _with_unread(rulings: Rulings, unread: Mapping[int, str]) -> Rulings:
    """What no readable source supports may be in one that could not be read. What one contradicts is contradicted."""
    return {
        each: Ruling("unreachable", unread[each.place])
        if each.place in unread and (ruling.verdict in ("unsupported", "uncited", "inference") or not each.ids)
        else ruling
        for each, ruling in rulings.items()
    }
