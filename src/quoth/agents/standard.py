"""Standard mode: one agent searches, reads and answers."""

import json
from dataclasses import replace
from datetime import date
from functools import partial

from quoth.agents.context import ModeResult, RunContext
from quoth.agents.dialects import Dialect
from quoth.agents.dialects.brief import BriefDialect
from quoth.agents.dialects.native import NativeDialect
from quoth.agents.dialects.text import TextDialect
from quoth.agents.extractive.questions import self_contained
from quoth.agents.extractive.steps import gated, next_step
from quoth.agents.spec import AgentSpec
from quoth.evidence.urls import URL, paper_urls, urls_in
from quoth.models.interface import ToolCall
from quoth.models.profiles import Profile
from quoth.models.prompts import render
from quoth.runs.request import RunRequest
from quoth.tools.documents import overview
from quoth.tools.search import MAX_QUERY_LENGTH

SHORT_QUESTION = 300
URLS_READ_BY_CODE = 3


async def standard(context: RunContext) -> ModeResult:
    request = context.run.request
    spec = _follow_up_spec(context) if context.session.history else researcher_spec(context, request.question)
    # This runs an `Agent`, and has a `Checker` follow its answer as it is written.
    return await context.checked_answer(spec)


def researcher_spec(context: RunContext, question: str) -> AgentSpec:
    request, library, profile = context.run.request, context.sources.library, context.model.profile
    spec = AgentSpec(
        instructions=render("researcher", today=date.today(), request=request),
        task=render("task", question=question, documents=overview(library)),
        question=question,
        tools=[tool for name, tool in context.tools.items() if name != "chart" and (library or name != "documents")],
        dialect=dialect_for(request, profile),
        opening=[_first_search(question)] if _is_fit_as_query(question, request) else [],
    )
    return _without_tool_choice(spec, context) if profile.tools == "none" else spec


def dialect_for(request: RunRequest, profile: Profile) -> Dialect:
    return TextDialect() if "text" in (request.dialect, profile.tools) else NativeDialect()


def _follow_up_spec(context: RunContext) -> AgentSpec:
    question, session = context.run.request.question, context.session
    if context.model.profile.tools == "none":
        return researcher_spec(context, self_contained(question, *session.history[-1]))
    spec = researcher_spec(context, question)
    return replace(
        spec, question=session.with_context(question), history=session.history, given=session.given, opening=()
    )


def _without_tool_choice(spec: AgentSpec, context: RunContext) -> AgentSpec:
    """Code takes the first step and picks the citations, which leaves a small model only the answer."""
    longest = SHORT_QUESTION if context.run.request.online else MAX_QUERY_LENGTH
    words = " ".join(URL.sub("", spec.question).split())[-longest:]
    reads = [
        _call("read", url=url, find=words, why="Read the page that the question names.")
        for url in urls_in(spec.question)[:URLS_READ_BY_CODE]
    ]
    spec = replace(spec, opening=reads or [_first_search(words)])
    if not context.model.profile.can_generate:
        return replace(spec, decide=partial(next_step, context.reader))
    return replace(spec, dialect=BriefDialect(), cite=partial(gated, context.reader, may_send_back=True))


def _is_fit_as_query(question: str, request: RunRequest) -> bool:
    """If so, it is searched before the first model call. Pasted text may be private, and is not sent on unread."""
    is_short = len(question) <= SHORT_QUESTION and "\n" not in question
    is_short |= not request.online and len(question) <= MAX_QUERY_LENGTH
    names_a_page = URL.search(question) or paper_urls(question)
    return is_short and not names_a_page


def _first_search(question: str) -> ToolCall:
    return _call("search", queries=[question], why="Start with a search for the question itself.")


def _call(tool: str, **arguments: object) -> ToolCall:
    return ToolCall("", tool, json.dumps(arguments))
