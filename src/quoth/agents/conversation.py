"""What an agent has done and seen so far. A dialect turns it into a prompt."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TypeVar

from quoth.evidence.display import sanitize, show_passages
from quoth.evidence.passage import Passage
from quoth.models.interface import Reply, ToolCall
from quoth.tools.results import ToolResult

E = TypeVar("E")


@dataclass
class Step:
    """One reply of the model, what it means, and what came of it."""

    reply: Reply = field(default_factory=Reply)
    thought: str = ""
    calls: Sequence[ToolCall] = ()
    answer: str = ""
    is_only_quotes: bool = False
    is_final: bool = False
    """Whether code gave the answer, so that sending it back would change nothing."""
    feedback: str = ""
    """Why the reply was not accepted."""
    results: dict[int, ToolResult] = field(default_factory=dict)
    """By the call's place, as each one ends."""
    steering: list[str] = field(default_factory=list)
    """What the user said after this step."""

    @property
    def observations(self) -> list[tuple[ToolCall, ToolResult]]:
        return [(self.calls[place], self.results[place]) for place in sorted(self.results)]

    @property
    def remarks(self) -> str:
        return "\n".join(filter(None, (self.feedback, *(f"The user adds: {each}" for each in self.steering))))


@dataclass
class Conversation:
    instructions: str
    task: str
    question: str
    passages: Mapping[int, Passage]
    """All of the run's, by id."""
    history: list[tuple[str, str]]
    given: ToolResult | None
    """The passages that the agent starts with."""
    opening: Step
    """The calls that code makes before the model's first step."""
    steps: list[Step] = field(default_factory=list)
    _omitted: Counter[ToolResult] = field(default_factory=Counter)
    """How many of each result's last passages are left out of the prompt."""

    @property
    def steering(self) -> list[str]:
        return [message for step in (self.opening, *self.steps) for message in step.steering]

    def add_steering(self, all_so_far: Sequence[str]) -> None:
        """New messages go at the end, so that the start of the prompt stays as the provider has cached it."""
        (self.steps or [self.opening])[-1].steering.extend(all_so_far[len(self.steering) :])

    def observations(self) -> list[tuple[ToolCall, ToolResult]]:
        return [each for step in (self.opening, *self.steps) for each in step.observations]

    def results(self) -> list[ToolResult]:
        return [*filter(None, [self.given]), *(result for _, result in self.observations())]

    def effects(self, kind: type[E]) -> list[E]:
        return [effect for result in self.results() for effect in result.effects_of(kind)]

    def ids_in_view(self, result: ToolResult) -> tuple[int, ...]:
        return result.passages[: len(result.passages) - self._omitted[result]]

    def in_view(self) -> dict[int, Passage]:
        return {each: self.passages[each] for result in self.results() for each in self.ids_in_view(result)}

    def show(self, result: ToolResult) -> str:
        ids, omitted = self.ids_in_view(result), self._omitted[result]
        evidence = show_passages({each: self.passages[each] for each in ids})
        trimmed = f"({omitted} more were left out to save room. Their ids stay valid.)" if omitted else ""
        note = result.note if ids or not omitted else ""
        return "\n".join(filter(None, (sanitize(result.summary), evidence, trimmed, note)))

    def steps_without_progress(self) -> int:
        """How many of the last steps in a row brought nothing new."""
        known = {*(self.given.passages if self.given else ()), *_passages_of(self.opening)}
        count = 0
        for step in self.steps:
            is_progress = _passages_of(step) - known or any(result.is_progress for result in step.results.values())
            count = 0 if is_progress else count + 1
            known |= _passages_of(step)
        return count

    def trim(self, characters: int) -> bool:
        """Leave out about this much: a session's oldest turns, then the worst passages, old ones most."""
        results = self.results()
        trimmed = len(self.history) > 1
        while characters > 0 and len(self.history) > 1:
            characters -= len("".join(self.history.pop(0)))
        # The last passage goes only when nothing else can.
        while characters > 0 and sum(len(self.ids_in_view(each)) for each in results) > trimmed:
            _, fullest = max(enumerate(results, 1), key=lambda placed: len(self.ids_in_view(placed[1])) / placed[0])
            characters -= len(self.passages[self.ids_in_view(fullest)[-1]].text)
            self._omitted[fullest] += 1
            trimmed = True
        return trimmed


def interleave(rankings: Iterable[Sequence[int]]) -> list[int]:
    """The first id of each ranking, then the second of each, and so on, without repeats."""
    return list(dict.fromkeys(each for row in zip_longest(*rankings) for each in row if each))


def _passages_of(step: Step) -> set[int]:
    return {each for result in step.results.values() for each in result.passages}
