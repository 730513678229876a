"""What the scripted model replies. It keeps no state: like a real one, it knows only what its prompt holds.

One policy serves the tools whose model calls tools. A dialect says how each wants a search, a visit and an answer.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bench.world import peer_policies, writing
from bench.world.chat import Prompt, Reply, ToolCall, as_json
from bench.world.faults import INVENTION
from bench.world.scripts import AT_ONCE, REPORTS, Hop, Script, asked_in
from bench.world.trial import Unscripted
from bench.world.web import Web

ANALYSIS_WORDS = 200
CLAIM = re.compile(r"^Claim (\d+): (.*(?:\n  .*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Dialect:
    tools: frozenset[str]
    search: Callable[[Hop], ToolCall]
    visit: Callable[[str, Hop], ToolCall]
    answer: Callable[[str], Reply]
    material: Callable[[str, Web], writing.Material]


QUOTH = Dialect(
    tools=frozenset({"search", "read"}),
    search=lambda hop: ToolCall("search", {"queries": [hop.query], "why": "This fact is still missing."}),
    visit=lambda url, hop: ToolCall("read", {"url": url, "find": hop.query}),
    answer=lambda text: Reply(text, is_answer=True, cites_by_number=True),
    material=writing.Passages,
)
SMOLAGENTS = Dialect(
    tools=frozenset({"web_search", "visit_webpage", "final_answer"}),
    search=lambda hop: ToolCall("web_search", {"query": hop.query}),
    visit=lambda url, hop: ToolCall("visit_webpage", {"url": url}),
    answer=lambda text: Reply(calls=(ToolCall("final_answer", {"answer": text}),), is_answer=True),
    material=lambda seen, web: writing.Filler(seen),
)
DIALECTS = QUOTH, SMOLAGENTS


def reply(prompt: Prompt, web: Web) -> Reply:
    if _wants("verdicts", prompt):
        return _verdicts(prompt, web)
    if _wants("repairs", prompt) and INVENTION in prompt.seen:
        return as_json({"repairs": []})
    if not prompt.tools and (given := peer_policies.reply(prompt.seen, web)):
        return given
    script = asked_in(prompt.seen)
    dialect = next((each for each in DIALECTS if each.tools <= prompt.tools), None)
    if script in REPORTS and dialect is not SMOLAGENTS:
        return _crew_member(script, prompt, web)
    if not (dialect and script):
        raise _unscripted(prompt)
    if missing := [hop for hop in script.hops if hop.fact not in prompt.seen]:
        planned = [hop for hop in missing if hop in script.plan] if AT_ONCE in prompt.seen else []
        return Reply(calls=sum((_look_for(hop, prompt, dialect, web) for hop in planned or missing[:1]), ()))
    return dialect.answer(writing.answer(script, dialect.material(prompt.seen, web)))


def _crew_member(script: Script, prompt: Prompt, web: Web) -> Reply:
    """One of the agents of quoth's deep and team modes, known by what it is asked for and the tools that it has."""
    if _wants("questions", prompt):
        return as_json({"questions": [hop.query for hop in script.plan], "clarification": ""})
    if _wants("missing", prompt):
        return as_json({"missing": [hop.query for hop in script.hops if hop.key not in prompt.seen]})
    material = writing.Passages(prompt.seen, web)
    if QUOTH.tools <= prompt.tools and (hop := next((each for each in script.hops if each.query in prompt.seen), None)):
        if hop.fact not in prompt.seen:
            return Reply(calls=_look_for(hop, prompt, QUOTH, web))
        return Reply(writing.note([hop], material))
    if "chart" in prompt.tools:
        return Reply(writing.note([], material, ANALYSIS_WORDS))
    if prompt.tools or _wants("repairs", prompt):
        raise _unscripted(prompt)
    return QUOTH.answer(writing.answer(script, material))


def _look_for(hop: Hop, prompt: Prompt, dialect: Dialect, web: Web) -> tuple[ToolCall, ...]:
    """Search; if that did not bring the fact, open the top hits, all in one turn."""
    if hop.query not in prompt.said:
        return (dialect.search(hop),)
    if unopened := [url for url in web.top_urls(hop.query) if url in prompt.seen and url not in prompt.said]:
        return tuple(dialect.visit(url, hop) for url in unopened)
    raise Unscripted(f"neither a search nor its top hits brought this into the prompt: {hop.fact}")


def _verdicts(prompt: Prompt, web: Web) -> Reply:
    """Only the fields that are asked for, since each takes time to write. The last call may have no claims."""
    verdicts = [{"claim": int(number)} | _opinion(claim, web) for number, claim in CLAIM.findall(prompt.seen)]
    return as_json({"verdicts": verdicts} | ({"answered": True} if 'Also give "answered"' in prompt.seen else {}))


def _opinion(claim: str, web: Web) -> dict[str, str]:
    if "It is a heading or a column's name." in claim:
        return {"verdict": "no_claim"}
    originals = (original for original, retold in web.retold.items() if claim.startswith(retold[:-1]))
    quote = next(originals, "") if "give a quote." in claim else ""
    return {"verdict": "supported"} | ({"quote": quote} if quote else {})


def _wants(key: str, prompt: Prompt) -> bool:
    return not prompt.tools and f'"{key}"' in prompt.schema + prompt.seen


def _unscripted(prompt: Prompt) -> Unscripted:
    return Unscripted(f"no script fits a prompt with tools {sorted(prompt.tools)} that ends {prompt.seen[-300:]!r}")
