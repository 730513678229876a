"""Wiki mode: the ReAct paper's protocol on Wikipedia, or on an offline archive of it."""

from collections.abc import Sequence
from functools import partial

from quoth.agents.citing import cite_best_passages
from quoth.agents.context import ModeResult, RunContext
from quoth.agents.dialects.text import TextDialect
from quoth.agents.extractive.steps import gated
from quoth.agents.spec import AgentSpec
from quoth.errors import ConfigError
from quoth.evidence.language import detect_language
from quoth.models.prompts import render
from quoth.sources.backends.wikipedia import Wikipedia
from quoth.sources.registry import FallbackChain
from quoth.sources.zim import Archive
from quoth.tools.wiki import Encyclopedia, lookup, search

SMALL_MODEL_STEPS = 4


async def wiki(context: RunContext) -> ModeResult:
    question, session, is_small = context.run.request.question, context.session, not context.model.profile.can_write
    language, encyclopedia = detect_language(question), _encyclopedia(context.sources.backends)
    spec = AgentSpec(
        instructions=render("wiki_zh" if language == "zh" else "wiki", small=is_small),
        task=f"Question: {question}",
        question=session.with_context(question),
        history=session.history,
        given=session.given,
        tools=[tool.bind(encyclopedia, language, context.pages) for tool in (search, lookup)],
        dialect=TextDialect(explained=True, constrained=is_small),
        cite=partial(gated, context.reader) if is_small else cite_best_passages,
        max_steps=SMALL_MODEL_STEPS if is_small else None,
    )
    return await context.checked_answer(spec)


def _encyclopedia(backends: Sequence[FallbackChain]) -> Encyclopedia:
    for _, backend in (each for chain in backends for each in chain):
        if isinstance(backend, Wikipedia):
            return backend.wiki
        if isinstance(backend, Archive):
            return backend
    raise ConfigError("Wiki mode found no encyclopedia: a ZIM archive may have been moved.")
