"""A draft in, a checked answer out: code, then the judge, then one repair, and a mark on whatever still fails."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from quoth.background import cancel_all
from quoth.claims.checks import CheckResult, check
from quoth.claims.judge import Judge, Opinion, ask_repairs
from quoth.claims.markup import marks
from quoth.claims.statements import Statement, neighbours_ids, rewritten, statements
from quoth.claims.text import evidence_of
from quoth.claims.tidying import tidy, without_repeats
from quoth.claims.verdicts import decide, marked, settle
from quoth.errors import ContextFull, ModelError, UnusableReply
from quoth.evidence.index import MemoryIndex
from quoth.evidence.ranking import rank
from quoth.evidence.terms import terms
from quoth.models.caller import ModelCaller
from quoth.runs.events import Checked, Notice, Revised
from quoth.runs.result import Claim

BATCH = 5
MAX_BATCH = 12
BATCHES_AT_ONCE = 8
MAX_REPAIRS = 20
REPAIR_CANDIDATES = 2
# A heading or lead-in of this many words may be making a claim.
LONG_LABEL = 6

Batch = tuple[Statement, ...]
Rulings = dict[Statement, Claim | None]


@dataclass(frozen=True)
class CheckedAnswer:
    text: str
    claims: tuple[Claim, ...]
    answered: bool
    """Whether the judge, if there was one, found that the question is answered."""
    judge_error: ModelError | None = None


class Checker:
    def __init__(self, writer: ModelCaller, judge: Judge | None, question: str) -> None:
        self._writer = writer
        self._judge = judge
        self._question = question
        self._passages = writer.run.passages
        self._rulings: dict[Batch, asyncio.Task[Rulings]] = {}
        self._answers_question: dict[Batch, bool] = {}
        self._judge_error: ModelError | None = None
        self._previewed = 0
        self._judging = asyncio.Semaphore(BATCHES_AT_ONCE)

    def preview(self, draft: str) -> None:
        """Start on the finished paragraphs of a draft that is still being written."""
        finished = draft.rfind("\n") + 1
        # Each look reads the whole draft, so they come further apart as it grows.
        if not self._previewed <= finished <= self._previewed * 1.05:
            self._previewed = finished
            for batch in list(_batches(self._cleaned(draft[:finished]) + "\n\nMore."))[:-1]:
                self._ruling(batch)

    async def finish(self, draft: str) -> CheckedAnswer:
        text = self._cleaned(draft)
        rulings = await self._rule_on(text)
        failed = {statement: claim for statement, claim in rulings.items() if claim and not claim.holds}
        return self._conclude(text, rulings, await self._repair(failed))

    async def audit(self, text: str, unreachable: Mapping[str, str]) -> CheckedAnswer:
        """For somebody else's text, which stays as it is. `unreachable` says why a statement's source was not read."""
        rulings = await self._rule_on(text)
        for statement in statements(text):
            claim, why = rulings.get(statement), unreachable.get(statement.source)
            if why and not (claim and claim.verdict in ("supported", "unchecked")):
                rulings[statement] = Claim(
                    text=statement.text, passages=statement.ids, verdict="unreachable", reason=why
                )
        return replace(self._conclude(text, rulings, {}), answered=True)

    async def aclose(self) -> None:
        await cancel_all(self._rulings.values())

    def _cleaned(self, draft: str) -> str:
        """Writers often cite once for several sentences. Each gets the citation, to be checked against it."""
        text = without_repeats(tidy(draft, [each.url for each in self._passages.values()]))
        borrowed = {
            statement: f"{statement.source} {marks(ids)}"
            for statement, ids in neighbours_ids(text).items()
            if statement.could_rest_on([self._passages[each] for each in ids if each in self._passages])
        }
        return rewritten(text, borrowed)

    async def _rule_on(self, text: str) -> Rulings:
        batches = list(_batches(text))
        rulings = await asyncio.gather(*map(self._ruling, batches))
        self._answers_question = {batch: view for batch, view in self._answers_question.items() if batch in batches}
        return {statement: claim for ruling in rulings for statement, claim in ruling.items()}

    def _ruling(self, batch: Batch) -> asyncio.Task[Rulings]:
        if batch not in self._rulings:
            self._rulings[batch] = asyncio.create_task(self._rule(batch))
        return self._rulings[batch]

    async def _rule(self, batch: Batch) -> Rulings:
        findings = {statement: check(statement, self._passages, self._question) for statement in batch}
        opinions = await self._opinions(batch, [(each, found) for each, found in findings.items() if not found.failure])
        return {each: decide(each, found, opinions.get(each), self._passages) for each, found in findings.items()}

    async def _opinions(
        self, batch: Batch, claims: Sequence[tuple[Statement, CheckResult]]
    ) -> dict[Statement, Opinion]:
        if not (self._judge and claims):
            return {}
        try:
            async with self._judging:
                given = await self._judge.verdicts(self._question, claims)
        except ModelError as error:
            if isinstance(error, ContextFull) and (half := len(claims) // 2):
                return await self._opinions(batch, claims[:half]) | await self._opinions(batch, claims[half:])
            notice = Notice(text=f"The judge gave no verdicts, so only code checked these claims: {error}")
            self._writer.run.emit("judge", notice)
            self._judge_error = None if isinstance(error, UnusableReply) else error
            return {}
        self._answers_question[batch] = given.answered or self._answers_question.get(batch, False)
        return {claims[each.claim - 1][0]: each for each in given.verdicts if 0 < each.claim <= len(claims)}

    async def _repair(self, failed: Mapping[Statement, Claim]) -> dict[Statement, Rulings]:
        """The new wordings that pass every check."""
        if not (failed and self._judge and self._passages):
            return {}
        faults = [(statement, claim.reason) for statement, claim in failed.items()][:MAX_REPAIRS]
        index = MemoryIndex.of(self._passages.values())
        try:
            wordings = await ask_repairs(self._writer, self._question, faults, self._candidates(faults, index))
        except ModelError as error:
            self._writer.emit(Notice(text=f"The claims that failed could not be repaired: {error}"))
            return {}
        offers = {
            old: [
                cited
                for new in _reworded(old, wordings.get(place, ""))
                if (cited := self._cited(new, index)).source != old.source
            ]
            for place, (old, _) in enumerate(faults)
        }
        rulings = await self._rule(tuple(new for offer in offers.values() for new in offer))
        repairs = {}
        for old, offer in offers.items():
            if offer and all((claim := rulings[new]) and claim.verdict == "supported" for new in offer):
                repairs[old] = {new: rulings[new] for new in offer}
                wording = " ".join(new.source for new in offer)
                self._writer.emit(Revised(old=old.source, new=wording, reason=failed[old].reason))
        return repairs

    def _cited(self, statement: Statement, index: MemoryIndex) -> Statement:
        """Some models never write marks. What one stands by, after seeing the passages, is tried against the best."""
        best = [each.passage for each in rank(statement.text, index)[:1]]
        if statement.ids or statement.kind != "sentence" or not statement.could_rest_on(best):
            return statement
        return replace(statement, source=f"{statement.source} {marks(map(self._writer.run.id_of, best))}")

    def _candidates(self, faults: Sequence[tuple[Statement, str]], index: MemoryIndex) -> set[int]:
        """The passages that the failed statements cite, and the stored ones that match them best."""
        likely = (each.passage for statement, _ in faults for each in rank(statement.text, index)[:REPAIR_CANDIDATES])
        cited = {each for statement, _ in faults for each in statement.ids if each in self._passages}
        return cited | set(map(self._writer.run.id_of, likely))

    def _conclude(self, text: str, rulings: Rulings, repairs: Mapping[Statement, Rulings]) -> CheckedAnswer:
        parts = {each: repairs.get(each) or {each: rulings.get(each)} for each in statements(text)}
        holding = (claim for part in parts.values() for claim in part.values() if claim and claim.holds)
        premises = evidence_of(
            [self._passages[each] for each in sorted({i for claim in holding for i in claim.passages})]
        )
        claims: list[Claim] = []
        changes = {}
        for statement, part in parts.items():
            settled = {
                each: final for each, claim in part.items() if (final := settle(each, claim, premises, self._question))
            }
            claims += settled.values()
            changes[statement] = " ".join(marked(*each) for each in settled.items()) or statement.source
        for claim in claims:
            self._writer.emit(Checked(**vars(claim)))
        views = self._answers_question.values()
        return CheckedAnswer(rewritten(text, changes), tuple(claims), any(views) or not views, self._judge_error)


def _batches(text: str) -> Iterator[Batch]:
    """Whole lines' worth of statements. The cuts depend on the text alone, and so are the same on a resume."""
    batch: list[Statement] = []
    for statement in statements(text):
        if len(batch) >= MAX_BATCH or (len(batch) >= BATCH and "\n" in text[batch[-1].end : statement.start]):
            yield tuple(batch)
            batch = []
        if statement.kind != "label" or (
            "|" not in statement.text and len(terms(statement.text, "en").split()) >= LONG_LABEL
        ):
            batch.append(statement)
    if batch:
        yield tuple(batch)


def _reworded(old: Statement, offered: str) -> list[Statement]:
    wording = tidy(" ".join(offered.split()))
    if not wording:
        return []
    if old.kind in ("sentence", "label"):
        return [replace(each, kind="sentence", context=old.context) for each in statements(wording)]
    return [replace(old, source=wording)] if wording.count("|") == old.source.count("|") else []
