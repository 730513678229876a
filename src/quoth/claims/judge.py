"""Asking a model whether claims hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Protocol

from pydantic import BeforeValidator

from quoth.answer.marks import citations
from quoth.claims.checks import CheckResult
from quoth.claims.support import is_findable
from quoth.evidence.display import show_passages
from quoth.models.caller import ModelCaller
from quoth.models.prompts import render
from quoth.runs.result import Record


def _as_label(given: Any) -> Any:
    label = str(given).strip().lower().replace(" ", "_")
    return "unsupported" if label.startswith(("partial", "not_supp")) else label


Label = Literal["supported", "unsupported", "contradicted", "inference", "advice", "no_claim"]
OptionalText = Annotated[str, BeforeValidator(lambda given: given or "")]


class Opinion(Record):
    claim: int
    verdict: Annotated[Label, BeforeValidator(_as_label)]
    working: Annotated[
        list[str], BeforeValidator(lambda given: given.split(";") if isinstance(given, str) else given or [])
    ] = []  # noqa: RUF012
    quote: OptionalText = ""
    reason: OptionalText = ""


class Verdicts(Record):
    verdicts: list[Opinion]
    answered: bool = True
    wants_summary: bool = False
    """Whether the question asks about whole documents."""


@dataclass(frozen=True)
class Case:
    """What a judge is given in one call."""

    question: str
    claims: Sequence[CheckResult]
    answer: str = ""
    """The whole answer, where the claims are to be read against it."""
    is_final: bool = False
    """Whether it also says if the question is answered."""


class Judge(Protocol):
    async def verdicts(self, case: Case) -> Verdicts:
        """One opinion for each claim, numbered from 1. Any failure is a `ModelError`."""


class ModelJudge:
    def __init__(self, caller: ModelCaller) -> None:
        self._caller = caller

    async def verdicts(self, case: Case) -> Verdicts:
        def check_numbers(given: Verdicts) -> None:
            if sorted(each.claim for each in given.verdicts) != list(range(1, len(case.claims) + 1)):
                raise ValueError(f"give exactly one verdict for each claim, numbered from 1 to {len(case.claims)}")

        passages = {number: passage for each in case.claims for number, passage in each.evidence.passages.items()}
        evidence = show_passages(dict(sorted(passages.items())))
        task = render("judge_task", case=case, passages=evidence, citations=citations, needs_quote=_needs_quote)
        return await self._caller.ask_json(Verdicts, render("judge"), task, validate=check_numbers)


def _needs_quote(checked: CheckResult) -> bool:
    is_placed = checked.anchors or is_findable(checked.statement, checked.evidence)
    return bool(checked.evidence.passages) and not (is_placed or checked.missing)
