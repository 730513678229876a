"""What an agent is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from quoth.agents.conversation import Conversation
from quoth.agents.dialects import Dialect
from quoth.models.interface import ToolCall
from quoth.tools.tool import Tool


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
    cite: Callable[[str, Conversation], str] = lambda answer, conversation: answer
    """Adds citations to an answer, where that is code's job."""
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
