"""Reading a report that is to be verified, and the sources that it cites."""

from quoth.digests import digest
from quoth.errors import Unreadable
from quoth.evidence.passage import SplitDocument
from quoth.readers.cited import CitedReport, Reference
from quoth.readers.worker import ParseJob, as_cited_report
from quoth.runs.entries import EntryType
from quoth.runs.events import Action, Observation
from quoth.runs.request import RunRequest
from quoth.runs.run import Run
from quoth.sources.backend import Hit
from quoth.sources.library.files import is_within
from quoth.sources.page_loader import file_path, is_web
from quoth.sources.page_store import DOWNLOAD, PageStore
from quoth.sources.retriever import Sources
from quoth.web.cache import Download

AGENT = "verifier"

_REPORT = EntryType("report", CitedReport)


async def read_report(run: Run, sources: Sources) -> CitedReport:
    address, loader, library = run.request.question, sources.loader, sources.library

    def record(download: Download) -> None:
        run.record(DOWNLOAD, digest(download.url), download)

    async def read() -> CitedReport:
        if library and library.holds(address):
            return await loader.readers.parse(as_cited_report, await library.job(address))
        return await loader.load(address, as_cited_report, on_download=record)

    try:
        return await run.once(_REPORT, "report", read)
    except Unreadable as error:
        raise Unreadable(f"The report {address} cannot be read: {error}") from None


async def read_source(run: Run, pages: PageStore, source: Reference) -> SplitDocument | Unreadable:
    if not (url := source.url):
        return Unreadable("the report gives no address for it")
    run.emit_once(url, AGENT, Action(tool="read", arguments={"url": url}))
    try:
        document = await (_read_page(pages, url) if is_web(url) else _read_file(run.request, pages, url))
    except Unreadable as error:
        run.emit_once(url, AGENT, Observation(tool="read", summary=f"could not be read: {error}"))
        return error
    summary = f"{len(document.passages)} passages of {document.title}"
    run.emit_once(url, AGENT, Observation(tool="read", summary=summary, sources=((document.title, document.url),)))
    return document


async def _read_page(pages: PageStore, url: str) -> SplitDocument:
    await (page := pages.fetch(Hit(url, ""), named_by_user=True)).wait()
    if not page.document:
        raise Unreadable(page.failure)
    return page.document


async def _read_file(request: RunRequest, pages: PageStore, url: str) -> SplitDocument:
    """A report from a stranger must not get any file of the user's sent to a judge: only those beside it are read."""
    path, is_local = file_path(url).resolve(), not (is_web(request.question) or request.uploads)
    beside = file_path(request.question).resolve().parent if is_local else None
    limits = [list(map(file_path, each)) for each in (request.docs, request.served_from or request.docs)]
    if not (all(is_within(path, each) for each in limits) or (beside and is_within(path, [beside], are_named=False))):
        raise Unreadable(
            "it is hidden, ignored by git or outside the report's folder; pass it as --docs to have it read"
        )
    return await pages.parse_and_add(ParseJob(path, url))
