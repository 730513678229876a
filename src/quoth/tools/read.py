"""The `read` tool."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from quoth.errors import ToolError
from quoth.evidence.display import sanitize
from quoth.evidence.index import MemoryIndex
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.ranking import Ranker
from quoth.evidence.urls import paper_urls, url_key, urls_in
from quoth.sources.backend import Hit
from quoth.sources.library.library import Library
from quoth.sources.page_store import Page, PageStore
from quoth.tools.context import ToolContext, first_that_fit
from quoth.tools.results import ReadInOrder, Searched, ToolResult
from quoth.tools.tool import tool

MAX_LINKS = 8
MAX_PARTS_NAMED = 30
UNSEEN = "That address was neither given by the user nor seen in this run, so it cannot be opened. Search for it."


@tool
async def read(
    pages: PageStore,
    library: Library | None,
    ranker: Ranker,
    context: ToolContext,
    /,
    url: Annotated[str, Field(description="One that the user gave or that you were shown.")],
    find: Annotated[str, Field(description="What to look for. Leave out to read in order.")] = "",
    start: Annotated[int, Field(description="The passage to go on from.")] = 1,
) -> ToolResult:
    """Read a page or document: the passages that best match `find`, or else all of them in order, a part a call."""
    local = library.find_url(url.strip()) if library else None
    page = pages.fetch(Hit(local, "")) if local else _open(pages, context, url.strip())
    await page.wait()
    gaps = tuple(pages.gaps([page]))
    if not (document := page.document):
        return ToolResult(f"could not be read: {page.failure}", gaps=gaps)
    if not find.strip():
        return replace(_in_order(context, document, start), gaps=gaps)
    best = [each.passage for each in await ranker.rank(find, MemoryIndex([document]))]
    note_length = context.max_characters // 4
    passages = first_that_fit(context.unseen(best), context.max_characters - note_length)
    summary = f"{len(passages)} new of the {len(document.passages)} passages of {document.title}"
    note = _links(document, passages) if best else "Nothing in it matches. Try other words, or read it in order."
    return ToolResult(summary, context.ids_of(passages), note[:note_length], gaps)


def _open(pages: PageStore, context: ToolContext, given: str) -> Page:
    """Only an address that was seen can be opened, and as it was seen, so the model cannot write data into one."""
    if (page := pages.get(given)) and page.document:
        return page
    if not context.run.request.online:
        raise ToolError("This run reads only the user's documents, and that is not one of them.")
    question = " ".join([context.run.request.question, *context.run.steering])
    named = {url_key(url): url for url in (*urls_in(question), *paper_urls(question)) if not url.startswith("file:")}
    shown = _urls_shown(context)
    for key in map(url_key, (given, *paper_urls(given))):
        if key in named:
            return pages.fetch(Hit(named[key], ""), named_by_user=True)
        page = pages.get(key)
        if url := shown.get(key) or (page and page.url) or pages.linked(key):
            return pages.fetch(Hit(url, ""))
    raise ToolError(UNSEEN)


def _urls_shown(context: ToolContext) -> dict[str, str]:
    """The addresses that tools have shown this agent, by `url_key`."""
    shown: dict[str, str] = {}
    for call, result in context.seen.observations():
        passages = [context.run.passages[each] for each in result.passages]
        text = " ".join(each.text for each in passages if each.kind != "calculation")
        hits = [url for searched in result.effects_of(Searched) for url in searched.urls]
        urls = (*hits, *(each.url for each in passages), *urls_in(text), *paper_urls(text))
        # An address that the model wrote itself does not become a seen one by a tool's echoing it.
        written = set(map(url_key, urls_in(str(call.parsed_arguments))))
        shown |= {key: url for url in urls if url.lower().startswith("http") and (key := url_key(url)) not in written}
    return shown


def _in_order(context: ToolContext, document: SplitDocument, start: int) -> ToolResult:
    total = len(document.passages)
    if not 1 <= (start := max(start, 1)) <= total:
        raise ToolError(f"It has only {total} passages.")
    note_length = context.max_characters // 8
    part_length = context.max_characters - note_length
    passages = first_that_fit(document.passages[start - 1 :], part_length)
    starts = [start + len(passages)]
    while starts[-1] <= total and len(starts) <= MAX_PARTS_NAMED:
        starts.append(starts[-1] + len(first_that_fit(document.passages[starts[-1] - 1 :], part_length)))
    summary = f"passages {start} to {starts[0] - 1} of {total} of {document.title}"
    lines = []
    if next_parts := ", ".join(map(str, starts[:-1])):
        lines.append(f"The next parts start at {next_parts}; you can read them at once.")
        if start == 1:
            lines.append(_outline(document))
    note = "\n".join(filter(None, (*lines, _links(document, passages))))[:note_length]
    return ToolResult(summary, context.ids_of(passages), note, effects=(ReadInOrder(document.url, total),))


def _outline(document: SplitDocument) -> str:
    """The deepest level of headings that is still short to list."""
    outline = ""
    for depth in (1, 2, 3):
        starts: dict[str, int] = {}
        for passage in document.passages:
            if passage.section and passage.main:
                starts.setdefault(passage.section.split(" › ")[:depth][-1], passage.position)
        if starts and (len(starts) <= 25 or not outline):
            outline = "Outline: " + "; ".join(
                f"{sanitize(heading[:50])} ({start})" for heading, start in starts.items()
            )
    return outline


def _links(document: SplitDocument, passages: Sequence[Passage]) -> str:
    text = "\n".join(passage.text for passage in passages if passage.main)
    links = [link for link in document.links if len(link.text) > 3 and link.text in text and link.url != document.url]
    return "\n".join(f"Link: {sanitize(f'{link.text[:60]} | {link.url}')}" for link in links[:MAX_LINKS])
