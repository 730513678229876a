"""Making a step's tool calls."""

from collections.abc import Sequence

from pydantic_core import to_jsonable_python

from quoth.agents.conversation import Step
from quoth.background import gather_or_cancel
from quoth.errors import BudgetSpent, ToolError
from quoth.models.interface import ToolCall
from quoth.runs.entries import EntryType
from quoth.runs.events import Action, Observation
from quoth.tools.context import ToolContext
from quoth.tools.results import ToolResult
from quoth.tools.tool import Tool, pick_tool

MAX_CALLS_AT_ONCE = 32

_RESULT = EntryType("tool result", ToolResult)


def describe_calls(calls: Sequence[ToolCall]) -> str:
    """The model's own `why`, or else plain words for what it is about to do."""
    reasons = []
    for call in calls:
        given = call.parsed_arguments
        given = given if isinstance(given, dict) else {"": given}
        subject = next(iter(given.values()), "")
        subject = ", ".join(map(str, subject)) if isinstance(subject, list) else subject
        purpose = f" to find {given['find']}" if given.get("find") else ""
        reasons.append(str(given.get("why") or f"I need to {call.name} {subject}{purpose}."[:300]))
    return " ".join(dict.fromkeys(reasons))


async def call_tools(key: str, step: Step, tools: Sequence[Tool], context: ToolContext) -> None:
    """Fills in `step.results`. The calls run at once, unless one depends on those before it."""

    async def call(place: int) -> None:
        async def execute() -> ToolResult:
            # Set before it is stored, so that a search beside it does not show the same passages.
            step.results[place] = await _execute(step.calls[place], tools, context)
            return step.results[place]

        step.results[place] = await context.run.once(_RESULT, f"{key}:{place}", execute)

    for group in _concurrent_groups(step.calls[:MAX_CALLS_AT_ONCE], tools):
        await gather_or_cancel(map(call, group))
    for place in range(MAX_CALLS_AT_ONCE, len(step.calls)):
        step.results[place] = ToolResult(f"Not done: make at most {MAX_CALLS_AT_ONCE} calls at once.")


def _concurrent_groups(calls: Sequence[ToolCall], tools: Sequence[Tool]) -> list[list[int]]:
    sequential = {tool.name for tool in tools if tool.is_sequential}
    groups: list[list[int]] = [[]]
    for place, call in enumerate(calls):
        if call.name in sequential:
            groups += [place], []
        else:
            groups[-1].append(place)
    return groups


async def _execute(call: ToolCall, tools: Sequence[Tool], context: ToolContext) -> ToolResult:
    """A call that cannot be made is answered with what was wrong, so that the model can put it right."""
    run, action = context.run, None
    try:
        tool = pick_tool(call.name, tools)
        arguments = tool.read_arguments(call.parsed_arguments)
        action = Action(tool=tool.name, arguments=to_jsonable_python(arguments, fallback=str))
        run.emit(context.agent, action)
        async with run.budget.in_time("research"):
            result = await tool.function(context, **arguments)
    except (ToolError, BudgetSpent) as error:
        result = ToolResult(f"Not done: {error}")
    if not action:
        run.emit(context.agent, action := Action(tool=call.name, arguments={"given": call.arguments}))
    sources = tuple(dict.fromkeys((run.passages[each].title, run.passages[each].url) for each in result.passages))
    observation = Observation(
        tool=action.tool, summary=result.summary, passages=result.passages, sources=sources, gaps=result.gaps
    )
    run.emit(context.agent, observation)
    return result
