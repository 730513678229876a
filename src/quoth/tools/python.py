"""The `python` tool: a sandboxed program whose output can be cited."""

from quoth.claims.provenance import inputs_of
from quoth.digests import digest
from quoth.errors import ToolError
from quoth.evidence.display import sanitize
from quoth.evidence.passage import OUTPUT, Passage, with_inputs
from quoth.evidence.terms import terms
from quoth.sources.retriever import Retriever
from quoth.tools.context import ToolContext
from quoth.tools.results import ToolResult
from quoth.tools.sandbox import execute
from quoth.tools.tool import tool

MAX_CODE = 20_000


@tool
async def python(retriever: Retriever, seconds: float, context: ToolContext, /, code: str) -> ToolResult:
    """Calculate; never do sums in your head. The printed result is a passage to cite, if every figure in the code
    is from a passage. table(id) gives all the rows of the table that passage id is part of, as dicts with numbers
    parsed; passage(id) gives its text. Plain Python with math, statistics, re, json, datetime, collections and
    itertools; no pandas, files or network. Each call starts afresh."""
    if len(code) > MAX_CODE:
        raise ToolError(f"The code is over {MAX_CODE:,} characters long. Use table(id) in place of pasted data.")
    passages = context.run.passages
    done = await execute(code, passages, retriever.whole_document, seconds)
    in_view = dict(sorted(context.seen.in_view().items()))
    try:
        inputs = with_inputs(inputs_of(code, done.opened, in_view, context.run.request.question), passages)
    except ToolError as error:
        return ToolResult(f"This result cannot be cited: {error}.", note=sanitize(done.output))
    text = "\n".join([code.strip(), *(f"# {each}" for each in done.assumptions)]) + OUTPUT + done.output
    url = f"calculation:{digest(code)}"
    result = Passage(text, url, title="Calculation", kind="calculation", terms=terms(text, "en"), inputs=inputs)
    return ToolResult(f"= {sanitize(done.output)[:200]}", context.ids_of([result]))
