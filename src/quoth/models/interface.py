"""What the rest of quoth knows of a model: a prompt goes in, a reply streams out."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic_core import from_json

from quoth.models.profiles import Profile
from quoth.runs.events import Notice, Progress
from quoth.runs.result import Usage


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""

    @property
    def parsed_arguments(self) -> Any:
        try:
            given = from_json(self.arguments or "{}")
        except ValueError:
            return self.arguments
        # What the text protocol has in its brackets is text, even if it reads as a number.
        return given if isinstance(given, dict | list | str) else self.arguments


@dataclass(frozen=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    cut_short: bool = False
    usage: Usage = field(default_factory=Usage)
    parts: tuple[dict[str, Any], ...] = ()
    """The provider's own form of the reply. Its signatures must go back with the tool results."""


@dataclass(frozen=True)
class ToolMessage:
    call: ToolCall
    text: str


Message = str | Reply | ToolMessage
"""A string is the user's turn."""


@dataclass(frozen=True)
class Prompt:
    instructions: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    schema: dict[str, Any] | None = None
    stop: Sequence[str] = ()
    pattern: str | None = None
    """A regular expression that the reply must match. Like `max_tokens`, only the embedded model is held to it."""
    max_tokens: int | None = None

    def __str__(self) -> str:
        tools = [f"--- tool\n{json.dumps(vars(tool), ensure_ascii=False)}" for tool in self.tools]
        return "\n".join([f"--- system\n{self.instructions}", *tools, *map(transcribe, self.messages)])


def transcribe(message: Message) -> str:
    match message:
        case Reply():
            calls = (f"{call.name}({call.arguments})" for call in message.calls)
            return "\n".join(filter(None, ("--- assistant", message.reasoning, message.text, *calls)))
        case ToolMessage():
            return f"--- {message.call.name}\n{message.text}"
        case _:
            return f"--- user\n{message}"


class Listener(Protocol):
    def on_text(self, text: str) -> bool:
        """Takes the reply's whole text so far, which starts over on a retry. False stops the model."""

    def emit(self, event: Notice | Progress) -> None: ...


class Model(Protocol):
    @property
    def profile(self) -> Profile:
        """It may change in `prepare`, when an embedded model's size becomes known."""

    @property
    def name(self) -> str: ...

    def price(self, usage: Usage) -> float | None:
        """What these tokens would cost, in US dollars, if that is known. The model must be prepared."""

    async def prepare(self, listener: Listener) -> None:
        """Do the slow part of starting, once, however often this is called."""

    async def reply(self, prompt: Prompt, listener: Listener) -> Reply: ...

    async def aclose(self) -> None: ...
