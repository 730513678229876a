"""Team mode: a coordinator assigns, researchers gather, an analyst and any specialists weigh, a writer composes."""

from datetime import date

from quoth.agents.context import ModeResult, RunContext
from quoth.agents.crew import Crew
from quoth.agents.planning import plan
from quoth.agents.roles import USUAL_ROLES
from quoth.agents.spec import AgentSpec
from quoth.agents.standard import dialect_for
from quoth.agents.writing import write_report
from quoth.models.prompts import render
from quoth.runs.events import AgentStatus
from quoth.runs.request import Role

ANALYST_TOOLS = ("python", "chart")
LEFT_OUT = "Left out: the model is too small for this role."


async def team(context: RunContext) -> ModeResult:
    crew, planner = Crew(context), context.caller("coordinator")
    roles = {name: Role(name=name) for name in USUAL_ROLES} | {role.name: role for role in context.run.request.roles}
    coordinator, researcher, writer = (roles.pop(name) for name in ("coordinator", "researcher", "writer"))
    research_tools = None if researcher.tools is None else [context.tools[name] for name in researcher.tools]
    for name in (*roles, "writer"):
        crew.set_status(name, AgentStatus(status="waiting"))

    crew.set_status("coordinator", AgentStatus(status="working", task="Assign the work"))
    questions = await plan(planner, context.session, context.sources.library, coordinator.instructions)
    crew.set_status("coordinator", AgentStatus(status="waiting", output="\n".join(questions)))
    await crew.research(questions, researcher.instructions, research_tools)

    missing: list[str] = []
    if context.model.profile.can_write:
        await crew.run_agents({name: _analysis_spec(context, crew, role) for name, role in roles.items()})
        crew.set_status("coordinator", AgentStatus(status="working", task="Decide what is still missing"))
        missing = await crew.missing_questions(planner, questions, coordinator.instructions)
    else:
        for name in roles:
            crew.set_status(name, AgentStatus(status="done", output=LEFT_OUT))
    crew.set_status("coordinator", AgentStatus(status="done", output="\n".join(missing)))
    if missing:
        await crew.research(missing, researcher.instructions, research_tools)
        await crew.run_agents({"analyst": _analysis_spec(context, crew, roles["analyst"], again=True)})
    return await write_report(context, crew, writer.instructions)


def _analysis_spec(context: RunContext, crew: Crew, role: Role, *, again: bool = False) -> AgentSpec:
    topic = "Analysis" if role.name == "analyst" else f"The {role.name}'s view"
    return AgentSpec(
        instructions=render("analyst", today=date.today(), role=role, again=again),
        task=f"Question: {crew.question}\n\n{crew.briefing()}",
        question="What the new findings change" if again else topic,
        tools=[context.tools[name] for name in (ANALYST_TOOLS if role.tools is None else role.tools)],
        dialect=dialect_for(context.run.request, context.model.profile),
        given=crew.evidence(),
    )
