"""The ways in which a model can state an action: tool calls, the ReAct paper's text, or one constrained line."""

from collections.abc import Sequence
from typing import Protocol

from quoth.agents.conversation import Conversation, Step
from quoth.models.interface import Prompt, Reply
from quoth.tools.tool import Tool


class Dialect(Protocol):
    def prompt(self, conversation: Conversation, tools: Sequence[Tool]) -> Prompt:
        """With no tools, it asks for the answer."""

    def draft(self, text: str) -> str:
        """The answer so far, in a reply that is still arriving."""

    def parse(self, reply: Reply) -> Step:
        """What a reply means: calls to make, or an answer, or neither and feedback for the model."""
