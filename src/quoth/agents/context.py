"""What a mode is given, and what it gives back."""

import contextlib
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from quoth.agents.conversation import Conversation
from quoth.agents.extractive.reader import Reader
from quoth.agents.loop import Agent
from quoth.agents.session import Session
from quoth.agents.spec import AgentSpec, Limit
from quoth.answer.tidying import unfenced
from quoth.claims.checker import CheckedAnswer, Checker
from quoth.claims.judge import ModelJudge
from quoth.models.caller import ModelCaller
from quoth.models.interface import Model
from quoth.runs.result import Chart, Gap
from quoth.runs.run import Run
from quoth.runs.workspace import Workspace
from quoth.sources.page_store import PageStore
from quoth.sources.retriever import Sources
from quoth.tools.tool import Tool


@dataclass(frozen=True)
class ModeResult:
    answer: CheckedAnswer
    conversations: Sequence[Conversation] = ()
    limit: Limit | None = None
    gaps: Sequence[Gap] = ()
    charts: Sequence[Chart] = ()
    title: str = ""
    source_numbers: Mapping[str, int] = field(default_factory=dict)
    is_only_quotes: bool = False
    """Whether the closest sentences stand where an answer, or a part of one, should."""


@dataclass(frozen=True)
class RunContext:
    run: Run
    model: Model
    judge_model: Model
    sources: Sources
    pages: PageStore
    workspace: Workspace
    tools: Mapping[str, Tool]
    max_observation: int
    session: Session
    reader: Reader

    def caller(self, agent: str) -> ModelCaller:
        return ModelCaller(self.run, agent, self.model)

    def agent(
        self, name: str, spec: AgentSpec, *, share: float = 1, on_draft: Callable[[str], None] | None = None
    ) -> Agent:
        """Its observations may have this `share` of the usual length."""
        length = int(self.max_observation * share)
        length = min(length, self.model.profile.max_observation or length)
        return Agent(spec, self.caller(name), self.pages, length, on_draft)

    @contextlib.asynccontextmanager
    async def checker(self, writer: str, question: str) -> AsyncIterator[Checker]:
        """A model that cannot write gives only quotations, which leave a judge nothing to decide."""
        is_judged = self.model.profile.can_write and self.judge_model.profile.can_judge
        judge = ModelJudge(ModelCaller(self.run, "judge", self.judge_model)) if is_judged else None
        async with contextlib.aclosing(Checker(self.caller(writer), judge, question)) as checker:
            yield checker

    async def checked_answer(self, spec: AgentSpec, appendix: Sequence[str] = ()) -> ModeResult:
        """Have an agent write what the user will read, and check it as it is written. `appendix` is checked too."""
        writer = self.run.request.mode_spec.writer
        async with self.checker(writer, spec.question) as checker:
            result = await self.agent(writer, spec, on_draft=checker.preview).run()
            checked = await checker.finish("\n\n".join([unfenced(result.answer), *appendix]))
        return ModeResult(checked, [result.conversation], result.limit, is_only_quotes=result.is_only_quotes)
