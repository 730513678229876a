"""Checking a report that somebody else wrote against the sources that it cites."""

import asyncio
import re

from quoth.agents.context import ModeResult, RunContext
from quoth.background import gather_or_cancel
from quoth.claims.markup import MARK, marks
from quoth.claims.statements import Statement, neighbours_ids, rewritten, statements
from quoth.claims.text import Text, evidence_of
from quoth.claims.tidying import tidy
from quoth.digests import digest
from quoth.errors import Unreadable
from quoth.evidence.index import MemoryIndex
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.ranking import rank
from quoth.readers.cited import CitedReport, Reference
from quoth.readers.worker import ParseJob, as_cited_report
from quoth.runs.entries import EntryType
from quoth.runs.events import Action, Observation, Thought
from quoth.runs.request import RunRequest
from quoth.runs.result import Gap
from quoth.runs.run import Run
from quoth.sources.backend import Hit
from quoth.sources.library.files import is_within
from quoth.sources.page_loader import file_path, is_web
from quoth.sources.page_store import DOWNLOAD, PageStore
from quoth.sources.retriever import Sources

AGENT = "verifier"
MAX_SOURCES = 500
PASSAGES_PER_SOURCE = 2
MAX_PASSAGES = 4

_REPORT = EntryType("report", CitedReport)


async def verify(context: RunContext) -> ModeResult:
    run = context.run
    report = await run.once(_REPORT, "report", lambda: _read_report(run, context.sources))
    if len(report.sources) > MAX_SOURCES:
        raise Unreadable(f"The report cites more than {MAX_SOURCES} sources. Verify it a part at a time.")
    run.emit_once(
        "report",
        AGENT,
        Thought(text=f"Read the {len(report.sources)} sources that {report.title or 'the report'} cites."),
    )
    documents = await gather_or_cancel(_read(run, context.pages, source) for source in report.sources.values())
    sources = {
        number: each if isinstance(each, str) else _Source(each)
        for number, each in zip(report.sources, documents, strict=True)
    }

    text = tidy(report.markdown)
    offered = neighbours_ids(text)
    changes, unreachable = {}, {}
    for statement in statements(text):
        await asyncio.sleep(0)  # A long report takes seconds, and must not hold up a stop or a server's other runs.
        cited = {
            number: sources.get(number, "it is not in the list of sources")
            for number in statement.ids or offered.get(statement, ())
        }
        passages = [
            each for source in cited.values() if isinstance(source, _Source) for each in source.best_for(statement)
        ]
        if statement.ids or statement.could_rest_on(passages):
            changes[statement] = _with_marks(statement.source, list(map(run.id_of, passages)))
            lost = (
                f"{_name(report.sources.get(number))}: {why}" for number, why in cited.items() if isinstance(why, str)
            )
            unreachable[changes[statement]] = "; ".join(lost)
    async with context.checker(AGENT, "") as checker:
        checked = await checker.audit(rewritten(text, changes), unreachable)
    gaps = [
        Gap(target=_name(report.sources[number]), reason=why) for number, why in sources.items() if isinstance(why, str)
    ]
    return ModeResult(checked, gaps=gaps)


async def _read_report(run: Run, sources: Sources) -> CitedReport:
    address, loader, library = run.request.question, sources.loader, sources.library
    try:
        if library and library.holds(address):
            return await loader.readers.parse(as_cited_report, await library.job(address))
        return await loader.load(
            address, as_cited_report, on_download=lambda download: run.record(DOWNLOAD, digest(download.url), download)
        )
    except Unreadable as error:
        raise Unreadable(f"The report {address} cannot be read: {error}") from None


class _Source:
    def __init__(self, document: SplitDocument) -> None:
        self._document = document
        self._index = MemoryIndex([document])

    def best_for(self, statement: Statement) -> list[Passage]:
        """The closest passages, and further ones as long as they supply a figure that the claim has."""
        claim = Text(statement.text)
        ranked = [each.passage for each in rank(f"{statement.context} {statement.text}", self._index)[:20]]
        chosen = ranked[:PASSAGES_PER_SOURCE] or list(self._document.passages[:1])
        for passage in ranked[PASSAGES_PER_SOURCE:]:
            if len(chosen) == MAX_PASSAGES or not (lacking := len(evidence_of(chosen).lacks(claim))):
                break
            if len(evidence_of([*chosen, passage]).lacks(claim)) < lacking:
                chosen.append(passage)
        return chosen


async def _read(run: Run, pages: PageStore, source: Reference) -> SplitDocument | str:
    """A source's text, or why there is none."""
    if not source.url:
        return "the report gives no address for it"
    url = source.url
    run.emit_once(url, AGENT, Action(tool="read", arguments={"url": url}))
    outcome: SplitDocument | str
    if is_web(url):
        page = pages.fetch(Hit(url, ""), named_by_user=True)
        await page.wait()
        outcome = page.document or str(page.failure)
    else:
        outcome = await _read_file(run.request, pages, url)
    summary = (
        f"could not be read: {outcome}"
        if isinstance(outcome, str)
        else f"{len(outcome.passages)} passages of {outcome.title}"
    )
    sources = () if isinstance(outcome, str) else ((outcome.title, outcome.url),)
    run.emit_once(url, AGENT, Observation(tool="read", summary=summary, sources=sources))
    return outcome


async def _read_file(request: RunRequest, pages: PageStore, url: str) -> SplitDocument | str:
    """A report from a stranger must not get any file of the user's sent to a judge: only those beside it are read."""
    address, path = request.question, file_path(url).resolve()
    roots = [
        *map(file_path, request.docs),
        *([] if is_web(address) or request.uploads else [file_path(address).resolve().parent]),
    ]
    if not is_within(path, roots):
        return "it is hidden, ignored by git or outside the report's folder; pass it as --docs to have it read"
    try:
        return await pages.parse_and_add(ParseJob(path, url))
    except Unreadable as error:
        return str(error)


def _with_marks(source: str, ids: list[int]) -> str:
    """The report's own marks give way to passage ids, which stand where its last mark stood."""
    *before, after = re.split(rf" ?{MARK.pattern}", source)[::2]
    cited = f" {marks(ids)}".rstrip()
    return "".join(before) + cited + after if before else after + cited


def _name(source: Reference | None) -> str:
    return (source.url or source.label) if source else "its source"
