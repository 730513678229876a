"""Putting a model's draft in order before it is checked."""

import re
from collections.abc import Collection, Iterator, Sequence

from quoth.answer.marks import CITATION
from quoth.answer.nodes import Node, cited_in, sections, transformed, walk, words_of
from quoth.answer.parsing import Blocks, parse
from quoth.answer.rendering import render
from quoth.answer.statements import statements
from quoth.evidence.terms import words
from quoth.evidence.urls import url_key, urls_in

SHORTEST_REPEAT = 20

_FENCED_WHOLE = re.compile(r"(`{3,}|~{3,})(markdown|md|)[ \t]*\n(.*?)(?:\n\1)?", re.DOTALL | re.IGNORECASE)
_SOURCES_TITLE = re.compile(
    r"(?:Sources?|References|Citations|Quellen?|Fuentes|Источники|来源|参考(?:资料|文献|来源))[:：]?", re.IGNORECASE
)
_SMALL_WORDS = {"the", "a", "an", "that", "also", "again", "indeed", "overall", "moreover", "furthermore", "notably"}


def read_draft(draft: str, source_urls: Collection[str] = ()) -> Blocks:
    """Without a fence around it all, what it says twice, and a closing list of what it cites anyway."""
    blocks = _without_source_list(parse(unfenced(draft), is_draft=True), source_urls)
    return _without_repeated_sentences(_without_repeated_sections(blocks))


def tidy(draft: str) -> str:
    return render(read_draft(draft))


def unfenced(draft: str) -> str:
    if not (whole := _FENCED_WHOLE.fullmatch(draft.strip())):
        return draft.strip()
    return whole[3] if whole[2] or (CITATION.search(whole[3]) and whole[1] not in whole[3]) else draft.strip()


def _without_source_list(blocks: Blocks, source_urls: Collection[str]) -> Blocks:
    """One that names a source of its own invention stays, and fails its check."""
    for start in range(len(blocks) - 1, 0, -1):
        title, *entries = [line for block in blocks[start:] for line in _lines(block)] or [[]]
        if _SOURCES_TITLE.fullmatch(words_of(title)) and entries:
            addresses = {url_key(url) for entry in entries for url in urls_in(words_of(entry))}
            is_known = set(cited_in(blocks[start:])) <= set(cited_in(blocks[:start]))
            is_listing = all(map(_opens_with_citation, entries))
            return blocks[:start] if is_listing and is_known and addresses <= set(map(url_key, source_urls)) else blocks
        if not _opens_with_citation(title):
            break
    return blocks


def _lines(block: Node) -> Iterator[list[Node]]:
    for paragraph in (node for node in walk([block]) if node.kind in ("paragraph", "heading", "table", "code_block")):
        line: list[Node] = []
        for node in paragraph.children:
            if node.kind == "break":
                yield line
            line = [] if node.kind == "break" else [*line, node]
        yield line


def _opens_with_citation(line: Sequence[Node]) -> bool:
    return next((node.kind == "cite" for node in walk(line) if not node.children), False)


def _without_repeated_sections(blocks: Blocks) -> Blocks:
    """A section is a repeat only under the same headings: two leases may each have the same clause."""
    kept: list[Node] = []
    seen: set[tuple[tuple[str, ...], Blocks]] = set()
    path: dict[int, str] = {}
    for section in sections(blocks):
        if (heading := section[0]).kind == "heading":
            path = {level: text for level, text in path.items() if level < heading.level}
            path[heading.level] = words_of(heading.children)
        if (key := (tuple(path.values()), section)) not in seen:
            kept += section
        seen.add(key)
    return tuple(kept)


def _without_repeated_sentences(blocks: Blocks) -> Blocks:
    """One that makes its point again under the same heading, in much the same words, and cites no more."""
    seen: dict[tuple[str, ...], set[int]] = {}
    is_repeat = []
    for statement in statements(blocks):
        telling = [word for word in words(statement.words) if word not in _SMALL_WORDS]
        point = (statement.context, *telling, *re.findall(r"[-+−<>](?= ?\d)", statement.words))
        is_prose = statement.kind == "sentence" and len(statement.words) > SHORTEST_REPEAT and not statement.is_label
        is_repeat.append(is_prose and bool(statement.ids) and seen.get(point, set()) >= set(statement.ids))
        seen.setdefault(point, set()).update(statement.ids)
    if not any(is_repeat):
        return blocks
    repeats = iter(is_repeat)
    remaining = transformed(blocks, "statement", lambda node: [] if next(repeats) else [node])
    # Parsing again drops the paragraphs that are now empty.
    return parse(render(transformed(remaining, "item", lambda item: [item] if words_of([item]) else [])))
