"""A model as one agent of one run uses it: every call is allowed by the budget, journalled and counted."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from quoth.digests import digest
from quoth.errors import UnusableReply
from quoth.models.interface import Model, Prompt, Reply, transcribe
from quoth.models.structured import Shape, parse_json, schema_of
from quoth.runs.budget import Phase
from quoth.runs.entries import EntryType
from quoth.runs.events import SYSTEM_AGENT, Debug, Event, Notice
from quoth.runs.result import Usage
from quoth.runs.run import Run

BYTES_PER_TOKEN = 3.5
USUAL_REPLY_TOKENS = 250

REPLY = EntryType("reply", Reply)
UNUSABLE = EntryType("unusable", tuple[str, ...])
"""The row keys of replies that could not be used. A resume may ask for them again."""


@dataclass(frozen=True)
class ModelCaller:
    run: Run
    agent: str
    model: Model
    phase: Phase = "checking"
    on_text: Callable[[str], bool] = lambda text: True
    """See `Listener.on_text`."""

    def emit(self, event: Event) -> None:
        self.run.emit(self.agent, event)

    def warn_if_unpriced(self) -> None:
        if self.run.request.max_cost and self.model.price(Usage(input_tokens=1)) is None:
            text = f"The price of {self.model.name} is unknown, so --max-cost cannot be kept to. MODEL_PRICE sets one."
            self.run.emit_once("price", SYSTEM_AGENT, Notice(text=text))

    async def call(
        self, key: str, prompt: Prompt, *, is_step: bool = False, on_reply: Callable[[Reply], None] | None = None
    ) -> Reply:
        """`on_reply` gets a reply that is not from the journal, and emits the events to be stored with it."""
        step = Usage(steps=is_step)

        async def ask() -> Reply:
            await self.model.prepare(self)
            self.warn_if_unpriced()
            async with self.run.budget.allow(self._estimate(prompt) + step, self.phase):
                if self.run.request.debug:
                    self.emit(Debug(kind="prompt", text=str(prompt)))
                reply = await self.model.reply(prompt, self)
            self.run.charge(self.model.name, reply.usage + step)
            if self.run.request.debug:
                self.emit(Debug(kind="reply", text=transcribe(reply)))
            if on_reply:
                on_reply(reply)
            return reply

        return await self.run.once(REPLY, key, ask)

    async def ask_json(
        self,
        shape: type[Shape],
        instructions: str,
        task: str,
        addendum: str = "",
        validate: Callable[[Shape], None] = lambda value: None,
    ) -> Shape:
        """A reply that does not fit `shape`, or for which `validate` raises ValueError, is sent back once.

        `addendum` is added to the task, but a resume does not ask again just because it has changed.
        """
        key = f"{self.agent}:{shape.__name__.lower()}:{digest(task)}"
        prompt = Prompt(instructions, [task := f"{task}\n\n{addendum}".strip()], schema=schema_of(shape))
        reply = await self.call(key, prompt)
        try:
            validate(value := parse_json(shape, reply.text))
            return value
        except ValueError as error:
            feedback = (
                f"That could not be used: {error}. Reply with only JSON of this schema: {json.dumps(prompt.schema)}"
            )
        reply = await self.call(f"{key}:again", replace(prompt, messages=[task, reply, feedback]))
        try:
            validate(value := parse_json(shape, reply.text))
            return value
        except ValueError as error:
            self.run.record(UNUSABLE, key, (REPLY.row_key(key), REPLY.row_key(f"{key}:again")))
            raise UnusableReply(f"{self.model.name} twice gave no usable JSON ({error}).") from None

    def _estimate(self, prompt: Prompt) -> Usage:
        tokens = Usage(input_tokens=int(len(str(prompt).encode()) / BYTES_PER_TOKEN), output_tokens=USUAL_REPLY_TOKENS)
        return tokens + Usage(cost=self.model.price(tokens) if self.run.request.max_cost else 0)
