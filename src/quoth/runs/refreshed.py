"""What `refresh` found: for each claim, whether its support still stands."""

import re
from difflib import SequenceMatcher
from typing import Literal

from pydantic import Field

from quoth.evidence.passage import now
from quoth.runs.result import CitedPassage, Record, Verdict

State = Literal["holding", "unreachable", "changed", "gone"]

WORST_LAST: tuple[State, ...] = ("holding", "unreachable", "changed", "gone")


class Words(Record):
    text: str
    differs: bool = False


class Change(Record):
    state: State
    old: CitedPassage
    new: CitedPassage | None = None
    reason: str = ""
    then: tuple[Words, ...] = ()
    now: tuple[Words, ...] = ()
    """The sentence, cell or calculated output that the claim rests on, as it was and as it is."""


class RefreshedClaim(Record):
    id: int
    text: str
    verdict: Verdict
    """As the run gave it. Only the sources are read again, so `holding` does not make a claim supported."""
    state: State
    changes: tuple[Change, ...]


class Refreshed(Record):
    run: str
    question: str
    claims: tuple[RefreshedClaim, ...]
    read_at: str = Field(default_factory=now)


def compared(old: str, new: str) -> tuple[tuple[Words, ...], tuple[Words, ...]]:
    """Word by word and in order, so that two figures that swapped places differ."""
    before, after = (re.findall(r"\d+(?:[.,]\d+)*|[^\W\d\u2e80-\u9fff]+|.", text, re.DOTALL) for text in (old, new))
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return (
        tuple(Words(text="".join(before[i:j]), differs=step != "equal") for step, i, j, _, _ in steps if i < j),
        tuple(Words(text="".join(after[i:j]), differs=step != "equal") for step, _, _, i, j in steps if i < j),
    )
