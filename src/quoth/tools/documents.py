"""The `documents` tool: what the user's library holds."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from quoth.errors import ToolError
from quoth.evidence.display import sanitize
from quoth.evidence.periods import spelt_out
from quoth.evidence.terms import file_words, words
from quoth.plural import count
from quoth.sources.library.index import Entry
from quoth.sources.library.library import Library
from quoth.tools.context import ToolContext
from quoth.tools.results import ToolResult
from quoth.tools.tool import tool

LISTED = 50
LISTED_UNASKED = 12
EXAMPLES = 3


@tool
async def documents(
    library: Library | None,
    context: ToolContext,
    /,
    matching: Annotated[str, Field(description="Words of the title, path or date. Leave out for all.")] = "",
    start: int = 1,
) -> ToolResult:
    """List the user's documents."""
    if not library:
        raise ToolError("The user gave no documents.")
    entries = _matching(library, matching)
    lines = [_describe(each, library) for each in entries]
    unread = (gap for gap in library.problems if _has_words(library.short_name(gap.target), matching))
    lines += (sanitize(f"- {library.short_name(gap.target)} | not read in full: {gap.reason}") for gap in unread)
    start, room, shown = max(start, 1), context.max_characters, list[str]()
    for line in lines[start - 1 : start - 1 + LISTED]:
        if (room := room - len(line)) > 0:
            shown.append(line)
    summary = f"{count(len(entries), 'document')} of {len(library.urls)}"
    more = [f"The list goes on at {start + len(shown)}."] if start + len(shown) <= len(lines) else []
    return ToolResult(summary, note="\n".join([*shown, *more]), is_progress=bool(shown))


def overview(library: Library | None) -> str:
    """What a prompt says of the library: all of a few documents, or how many there are, with examples."""
    if not library or not (entries := library.index.entries()):
        return ""
    if len(entries) <= LISTED_UNASKED:
        return "\n".join(["The user's documents:", *(_describe(each, library) for each in entries)])
    examples = (_describe(each, library) for each in entries[:: len(entries) // EXAMPLES][:EXAMPLES])
    return "\n".join([f"The user has {len(entries)} documents, such as:", *examples])


def _describe(entry: Entry, library: Library) -> str:
    name = library.short_name(entry.url)
    length = count(entry.pages, "page") if entry.pages else count(entry.passages, "passage")
    return sanitize(
        f"- {' | '.join(filter(None, (name, entry.title if entry.title != name else '', entry.published, length)))}"
    )


def resolve(library: Library | None, names: Sequence[str]) -> list[str]:
    """The URLs of the documents that a model means by their paths, their folders or words of their titles."""
    urls: list[str] = []
    if not library:
        return urls
    for name in filter(None, map(str.strip, names)):
        meant = [url] if (url := library.find_url(name)) else [each.url for each in _matching(library, name)]
        if not meant:
            raise ToolError(f"No document is called {sanitize(name)}. The documents tool lists them.")
        urls += meant
    return list(dict.fromkeys(urls))


def _matching(library: Library, wanted: str) -> list[Entry]:
    def known_by(entry: Entry) -> str:
        return f"{library.short_name(entry.url)} {file_words(entry.url)} {entry.title} {entry.published or ''}"

    return [each for each in library.index.entries() if _has_words(known_by(each), wanted)]


def _has_words(text: str, wanted: str) -> bool:
    held = f" {' '.join(words(text))} "
    return all((f" {word}" if word.isascii() else word) in held for word in words(spelt_out(wanted)))
