"""Putting an answer's statements to the judge: cited ones while it is still written, the others against the whole."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from quoth.answer.statements import Statement
from quoth.background import cancel_all
from quoth.claims.checks import CheckResult
from quoth.claims.judge import Case, Judge, Opinion, Verdicts
from quoth.errors import ContextFull, ModelError

BATCH = 5
MAX_BATCH = 12
# The user waits for the last calls, and a call takes as long as its verdicts are many. So those are small, and at once.
FINAL_BATCH = 10
MAX_FINAL_BATCH = 30
CALLS_AT_ONCE = 8
MAX_ANSWER_SHOWN = 60_000
SHORTEST_ANSWER_SHOWN = 2000


@dataclass(frozen=True)
class Judgement:
    opinions: dict[Statement, Opinion]
    answered: bool = True
    wants_summary: bool = False

    def with_opinions(self, more: dict[Statement, Opinion]) -> "Judgement":
        return replace(self, opinions=self.opinions | more)


class Judging:
    """A statement that the judge failed on has no opinion, and `error` says why."""

    def __init__(self, judge: Judge, question: str, check: Callable[[Statement], CheckResult]) -> None:
        self.error: ModelError | None = None
        self._judge = judge
        self._question = question
        self._check = check
        self._started: dict[tuple[Statement, ...], asyncio.Task[Judgement]] = {}
        self._slots = asyncio.Semaphore(CALLS_AT_ONCE)

    def start(self, finished: Sequence[Statement]) -> None:
        """On the first statements of an answer that goes on."""
        for batch in _full_batches(finished, goes_on=True):
            self._early(batch)

    async def judge_all(self, statements: Sequence[Statement], answer: str) -> Judgement:
        batches = list(_full_batches(statements, goes_on=False))
        judged_early = {each for batch in batches for each in batch}
        rest = [each for each in statements if each not in judged_early]
        final, *early = await asyncio.gather(
            self.review(rest, answer if batches or len(rest) > FINAL_BATCH else ""), *map(self._early, batches)
        )
        return replace(final, opinions={key: value for each in (*early, final) for key, value in each.opinions.items()})

    async def review(self, statements: Sequence[Statement], answer: str) -> Judgement:
        """These statements and whether the question is answered. Without `answer`, they are all of it."""
        calls = max(
            math.ceil(len(statements) / MAX_FINAL_BATCH),
            min(math.ceil(len(statements) / FINAL_BATCH), CALLS_AT_ONCE),
            1,
        )
        size = math.ceil(len(statements) / calls) or 1
        batches = [statements[start : start + size] for start in range(0, len(statements) or 1, size)]
        first, *others = await asyncio.gather(
            *(self._ask(each, answer, is_final=each is batches[0]) for each in batches)
        )
        return replace(
            first, opinions={key: value for each in (first, *others) for key, value in each.opinions.items()}
        )

    async def recheck(self, statements: Sequence[Statement]) -> dict[Statement, Opinion]:
        return (await self._ask(statements, "", is_final=False)).opinions

    async def aclose(self) -> None:
        await cancel_all(self._started.values())

    def _early(self, batch: tuple[Statement, ...]) -> asyncio.Task[Judgement]:
        if batch not in self._started:
            self._started[batch] = asyncio.create_task(self._ask(batch, "", is_final=False))
        return self._started[batch]

    async def _ask(self, statements: Sequence[Statement], answer: str, *, is_final: bool) -> Judgement:
        claims = [checked for checked in map(self._check, statements) if not checked.failure]
        if not (claims or (is_final and answer and self._question)):
            return Judgement({})
        try:
            given = await self._verdicts(
                Case(self._question, claims, _around(claims, answer, MAX_ANSWER_SHOWN), is_final)
            )
        except ModelError as error:
            self.error = error
            return Judgement({})
        opinions = {claims[each.claim - 1].statement: each for each in given.verdicts}
        return Judgement(opinions, given.answered, given.wants_summary)

    async def _verdicts(self, case: Case) -> Verdicts:
        """What does not fit the judge's context is asked in halves."""
        try:
            async with self._slots:
                return await self._judge.verdicts(case)
        except ContextFull:
            evidence = sum(len(passage.text) for each in case.claims for passage in each.evidence.passages.values())
            if len(case.answer) > max(evidence, SHORTEST_ANSWER_SHOWN):
                return await self._verdicts(
                    replace(case, answer=_around(case.claims, case.answer, len(case.answer) // 2))
                )
            if not (half := len(case.claims) // 2):
                raise
        first = await self._verdicts(replace(case, claims=case.claims[:half], answer=case.answer or _listed(case)))
        second = await self._verdicts(replace(case, claims=case.claims[half:], is_final=False))
        renumbered = [each.model_copy(update={"claim": each.claim + half}) for each in second.verdicts]
        return first.model_copy(update={"verdicts": [*first.verdicts, *renumbered]})


def _full_batches(statements: Sequence[Statement], *, goes_on: bool) -> Iterator[tuple[Statement, ...]]:
    """Cited statements, by whole paragraphs and rows. The cuts depend on the text alone, so a resume makes the same."""
    batch: list[Statement] = []
    for statement in statements:
        if len(batch) >= MAX_BATCH or (len(batch) >= BATCH and statement.line != batch[-1].line):
            yield tuple(batch)
            batch = []
        if statement.ids:
            batch.append(statement)
    if goes_on and len(batch) >= BATCH:
        yield tuple(batch)


def _around(claims: Sequence[CheckResult], answer: str, length: int) -> str:
    """Of an answer that is too long to show, the part with these claims."""
    if len(answer) <= length:
        return answer
    middle = answer.find(claims[len(claims) // 2].statement.words[:30]) if claims else 0
    start = max(0, min(middle - length // 2, len(answer) - length))
    return answer[start : start + length]


def _listed(case: Case) -> str:
    return "\n".join(each.statement.text for each in case.claims) if case.is_final else ""
