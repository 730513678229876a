"""Asking a model whether passages bear out claims, and for one repair of those that they do not."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol

from pydantic import BeforeValidator

from quoth.claims.checks import CheckResult
from quoth.claims.statements import Statement
from quoth.evidence.display import show_passages
from quoth.evidence.passage import with_inputs
from quoth.models.caller import ModelCaller
from quoth.models.prompts import render
from quoth.runs.result import Record


def _as_label(given: Any) -> Any:
    label = str(given).strip().lower().replace(" ", "_")
    return "unsupported" if label.startswith(("partial", "not_supp")) else label


class Opinion(Record):
    claim: int
    verdict: Annotated[
        Literal["supported", "unsupported", "contradicted", "inference", "no_claim"], BeforeValidator(_as_label)
    ]
    quote: Annotated[str, BeforeValidator(lambda given: given or "")] = ""
    reason: Annotated[str, BeforeValidator(lambda given: given or "")] = ""


class Verdicts(Record):
    verdicts: list[Opinion]
    answered: bool = True


class Repair(Record):
    claim: int
    sentence: str


class Repairs(Record):
    repairs: list[Repair]


class Judge(Protocol):
    async def verdicts(self, question: str, claims: Sequence[tuple[Statement, CheckResult]]) -> Verdicts:
        """Whether each claim's passages support it. Any failure is a `ModelError`."""


class ModelJudge:
    def __init__(self, caller: ModelCaller) -> None:
        self._caller = caller

    async def verdicts(self, question: str, claims: Sequence[tuple[Statement, CheckResult]]) -> Verdicts:
        ids = {each for statement, _ in claims for each in statement.ids}
        task = render("judge_task", question=question, passages=_shown(self._caller, ids), claims=claims)
        return await self._caller.ask_json(Verdicts, render("judge"), task)


async def ask_repairs(
    writer: ModelCaller, question: str, faults: Sequence[tuple[Statement, str]], ids: set[int]
) -> Mapping[int, str]:
    """New wordings, by each claim's place in `faults`."""
    task = render("repair_task", question=question, passages=_shown(writer, ids), faults=faults)
    return {each.claim - 1: each.sentence for each in (await writer.ask_json(Repairs, render("repair"), task)).repairs}


def _shown(caller: ModelCaller, ids: set[int]) -> str:
    return show_passages({each: caller.run.passages[each] for each in sorted(with_inputs(ids, caller.run.passages))})
