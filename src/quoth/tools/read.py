"""The `read` tool."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from quoth.characters import shorten
from quoth.errors import ToolError
from quoth.evidence.display import sanitize
from quoth.evidence.index import MemoryIndex
from quoth.evidence.outline import outline_of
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
# How many passages before and after one are read around it.
REACH, SECTION_REACH = 2, 8
AROUND_SHARE = 0.5
UNSEEN = "That address was neither given by the user nor seen in this run, so it cannot be opened. Search for it."


@tool
async def read(
    pages: PageStore,
    library: Library | None,
    ranker: Ranker,
    context: ToolContext,
    /,
    url: Annotated[str, Field(description="One that the user gave or that you were shown, or a file's name.")] = "",
    find: Annotated[str, Field(description="What to look for. Leave out to read in order.")] = "",
    start: Annotated[int, Field(description="The passage to go on from.")] = 1,
    page: Annotated[int, Field(description="Just this page.")] = 0,
    around: Annotated[int, Field(description="A passage's id, in place of url: gets what surrounds it.")] = 0,
    outline: Annotated[bool, Field(description="Just the headings.")] = False,
) -> ToolResult:
    """Read a page or document: the passages that best match `find`, or else all of them in order, a part a call."""
    centre = context.run.passages.get(around)
    if not (url := centre.url if centre else url.strip()):
        raise ToolError("Give a url, or as `around` the id of a passage that you were shown.")
    local = library.find_url(url) if library else None
    source = pages.fetch(Hit(local, "")) if local else _open(pages, context, url)
    await source.wait()
    gaps = tuple(pages.gaps([source]))
    if not (document := source.document):
        return ToolResult(f"could not be read: {source.failure}", gaps=gaps)
    if outline:
        result = _headings(context, document, find)
    elif centre:
        result = _new_of(context, document, _around(centre, document), share=AROUND_SHARE)
    elif page:
        result = _new_of(context, document, _on_page(page, document))
    elif not find.strip():
        result = _in_order(context, document, start)
    else:
        is_indexed = library and local in library.urls  # And not an article of an archive.
        ranking = library.rank(find, [document.url]) if library and is_indexed else ranker.rank(find, _index(document))
        result = _new_of(context, document, [each.passage for each in await ranking])
    return replace(result, gaps=gaps)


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
        if start == 1 and (headings := outline_of(document, note_length * 2 // 3)):
            lines.append(f"Outline: {headings}")
    note = "\n".join(filter(None, (*lines, _links(document, passages))))[:note_length]
    return ToolResult(summary, context.ids_of(passages), note, effects=(ReadInOrder(document.url, total),))


def _headings(context: ToolContext, document: SplitDocument, find: str) -> ToolResult:
    headings = outline_of(document, context.max_characters // 3, find)
    note = f"With the passage at which each starts: {headings}" if headings else "It has no headings."
    return ToolResult(f"the outline of {document.title}", note=note, is_progress=True)


def _new_of(context: ToolContext, document: SplitDocument, best: Sequence[Passage], share: float = 0.75) -> ToolResult:
    passages = first_that_fit(context.unseen(best), int(context.max_characters * share))
    summary = f"{len(passages)} new of the {len(document.passages)} passages of {document.title}"
    note = _links(document, passages) if best else "Nothing in it matches. Try other words, or read it in order."
    return ToolResult(summary, context.ids_of(passages), note[: context.max_characters // 4])


def _around(centre: Passage, document: SplitDocument) -> list[Passage]:
    """The rest of its table or section first, and then the nearest others."""

    def is_with(other: Passage) -> bool:
        return (other.section, other.page) == (centre.section, centre.page)

    def distance(other: Passage) -> int:
        return abs(other.position - centre.position)

    near = (each for each in document.passages if distance(each) <= (SECTION_REACH if is_with(each) else REACH))
    return sorted(
        (each for each in near if not each.is_navigation), key=lambda each: (not is_with(each), distance(each))
    )


def _on_page(page: int, document: SplitDocument) -> list[Passage]:
    if not (last := document.passages[-1].page) or not 1 <= page <= last:
        raise ToolError(f"It has {last} pages." if last else "It has no pages. Use start or find.")
    return [each for each in document.passages if each.page == page]


def _index(document: SplitDocument) -> MemoryIndex:
    """Of a page that is mostly links, those are what there is to find."""
    if sum(each.is_navigation for each in document.passages) > len(document.passages) / 2:
        document = replace(document, passages=tuple(replace(each, is_navigation=False) for each in document.passages))
    return MemoryIndex([document])


def _links(document: SplitDocument, passages: Sequence[Passage]) -> str:
    text = "\n".join(passage.text for passage in passages if passage.main or passage.is_navigation)
    links = [link for link in document.links if len(link.text) > 3 and link.text in text and link.url != document.url]
    return "\n".join(f"Link: {sanitize(f'{shorten(link.text, 60)} | {link.url}')}" for link in links[:MAX_LINKS])
