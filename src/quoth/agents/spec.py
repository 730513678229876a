"""What an agent is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quoth.agents.conversation import Conversation, Step
from quoth.agents.dialects import Dialect
from quoth.models.interface import ToolCall
from quoth.tools.tool import Tool


class Answer(NamedTuple):
    text: str
    is_only_quotes: bool = False
    """Whether it only quotes the closest sentences, since no short answer was certain."""


@dataclass(frozen=True)
class AgentSpec:
    """What makes one agent differ from another."""

    instructions: str
    task: str
    question: str
    tools: Sequence[Tool]
    dialect: Dialect
    given: Sequence[int] = ()
    """The ids of the passages that it starts with, best first."""
    history: Sequence[tuple[str, str]] = ()
    """The session's earlier questions and answers."""
    opening: Sequence[ToolCall] = ()
    """Calls that code makes before the model's first step."""
    cite: Callable[[str, Conversation], Awaitable[Answer]] | None = None
    """Adds citations to an answer, where that is code's job."""
    decide: Callable[[Conversation, bool], Awaitable[Step]] | None = None
    """Takes each step in the model's place. It is told whether tools may still be called."""
    max_steps: int | None = None


@dataclass(frozen=True)
class Limit:
    """What ended an agent's work early."""

    description: str
    is_budget: bool = True
    """Whether a resume would get past it."""


OUTPUT_LIMIT = Limit("the model's output limit", is_budget=False)


@dataclass(frozen=True)
class AgentResult:
    answer: str
    conversation: Conversation
    limit: Limit | None = None
    is_only_quotes: bool = False
