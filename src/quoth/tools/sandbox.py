"""Running a model's program on passages and tables, with no network, disk or environment."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from quoth.background import in_thread
from quoth.errors import ToolError, Unreadable
from quoth.evidence.document import Document
from quoth.evidence.passage import PASSAGE_CALL, Passage
from quoth.evidence.records import Cell, Table, table_of

MAX_MEMORY = 512 * 1024**2
MAX_OUTPUT = 4000

LoadDocument = Callable[[str], Awaitable[Document]]


@dataclass(frozen=True)
class Execution:
    output: str
    opened: tuple[int, ...]
    """The passages that the program asked for."""
    assumptions: tuple[str, ...]
    """How the tables' numbers were read."""


async def execute(code: str, passages: Mapping[int, Passage], load: LoadDocument, seconds: float) -> Execution:
    """Raises ToolError if the program fails."""
    opened: dict[int, None] = {}
    assumptions: dict[str, None] = {}
    tables = await _tables(code, passages, load)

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
    return Execution(output, tuple(opened), tuple(assumptions))


def named_tables(code: str) -> set[int]:
    return {int(number) for function, number in PASSAGE_CALL.findall(code) if function == "table"}


async def _tables(code: str, passages: Mapping[int, Passage], load: LoadDocument) -> dict[int, Table | str]:
    """The tables that the code names, or why not. They are read beforehand: the sandbox's calls cannot await."""
    tables: dict[int, Table | str] = {}
    for passage_id in named_tables(code) & passages.keys():
        passage = passages[passage_id]
        try:
            tables[passage_id] = await in_thread(table_of, await load(passage.url), passage)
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
