"""The `python` tool: a sandbox with no network, disk or environment, whose output can be cited."""

import re
from collections.abc import Mapping
from typing import Any

from quoth.background import in_thread
from quoth.claims.provenance import inputs_of
from quoth.digests import digest
from quoth.errors import ToolError, Unreadable
from quoth.evidence.display import sanitize
from quoth.evidence.passage import OUTPUT, Passage, with_inputs
from quoth.evidence.records import Cell, Table, table_of
from quoth.evidence.terms import terms
from quoth.sources.retriever import Retriever
from quoth.tools.context import ToolContext
from quoth.tools.results import ToolResult
from quoth.tools.tool import tool

MAX_CODE = 20_000
MAX_MEMORY = 512 * 1024**2
MAX_OUTPUT = 4000


@tool
async def python(retriever: Retriever, seconds: float, context: ToolContext, /, code: str) -> ToolResult:
    """Calculate; never do sums in your head. The printed result is a passage to cite, if every figure in the code
    is from a passage. table(id) gives all the rows of the table that passage id is part of, as dicts with numbers
    parsed; passage(id) gives its text. Plain Python with math, statistics, re, json, datetime, collections and
    itertools; no pandas, files or network. Each call starts afresh."""
    if len(code) > MAX_CODE:
        raise ToolError(f"The code is over {MAX_CODE:,} characters long. Use table(id) in place of pasted data.")
    passages = context.run.passages
    opened: dict[int, None] = {}
    assumptions: dict[str, None] = {}
    tables = await _tables(code, passages, retriever)

    def passage(passage_id: int) -> str:
        if passage_id not in passages:
            raise ValueError(f"there is no passage {passage_id}")
        opened[passage_id] = None
        return passages[passage_id].stated

    def table(passage_id: int) -> list[dict[str, Cell]]:
        passage(passage_id)
        if isinstance(found := tables.get(passage_id, "write its id as a plain number, as in table(3)"), str):
            raise ValueError(found)
        assumptions.update(dict.fromkeys(found.assumptions))
        return found.rows

    output = await _run(code, {"table": table, "passage": passage}, seconds)
    in_view = dict(sorted(context.seen.in_view().items()))
    try:
        inputs = with_inputs(inputs_of(code, opened, in_view, context.run.request.question), passages)
    except ToolError as error:
        return ToolResult(f"This result cannot be cited: {error}.", note=sanitize(output))
    text = "\n".join([code.strip(), *(f"# {each}" for each in assumptions)]) + OUTPUT + output
    url = f"calculation:{digest(code)}"
    result = Passage(text, url, title="Calculation", kind="calculation", terms=terms(text, "en"), inputs=inputs)
    return ToolResult(f"= {sanitize(output)[:200]}", context.ids_of([result]))


async def _tables(code: str, passages: Mapping[int, Passage], retriever: Retriever) -> dict[int, Table | str]:
    """The tables that the code names, or why not. They are read beforehand: the sandbox's calls cannot await."""
    tables: dict[int, Table | str] = {}
    named = set(map(int, re.findall(r"\btable\(\s*(\d{1,9})\s*\)", code)))
    for passage_id in named & passages.keys():
        passage = passages[passage_id]
        try:
            tables[passage_id] = await in_thread(table_of, await retriever.whole_document(passage.url), passage)
        except (Unreadable, ValueError) as error:
            tables[passage_id] = str(error)
    return tables


async def _run(code: str, functions: Mapping[str, Any], seconds: float) -> str:
    import pydantic_monty as monty

    printed = monty.CollectString(max_bytes=100 * MAX_OUTPUT)
    limits = monty.ResourceLimits(max_feed_duration_secs=seconds, max_memory=MAX_MEMORY, max_total_sleep_secs=0)
    try:
        async with monty.AsyncMonty(request_timeout=seconds + 2) as pool, pool.checkout(limits=limits) as session:
            value = await session.feed_run(code, external_lookup=dict(functions), print_callback=printed)
    except monty.MontyError as error:
        raise ToolError(f"The program failed. {str(error)[:600]}") from None
    output = (printed.output + ("" if value is None else str(value))).strip()
    if not output:
        raise ToolError("The program printed nothing.")
    if len(output) > MAX_OUTPUT:
        raise ToolError(f"The program printed over {MAX_OUTPUT:,} characters. Print only the results.")
    return output
