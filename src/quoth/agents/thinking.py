"""Getting an agent's next step: from the journal on a resume, or else from the model, streamed as it comes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from quoth.agents.acting import describe_calls
from quoth.agents.conversation import Conversation, Step
from quoth.agents.dialects.text import TextDialect
from quoth.agents.drafting import Draft
from quoth.agents.spec import AgentSpec
from quoth.errors import BudgetSpent, ContextFull, NoToolCalling
from quoth.models.caller import REPLY, ModelCaller
from quoth.models.interface import Prompt, Reply
from quoth.models.reasoning import loop_start
from quoth.runs.budget import LIMIT_MET, Phase
from quoth.runs.entries import EntryType
from quoth.runs.events import Notice, Thought
from quoth.tools.tool import Tool

TRIM_SHARE = 0.3

_NEEDS_TEXT_DIALECT = EntryType("text dialect", bool)


class Thinker:
    def __init__(
        self,
        key: str,
        spec: AgentSpec,
        conversation: Conversation,
        caller: ModelCaller,
        on_draft: Callable[[str], None] | None,
    ) -> None:
        self.draft = Draft(caller.emit, lambda text: self._dialect.draft(text), on_draft)
        self._key = key
        self._spec = spec
        self._conversation = conversation
        self._caller = replace(caller, on_text=self.draft.on_text)
        self._run = caller.run
        self._dialect = TextDialect() if caller.run.entries.get(_NEEDS_TEXT_DIALECT, key) else spec.dialect
        self._last_phase: Phase = "writing" if on_draft else "research"

    async def next_step(self) -> Step:
        """A resume meets a limit where the run did, unless that limit has been renewed."""
        key = self._step_key(1)
        if limit := self._run.entries.get(LIMIT_MET, key):
            raise BudgetSpent(limit)
        try:
            return await self._think(key, self._spec.tools, "research")
        except BudgetSpent as spent:
            self._run.record(LIMIT_MET, key, str(spent))
            raise

    async def last_step(self) -> Step:
        """With no tools on offer, so it is the answer."""
        return await self._think(f"{self._step_key(1)}:last", (), self._last_phase)

    def was_steered_meanwhile(self) -> bool:
        """Whether the user spoke while the last reply was written. A resume knows it by the step that followed."""
        went_on = self._run.entries.get(REPLY, self._step_key(2))
        return bool(went_on) or self._run.steering != self._conversation.steering

    def _step_key(self, ahead: int) -> str:
        return f"{self._key}:{len(self._conversation.steps) + ahead}"

    async def _think(self, key: str, tools: Sequence[Tool], phase: Phase) -> Step:
        self.draft.show("")  # An answer that was sent back.
        while True:
            self._conversation.add_steering(self._run.steering)
            if self._spec.decide:
                step = await self._spec.decide(self._conversation, bool(tools))
                # No reply is stored for such a step, so a resume takes it again and must not repeat its thought.
                self._announce(step, partial(self._run.emit_once, key, self._caller.agent))
                return step
            prompt = self._dialect.prompt(self._conversation, tools)
            try:
                return await self._ask(key, prompt, phase, is_step=bool(tools))
            except NoToolCalling:
                self._caller.emit(Notice(text="This model cannot call tools, so it will state its actions in text."))
                self._dialect = TextDialect()
                self._run.record(_NEEDS_TEXT_DIALECT, self._key, True)
            except ContextFull:
                if not self._shorten(prompt):
                    raise
                self._caller.emit(
                    Notice(text="The prompt was too long for the model; leaving out the weakest passages.")
                )
            except BudgetSpent as spent:
                could_afford_less = spent.by_size and not tools and len(self._conversation.in_view()) > 1
                if not (could_afford_less and self._shorten(prompt)):
                    raise

    async def _ask(self, key: str, prompt: Prompt, phase: Phase, *, is_step: bool) -> Step:
        """Only a new reply is announced. One that comes from the journal has its events there too."""
        new: Step | None = None

        def announce(reply: Reply) -> None:
            nonlocal new
            new = self._parse(reply)
            self._announce(replace(new, answer="") if self._spec.cite else new, self._caller.emit)

        reply = await replace(self._caller, phase=phase).call(key, prompt, is_step=is_step, on_reply=announce)
        step = new or self._parse(reply)
        if step.answer and self._spec.cite:
            answer = await self._spec.cite(step.answer, self._conversation)
            step = replace(step, answer=answer.text, is_only_quotes=answer.is_only_quotes)
            self.draft.show(step.answer)
        return step

    def _parse(self, reply: Reply) -> Step:
        step = self._dialect.parse(replace(reply, text=reply.text[: loop_start(reply.text)]))
        return replace(step, reply=reply)

    def _announce(self, step: Step, emit: Callable[[Thought], None]) -> None:
        if step.calls or step.feedback:
            self.draft.show("")
        if thought := step.thought or describe_calls(step.calls):
            emit(Thought(text=thought))
        self.draft.show(step.answer)

    def _shorten(self, prompt: Prompt) -> bool:
        return self._conversation.trim(int(len(str(prompt)) * TRIM_SHARE))
