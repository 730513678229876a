"""The `search` tool: run queries, read the top hits, and show the best passages that the agent has not seen."""

import functools
from collections.abc import Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from quoth.errors import ToolError
from quoth.evidence.display import sanitize
from quoth.evidence.passage import Passage
from quoth.evidence.segments import is_row
from quoth.evidence.splitting import table_parts
from quoth.plural import count
from quoth.runs.request import RunRequest
from quoth.sources.library.library import Library
from quoth.sources.page_store import PageStore
from quoth.sources.retriever import Retriever, query_for
from quoth.sources.searching import SearchResult
from quoth.tools.context import ToolContext, first_that_fit
from quoth.tools.documents import resolve
from quoth.tools.results import Searched, ToolResult
from quoth.tools.tool import tool

MAX_QUERIES = 6
MAX_QUERY_LENGTH = 1000
PASSAGES_OF_A_REPEAT = 5
TABLES_COMPLETED, MAX_TABLE_PARTS = 3, 4


@tool
async def search(
    retriever: Retriever,
    context: ToolContext,
    /,
    queries: Annotated[list[str], Field(description="Run at once. One short query for each thing you need.")],
    documents: Annotated[tuple[str, ...], Field(description="Only these of the user's files or folders.")] = (),
    since: date | None = None,
    until: date | None = None,
    sites: Annotated[tuple[str, ...], Field(description="Only these domains.")] = (),
    exclude_sites: tuple[str, ...] = (),
) -> ToolResult:
    """Search, read the top hits, and get the best passages that you have not seen yet."""
    texts = list(dict.fromkeys(filter(None, (" ".join(query.split())[:MAX_QUERY_LENGTH] for query in queries))))
    if not texts:
        raise ToolError("Give at least one query.")
    filters = _narrowed(context.run.request, since, until, sites, exclude_sites)
    asked = tuple(query_for(text, filters) for text in texts[:MAX_QUERIES])
    within = tuple(resolve(retriever.library, documents))
    found = await retriever.search(asked, context.agent, within=within, wait_for_all=not context.chooses_tools)

    ranked = _with_whole_tables(found.passages, retriever.library)
    earlier = (each for each in context.seen.effects(Searched) if each.documents == within)
    if set(asked) <= {query for each in earlier for query in each.queries}:
        # Asking again must not page through ever worse passages. It brings only what would now be among the best.
        ranked = first_that_fit(ranked, context.max_characters)[:PASSAGES_OF_A_REPEAT]
    note = _note(found, texts, retriever.pages, context)[: context.max_characters // 3]
    passages = first_that_fit(context.unseen(ranked), context.max_characters - len(note))

    summary = f"{count(len(passages), 'new passage')} from {count(len({each.url for each in passages}), 'source')}"
    if pending := len(retriever.pages.pending()):
        summary += f"; {count(pending, 'page')} still loading"
    searched = Searched(asked, tuple(hit.url for hit in found.hits), documents=within)
    return ToolResult(summary, context.ids_of(passages), note, found.gaps, (searched,))


def _with_whole_tables(ranked: Sequence[Passage], library: Library | None) -> Sequence[Passage]:
    """The best tables of a library with all their rows: in half a balance sheet, the wrong item is the largest."""
    if not library:
        return ranked
    passages, document_at = list[Passage](), functools.cache(library.index.document)
    for passage in ranked[:TABLES_COMPLETED]:
        document = document_at(passage.url) if is_row(passage.text) else None
        parts = table_parts(passage, document) if document else []
        passages += passage, *(parts if len(parts) <= MAX_TABLE_PARTS else ())
    return list(dict.fromkeys((*passages, *ranked)))


def _narrowed(
    request: RunRequest, since: date | None, until: date | None, sites: tuple[str, ...], exclude_sites: tuple[str, ...]
) -> RunRequest:
    """What the user ruled out stays ruled out; the model can only narrow it further."""
    filters = {
        "since": max(filter(None, (since, request.since)), default=None),
        "until": min(filter(None, (until, request.until)), default=None),
        "sites": request.sites or sites,
        "exclude_sites": request.exclude_sites + exclude_sites,
    }
    return request.model_copy(update=filters)


def _note(found: SearchResult, queries: list[str], pages: PageStore, context: ToolContext) -> str:
    """What the model reads under the passages: failed queries, and each hit with the state of its page."""
    ids = {passage: passage_id for passage_id, passage in context.seen.in_view().items()}
    best_seen = ", ".join(f"[{ids[passage]}]" for passage in found.passages[:3] if passage in ids)
    lines = [f"Among the best matches, you have seen {best_seen} already."] if best_seen else []
    lines += [f"{sanitize(gap.target)}: {sanitize(gap.reason)}" for gap in found.gaps if gap.target in queries]
    if len(queries) > MAX_QUERIES:
        lines.append(f"Only the first {MAX_QUERIES} queries were run.")
    # The hits that the model may have to act on come first, in case the list is cut.
    hits = [(hit, pages.get(hit.url)) for hit in found.hits]
    for hit, page in sorted(hits, key=lambda each: not (each[1] and each[1].pending)):
        state = page.state if page else "not opened"
        hint = f" (read waits for it): {hit.snippet[:160]}" if page and page.pending else ""
        lines.append(f"- {sanitize(f'{hit.title[:90]} | {hit.url} | {state}{hint}')}")
    return "\n".join(lines)
