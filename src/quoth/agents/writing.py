"""One report from what a crew has found: composed by the model, or assembled by code where the model is small."""

from dataclasses import replace
from datetime import date

from quoth.agents.context import ModeResult, RunContext
from quoth.agents.crew import Crew
from quoth.agents.dialects.native import NativeDialect
from quoth.agents.spec import AgentSpec
from quoth.charts.svg import draw
from quoth.charts.tables import as_table, with_checked_points
from quoth.evidence.markdown import escape
from quoth.models.prompts import render
from quoth.runs.events import AgentStatus, Text
from quoth.runs.result import Gap
from quoth.tools.results import Charted

WRITER = "writer"


async def write_report(context: RunContext, crew: Crew, guidance: str = "") -> ModeResult:
    crew.set_status(WRITER, AgentStatus(status="working", task="Write the report"))
    report = await (_compose(context, crew, guidance) if context.model.profile.can_write else _assemble(context, crew))
    crew.set_status(WRITER, AgentStatus(status="done", output=report.answer.text))
    gaps = [*crew.gaps, *report.gaps]
    return replace(report, conversations=crew.conversations, limit=report.limit or crew.limit, gaps=gaps)


async def _compose(context: RunContext, crew: Crew, guidance: str) -> ModeResult:
    run = context.run
    wanted = [each.chart for conversation in crew.conversations for each in conversation.effects(Charted)]
    spec = AgentSpec(
        instructions=render("writer", today=date.today(), request=run.request, guidance=guidance, charts=wanted),
        task=f"Question: {crew.question}\n\n{crew.briefing()}",
        question=crew.question,
        tools=(),
        dialect=NativeDialect(),
        given=crew.evidence(),
    )
    report = await context.checked_answer(spec, appendix=list(map(as_table, wanted)))
    charts = []
    for number, chart in enumerate(wanted, 1):
        if (checked := with_checked_points(chart, report.answer.claims)).points:
            file = context.workspace.save(run, f"chart-{number}.svg", draw(checked))
            charts.append(checked.model_copy(update={"file": str(file)}))
    return replace(report, charts=charts)


async def _assemble(context: RunContext, crew: Crew) -> ModeResult:
    """A small model's prose cannot be trusted, so its report is each finding with the words that support it."""
    first_topic = {note.text: note.topic for note in reversed(crew.notes) if note.text}
    distinct = [note for note in crew.notes if first_topic.get(note.text) == note.topic]
    draft = "\n\n".join(f"## {escape(note.topic)}\n\n{note.text}" for note in distinct)
    async with context.checker(WRITER, crew.question) as checker:
        context.run.emit_once("report", WRITER, Text(text=draft))
        checked = await checker.finish(draft)
    reason = "no answer; the closest words are quoted"
    left_open = [Gap(target=note.topic, reason=reason) for note in crew.notes if note.is_only_quotes]
    return ModeResult(checked, gaps=left_open, is_only_quotes=bool(left_open or crew.gaps))
