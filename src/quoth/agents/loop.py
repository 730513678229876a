"""The one agent loop: think, act, observe, until there is an answer or a limit."""

from collections.abc import Callable

from quoth.agents.acting import call_tools, describe_calls
from quoth.agents.conversation import Conversation, Step
from quoth.agents.spec import OUTPUT_LIMIT, AgentResult, AgentSpec, Limit
from quoth.agents.thinking import Thinker
from quoth.answer.parsing import cited_ids
from quoth.answer.tidying import unfenced
from quoth.digests import digest
from quoth.errors import BudgetSpent
from quoth.models.caller import ModelCaller
from quoth.models.prompts import render
from quoth.runs.events import Notice, Thought
from quoth.sources.page_store import PageStore
from quoth.tools.context import ToolContext
from quoth.tools.results import ToolResult

MAX_STEPS_WITHOUT_PROGRESS = 3


class Agent:
    def __init__(
        self,
        spec: AgentSpec,
        caller: ModelCaller,
        pages: PageStore,
        max_observation: int,
        on_draft: Callable[[str], None] | None = None,
    ) -> None:
        """With `on_draft`, its answer is the one that the user waits for: it streams, and has budget kept for it."""
        run, profile = caller.run, caller.model.profile
        self._spec = spec
        self._run = run
        self._name = caller.agent
        self._pages = pages
        # The journal has this agent's steps under this key, which is the same when a resume gives it the same task.
        self._key = f"{caller.agent}:{digest(spec.task, spec.given, profile.tools)}"
        self._conversation = Conversation(
            spec.instructions, spec.task, spec.question, run.passages, list(spec.history),
            given=ToolResult("", tuple(spec.given)) if spec.given else None, opening=Step(calls=spec.opening),
        )  # fmt: skip
        self._thinker = Thinker(self._key, spec, self._conversation, caller, on_draft)
        self._tool_context = ToolContext(run, self._name, self._conversation, max_observation, profile.tools != "none")
        self._was_sent_back = False

    async def run(self) -> AgentResult:
        conversation = self._conversation
        if self._spec.opening:
            self._run.emit_once(self._key, self._name, Thought(text=describe_calls(self._spec.opening)))
            await self._act(conversation.opening)
        while self._can_take_a_step():
            try:
                step = await self._thinker.next_step()
            except BudgetSpent as spent:
                return await self._answer_now(Limit(str(spent)))
            if not step.calls:
                step.feedback = step.feedback or self._objection_to(step)
                if not step.feedback:
                    return self._result(step)
            conversation.steps.append(step)
            await self._act(step)
        return await self._answer_now()

    def _can_take_a_step(self) -> bool:
        is_stuck = self._conversation.steps_without_progress() >= MAX_STEPS_WITHOUT_PROGRESS
        return bool(self._spec.tools) and not is_stuck and len(self._conversation.steps) != self._spec.max_steps

    async def _act(self, step: Step) -> None:
        """The results go into the step, where the next prompt shows them to the model."""
        await call_tools(f"{self._key}:{len(self._conversation.steps)}", step, self._spec.tools, self._tool_context)

    async def _answer_now(self, limit: Limit | None = None) -> AgentResult:
        """One call with no tools. If even that is cut off, the sentences written so far are the answer."""
        try:
            return self._result(await self._thinker.last_step(), limit)
        except BudgetSpent as spent:
            return AgentResult(self._thinker.draft.finished_part(), self._conversation, Limit(str(spent)))

    def _result(self, step: Step, limit: Limit | None = None) -> AgentResult:
        limit = limit or (OUTPUT_LIMIT if step.reply.cut_short else None)
        return AgentResult(step.answer, self._conversation, limit, step.is_only_quotes)

    def _objection_to(self, step: Step) -> str:
        """What to tell the model if its answer is not accepted."""
        if not step.is_final and self._needs_support(step.answer):
            self._was_sent_back = True
            notice = Notice(text="No passage backs that answer, so it was sent back to find support.")
            self._run.emit_once(self._key, self._name, notice)
            return render("send_back", pending=[page.url for page in self._pages.pending()])
        return "Answer again." if self._thinker.was_steered_meanwhile() else ""

    def _needs_support(self, answer: str) -> bool:
        """An answer that cites nothing is sent back once, unless the model has looked and there is nothing to cite."""
        conversation = self._conversation
        has_looked = any(step.results for step in conversation.steps)
        found_nothing = has_looked and not (conversation.in_view() or self._pages.pending())
        cites_a_passage = any(each in conversation.passages for each in cited_ids(unfenced(answer)))
        return not (cites_a_passage or found_nothing or self._was_sent_back)
