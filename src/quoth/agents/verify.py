"""Checking a report that somebody else wrote against the sources that it cites."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from quoth.agents.context import ModeResult, RunContext
from quoth.agents.report_sources import AGENT, read_report, read_source
from quoth.answer.exported import without_export_parts
from quoth.answer.nodes import Node, cite_nodes, cited_in, transformed
from quoth.answer.parsing import parse
from quoth.answer.statements import Statement, statements
from quoth.background import gather_or_cancel
from quoth.claims.checks import check
from quoth.errors import Unreadable
from quoth.evidence.index import MemoryIndex
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.ranking import rank
from quoth.readers.cited import Reference
from quoth.runs.events import Thought
from quoth.runs.result import Gap
from quoth.runs.run import Run

MAX_SOURCES = 500
PASSAGES_PER_SOURCE = 2
MAX_PASSAGES = 4
CANDIDATES = 20


async def verify(context: RunContext) -> ModeResult:
    run = context.run
    report = await read_report(run, context.sources)
    blocks = without_export_parts(parse(report.markdown, is_draft=True))
    references = {number: report.sources[number] for number in cited_in(blocks) if number in report.sources}
    if len(references) > MAX_SOURCES:
        raise Unreadable(f"The report cites more than {MAX_SOURCES} sources. Verify it a part at a time.")
    thought = Thought(text=f"Read the {len(references)} sources that {report.title or 'the report'} cites.")
    run.emit_once("report", AGENT, thought)
    outcomes = await gather_or_cancel(read_source(run, context.pages, each) for each in references.values())
    citing = _Citing(run, references, dict(zip(references, outcomes, strict=True)))

    said = []
    for statement in statements(blocks):
        await asyncio.sleep(0)  # A long report takes seconds, and must not hold up a stop or a server's other runs.
        said.append(citing.with_passages(statement))
    async with context.checker(AGENT, "") as checker:
        checked = await checker.audit(citing.in_rows(blocks), said, citing.unread)
    return ModeResult(checked, gaps=citing.gaps(), title=report.title, source_numbers=citing.source_numbers())


class _Citing:
    """Turns the report's numbers, which stand for whole sources, into the ids of the passages that match best."""

    def __init__(
        self, run: Run, references: Mapping[int, Reference], outcomes: Mapping[int, SplitDocument | Unreadable]
    ) -> None:
        self.unread: dict[int, str] = {}
        """By a statement's place, why some source of it was not read."""
        self._run = run
        self._references = references
        self._documents = {number: each for number, each in outcomes.items() if isinstance(each, SplitDocument)}
        self._failures = {number: str(each) for number, each in outcomes.items() if isinstance(each, Unreadable)}
        self._indexes = {number: MemoryIndex([document]) for number, document in self._documents.items()}
        self._first_id: dict[int, int] = {}

    def with_passages(self, statement: Statement) -> Statement:
        numbers = statement.ids or statement.nearby
        ids = {number: self._best_ids(statement, number) for number in numbers if number in self._documents}
        if lost := [self._why_unread(number) for number in statement.ids if number not in ids]:
            self.unread[statement.place] = "; ".join(lost)
        content = transformed(statement.content, "cite", lambda cite: cite_nodes(ids.get(cite.passage or 0, ())))
        found = tuple(each for group in ids.values() for each in group)
        is_cell = statement.kind == "cell"
        return replace(
            statement,
            content=content,
            ids=found if statement.ids else (),
            nearby=found if is_cell or not statement.ids else (),
        )

    def in_rows(self, blocks: Sequence[Node]) -> tuple[Node, ...]:
        """For the citations that are in no statement, as in a table's column of sources."""
        return transformed(
            blocks, "cite", lambda cite: cite_nodes(filter(None, [self._first_id.get(cite.passage or 0)]))
        )

    def gaps(self) -> list[Gap]:
        return [Gap(target=self._name(number), reason=why) for number, why in self._failures.items()]

    def source_numbers(self) -> dict[str, int]:
        numbers = ((each.url, self._references[number].number) for number, each in reversed(self._documents.items()))
        return {url: number for url, number in numbers if number}

    def _best_ids(self, statement: Statement, number: int) -> list[int]:
        """The closest passages, and further ones as long as they supply a figure that the claim has."""

        def lacking(passages: Sequence[Passage]) -> int:
            numbered = dict(enumerate(passages, 1))
            return len(check(replace(statement, ids=tuple(numbered), nearby=()), numbered, "").missing)

        query = f"{statement.context[-200:]} {statement.text}"
        ranked = [each.passage for each in rank(query, self._indexes[number])[:CANDIDATES]]
        chosen = ranked[:PASSAGES_PER_SOURCE] or list(self._documents[number].passages[:1])
        missing = lacking(chosen)
        for passage in ranked[PASSAGES_PER_SOURCE:]:
            if len(chosen) == MAX_PASSAGES or not missing:
                break
            if (fewer := lacking([*chosen, passage])) < missing:
                chosen, missing = [*chosen, passage], fewer
        ids = list(map(self._run.id_of, chosen))
        self._first_id.setdefault(number, ids[0])
        return ids

    def _why_unread(self, number: int) -> str:
        return f"{self._name(number)}: {self._failures.get(number, 'it is not in the list of sources')}"

    def _name(self, number: int) -> str:
        reference = self._references.get(number)
        return (reference.url or reference.label) if reference else "its source"
