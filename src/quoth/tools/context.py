"""What a tool knows of the agent that calls it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from quoth.evidence.passage import Passage
from quoth.models.interface import ToolCall
from quoth.runs.run import Run
from quoth.tools.results import ToolResult

E = TypeVar("E")

# What a passage costs in a prompt beyond its text: its id, and its share of the source and section lines.
PASSAGE_OVERHEAD = 90


class Observations(Protocol):
    """What an agent has seen so far."""

    def in_view(self) -> dict[int, Passage]:
        """The passages in its prompt, which it need not be shown again."""

    def observations(self) -> Sequence[tuple[ToolCall, ToolResult]]: ...

    def effects(self, kind: type[E]) -> list[E]: ...


@dataclass(frozen=True)
class ToolContext:
    run: Run
    agent: str
    seen: Observations
    max_characters: int
    """Of one result."""
    chooses_tools: bool = True
    """False if code makes the agent's calls, so that it could not come back for a slow page."""

    def unseen(self, passages: Iterable[Passage]) -> list[Passage]:
        in_view = set(self.seen.in_view().values())
        return [passage for passage in passages if passage not in in_view]

    def ids_of(self, passages: Iterable[Passage]) -> tuple[int, ...]:
        return tuple(map(self.run.id_of, passages))


def first_that_fit(passages: Iterable[Passage], characters: int) -> list[Passage]:
    """At least one."""
    chosen: list[Passage] = []
    for passage in passages:
        characters -= len(passage.text) + PASSAGE_OVERHEAD
        if characters < 0 and chosen:
            break
        chosen.append(passage)
    return chosen
