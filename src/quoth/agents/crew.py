"""The research that deep and team mode share: several agents at once, and the notes that they leave.

Agents hand on notes that cite passage ids. Whoever gets the notes gets those passages too, and the report is checked
against the passages alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from quoth.agents.context import RunContext
from quoth.agents.conversation import Conversation, interleave
from quoth.agents.extractive.steps import gated
from quoth.agents.planning import follow_up_questions
from quoth.agents.spec import AgentResult, AgentSpec, Limit
from quoth.agents.standard import researcher_spec
from quoth.answer.parsing import cited_ids
from quoth.answer.tidying import tidy
from quoth.background import gather_or_cancel
from quoth.errors import BudgetSpent, ModelError, UnusableReply
from quoth.models.caller import ModelCaller
from quoth.models.prompts import render
from quoth.runs.events import AgentStatus, Notice
from quoth.runs.result import Gap
from quoth.tools.tool import Tool

# Several researchers' observations add up, so each gets shorter ones than an agent that works alone.
OBSERVATION_SHARE = 0.75
# The writer gets the cited passages, and then the best others up to this many observations' worth.
WRITER_OBSERVATIONS = 2.5


@dataclass(frozen=True)
class Note:
    agent: str
    topic: str
    text: str
    is_only_quotes: bool = False
    """Whether a small model found no answer, and code quoted the closest sentences."""


class Crew:
    def __init__(self, context: RunContext) -> None:
        self.question = context.session.with_context(context.run.request.question)
        self.notes: list[Note] = []
        self.conversations: list[Conversation] = []
        self.gaps: list[Gap] = []
        self.limit: Limit | None = None
        self._context = context
        self._run = context.run
        self._errors: list[ModelError] = []
        self._researchers = 0

    def set_status(self, agent: str, status: AgentStatus) -> None:
        self._run.emit_once("status", agent, status)

    def briefing(self) -> str:
        return render("notes", notes=self.notes, gaps=self.gaps)

    async def research(self, questions: Sequence[str], guidance: str = "", tools: Sequence[Tool] | None = None) -> None:
        """A new researcher for each question. With no `tools`, they have the usual ones."""
        specs = {}
        for question in questions:
            self._researchers += 1
            specs[f"researcher-{self._researchers}"] = self._researcher_spec(question, guidance, tools)
        await self.run_agents(specs, must_cite=True)
        if self._errors and not self.notes:
            raise self._errors[0]

    async def run_agents(self, specs: dict[str, AgentSpec], *, must_cite: bool = False) -> None:
        """All at once. Their notes are kept in the order given, whoever finishes first."""
        results = await gather_or_cancel(self._run_agent(agent, spec) for agent, spec in specs.items())
        for (agent, spec), result in zip(specs.items(), results, strict=True):
            if isinstance(result, ModelError):
                self._errors.append(result)
                self.gaps.append(Gap(target=spec.question, reason=f"{agent} failed: {result}", setback="model"))
                continue
            self.conversations.append(result.conversation)
            self.limit = self.limit or result.limit
            self.notes.append(note := Note(agent, spec.question, tidy(result.answer), result.is_only_quotes))
            if must_cite and not cited_ids(note.text):
                self.gaps.append(Gap(target=spec.question, reason="no answer was found"))

    async def missing_questions(self, planner: ModelCaller, asked: Sequence[str], guidance: str = "") -> list[str]:
        """If that cannot be asked, the report is written from what there is, and says so."""
        try:
            return await follow_up_questions(planner, self.briefing(), asked, guidance)
        except ModelError as error:
            self._run.emit_once(
                "follow-up", planner.agent, Notice(text=f"No follow-up questions were asked ({error}).")
            )
            if isinstance(error, BudgetSpent):
                self.limit = self.limit or Limit(str(error))
            elif not isinstance(error, UnusableReply):
                self.gaps.append(Gap(target="The search for what is still missing", reason=str(error), setback="model"))
            return []

    def evidence(self) -> list[int]:
        """The passages that the notes cite, and then the best of the others that were seen."""
        passages = self._run.passages
        chosen = dict.fromkeys(each for note in self.notes for each in cited_ids(note.text) if each in passages)
        room = self._context.max_observation * WRITER_OBSERVATIONS - sum(len(passages[each].text) for each in chosen)
        observed = [result.passages for conversation in self.conversations for result in conversation.results()]
        for each in interleave([*observed, self._context.session.given]):
            if each not in chosen and (room := room - len(passages[each].text)) > 0:
                chosen[each] = None
        return list(chosen)

    def _researcher_spec(self, question: str, guidance: str, tools: Sequence[Tool] | None) -> AgentSpec:
        spec = researcher_spec(self._context, question)
        tools = spec.tools if tools is None else tools
        return replace(
            spec,
            instructions=render("branch", base=spec.instructions, guidance=guidance),
            task=f"{spec.task}\n\nIt is one part of this request: {self.question}",
            tools=tools,
            cite=spec.cite if self._context.model.profile.can_write else partial(gated, self._context.reader),
            opening=spec.opening if any(each.name == "search" for each in tools) else (),
        )

    async def _run_agent(self, agent: str, spec: AgentSpec) -> AgentResult | ModelError:
        self.set_status(agent, AgentStatus(status="working", task=spec.question))
        try:
            spec = replace(spec, max_steps=self._run.request.branch_steps)
            result = await self._context.agent(agent, spec, share=OBSERVATION_SHARE).run()
        except ModelError as error:
            self.set_status(agent, AgentStatus(status="failed", task=spec.question, output=str(error)))
            return error
        self.set_status(agent, AgentStatus(status="done", task=spec.question, output=result.answer))
        return result
