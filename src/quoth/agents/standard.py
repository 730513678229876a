"""Standard mode: one agent searches, reads and answers."""

import json
import re
from dataclasses import replace
from datetime import date

from quoth.agents.citing import answer_with_quotes
from quoth.agents.context import ModeResult, RunContext
from quoth.agents.dialects import Dialect
from quoth.agents.dialects.brief import BriefDialect
from quoth.agents.dialects.native import NativeDialect
from quoth.agents.dialects.text import TextDialect
from quoth.agents.spec import AgentSpec
from quoth.evidence.urls import URL, paper_urls, urls_in
from quoth.models.interface import ToolCall
from quoth.models.profiles import Profile
from quoth.models.prompts import render
from quoth.runs.request import RunRequest

SHORT_QUESTION = 300
DOCUMENTS_NAMED = 12
URLS_READ_BY_CODE = 3


async def standard(context: RunContext) -> ModeResult:
    request = context.run.request
    spec = _follow_up_spec(context) if context.session.history else researcher_spec(context, request.question)
    # This runs an `Agent`, and has a `Checker` follow its answer as it is written.
    return await context.checked_answer(spec)


def researcher_spec(context: RunContext, question: str) -> AgentSpec:
    request, library, profile = context.run.request, context.sources.library, context.model.profile
    documents = library.titles(DOCUMENTS_NAMED) if library else []
    spec = AgentSpec(
        instructions=render("researcher", today=date.today(), request=request),
        task=render("task", question=question, documents=documents, document_count=len(library.urls) if library else 0),
        question=question,
        tools=[tool for name, tool in context.tools.items() if name != "chart"],
        dialect=dialect_for(request, profile),
        opening=[_first_search(question)] if _is_fit_as_query(question) else [],
    )
    return _without_tool_choice(spec) if profile.tools == "none" else spec


def dialect_for(request: RunRequest, profile: Profile) -> Dialect:
    return TextDialect() if "text" in (request.dialect, profile.tools) else NativeDialect()


def _follow_up_spec(context: RunContext) -> AgentSpec:
    question, session = context.run.request.question, context.session
    if context.model.profile.tools == "none":
        # A small model cannot work out whom "his" means, but keywords from the last turn find him.
        last_question, last_answer = session.history[-1]
        keywords = re.sub(r"\[\d+\]|[*\\]", "", last_answer.partition("\n")[0])[:80]
        return researcher_spec(context, f"{last_question[-120:]} {keywords}. {question}")
    spec = researcher_spec(context, question)
    return replace(
        spec, question=session.with_context(question), history=session.history, given=session.given, opening=()
    )


def _without_tool_choice(spec: AgentSpec) -> AgentSpec:
    """Code takes the first step and picks the citations, which leaves a small model only the answer."""
    words = " ".join(URL.sub("", spec.question).split())[-SHORT_QUESTION:]
    reads = [
        _call("read", url=url, find=words, why="Read the page that the question names.")
        for url in urls_in(spec.question)[:URLS_READ_BY_CODE]
    ]
    return replace(spec, dialect=BriefDialect(), cite=answer_with_quotes, opening=reads or [_first_search(words)])


def _is_fit_as_query(question: str) -> bool:
    """If so, it is searched before the first model call. Pasted text may be private, and is not sent on unread."""
    is_short = len(question) <= SHORT_QUESTION and "\n" not in question
    names_a_page = URL.search(question) or paper_urls(question)
    return is_short and not names_a_page


def _first_search(question: str) -> ToolCall:
    return _call("search", queries=[question], why="Start with a search for the question itself.")


def _call(tool: str, **arguments: object) -> ToolCall:
    return ToolCall("", tool, json.dumps(arguments))
