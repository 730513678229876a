"""Deep mode: plan, research in parallel, look once at what is missing, write."""

from quoth.agents.context import ModeResult, RunContext
from quoth.agents.crew import Crew
from quoth.agents.planning import plan
from quoth.agents.writing import write_report


async def deep(context: RunContext) -> ModeResult:
    crew, planner = Crew(context), context.caller("planner")
    questions = await plan(planner, context.session, context.sources.library)
    await crew.research(questions)
    if context.model.profile.can_write:
        await crew.research(await crew.missing_questions(planner, questions))
    return await write_report(context, crew)
