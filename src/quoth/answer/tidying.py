"""Putting a model's draft in order before it is checked."""

import operator
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, takewhile

from quoth.answer.marks import LOOSE_CITATION
from quoth.answer.nodes import Node, cited_in, sections, transformed, walk, words_of
from quoth.answer.parsing import Blocks, parse
from quoth.answer.rendering import render
from quoth.answer.statements import Statement, statements
from quoth.evidence.terms import words
from quoth.evidence.urls import url_key, urls_in

SHORTEST_REPEAT = 20

_OPENING_FENCE = re.compile(r"(`{3,}|~{3,})[ \t]*(?:(markdown|md)|text|)", re.IGNORECASE)
# In code, `rows[1]` and `x = [1, 2]` cite nothing.
_CITATION_IN_PROSE = re.compile(rf"(?:[\w%.!?] |[.!?%]|[^\x00-\x7f]){LOOSE_CITATION.pattern}(?!:)")
_SOURCES_TITLE = re.compile(
    r"(?:Sources?|References|Citations|Quellen?|Fuentes|Источники|来源|参考(?:资料|文献|来源))[:：]?", re.IGNORECASE
)
_PRONOUNS = {"it", "its", "he", "his", "she", "her", "they", "their", "this", "these", "those", "there"}
_SMALL_WORDS = {"the", "a", "an", "that", "also", "again", "indeed", "overall", "moreover", "furthermore", "notably"}


def read_draft(draft: str, source_urls: Collection[str] = ()) -> Blocks:
    """Without a fence around it all, what it says twice, and a closing list of what it cites anyway."""
    blocks = _without_source_list(parse(unfenced(draft), is_draft=True), source_urls)
    for shortened in (_without_repeated_sections, _without_repeated_sentences, _without_repeated_headings):
        if (kept := shortened(blocks)) != blocks:
            # Parsing again drops the paragraphs and items that are now empty, and joins lists that now meet.
            blocks = parse(render(kept))
    return blocks


def tidy(draft: str) -> str:
    return render(read_draft(draft))


def unfenced(draft: str) -> str:
    opening, *lines = draft.strip().replace("\r\n", "\n").split("\n")
    if not (fence := _OPENING_FENCE.fullmatch(opening.rstrip())):
        return draft.strip()
    inner = [place for place, line in enumerate(lines) if line.strip().startswith(fence[1])]
    # Code inside has its fences in pairs. One more closes the whole, unless the draft is still being written.
    if len(inner) % 2 and not lines[inner[-1]].strip().strip(fence[1][0]):
        del lines[inner[-1]]
    text = "\n".join(lines).strip()
    is_one_block = inner in ([], [len(lines)])
    return text if fence[2] or (is_one_block and _CITATION_IN_PROSE.search(text)) else draft.strip()


def _without_source_list(blocks: Blocks, source_urls: Collection[str]) -> Blocks:
    """One that names a source of its own invention stays, and fails its check."""
    entries: list[list[Node]] = []
    for start in range(len(blocks) - 1, 0, -1):
        title, *others = list(_lines(blocks[start])) or [[]]
        entries += others
        if not all(map(_opens_with_citation, others)):
            break
        if _SOURCES_TITLE.fullmatch(words_of(title)) and entries:
            addresses = {url_key(url) for entry in entries for url in urls_in(words_of(entry))}
            is_known = set(cited_in(blocks[start:])) <= set(cited_in(blocks[:start]))
            return blocks[:start] if is_known and addresses <= set(map(url_key, source_urls)) else blocks
        if not _opens_with_citation(title):
            break
        entries.append(title)
    return blocks


def _lines(block: Node) -> Iterator[list[Node]]:
    for paragraph in (node for node in walk([block]) if node.kind in ("paragraph", "heading", "table", "code_block")):
        runs = groupby(paragraph.children, lambda node: node.kind == "break")
        yield from (list(line) for is_break, line in runs if not is_break)


def _opens_with_citation(line: Sequence[Node]) -> bool:
    return next((node.kind == "cite" for node in walk(line) if not node.children), False)


def _outline(blocks: Blocks) -> Iterator[tuple[tuple[str, ...], Blocks, Blocks]]:
    """For each section, the titles that it stands under with its own, its heading if it has one, and its body."""
    path: dict[int, str] = {}
    for section in sections(blocks):
        if has_heading := (heading := section[0]).kind == "heading":
            path = {level: text for level, text in path.items() if level < heading.level}
            path[heading.level] = words_of(heading.children)
        yield tuple(path.values()), section[:has_heading], section[has_heading:]


def _without_repeated_sections(blocks: Blocks) -> Blocks:
    """A section is a repeat only under the same headings: two leases may each have the same clause.

    Its heading stays for now, since something new may follow under it.
    """
    kept: list[Node] = []
    seen: set[tuple[tuple[str, ...], Blocks]] = set()
    for path, heading, body in _outline(blocks):
        kept += heading if (path, body) in seen else heading + body
        seen.add((path, body))
    return tuple(kept)


def _without_repeated_headings(blocks: Blocks) -> Blocks:
    """One that was there before stays only to put new text under it. A new one may be a claim, and always stays."""
    kept: list[Node] = []
    seen: set[tuple[tuple[str, ...], Node]] = set()
    wanted: list[Node] = []
    shown: list[Node] = []
    for path, heading, body in _outline(blocks):
        is_new = not heading or (path, heading[0]) not in seen
        for each in heading:
            wanted = [*(above for above in wanted if above.level < each.level), each]
            seen.add((path, each))
        if is_new or body:
            same = len(list(takewhile(bool, map(operator.eq, wanted, shown))))
            # After a subsection, only the heading says that the text is the chapter's again.
            kept += *wanted[same if wanted == shown else min(same, len(wanted) - 1) :], *body
            shown = wanted
    return tuple(kept)


def _without_repeated_sentences(blocks: Blocks) -> Blocks:
    """One that makes its point again under the same heading, in much the same words, and cites no more.

    Under another heading it stays, whatever it cites: the heading may be its subject, and a summary repeats on purpose.
    """
    seen: dict[tuple[str, ...], set[int]] = {}
    is_repeat, label = [], ""
    for statement in statements(blocks):
        if _is_title(statement):
            label = "" if statement.kind == "heading" else statement.words
        telling = [word for word in words(statement.words) if word not in _SMALL_WORDS]
        subject = statement.before if _PRONOUNS.intersection(telling[:1]) else ""
        signs = re.findall(r"[-+−<>≤≥](?= ?\d)|[$€£¥%]|~~", statement.words)
        point = (statement.context, label, subject, *telling, *signs)
        is_prose = statement.kind == "sentence" and len(statement.words) > SHORTEST_REPEAT and not statement.is_label
        if is_prose:
            is_repeat.append(bool(statement.ids) and seen.get(point, set()) >= set(statement.ids))
            seen.setdefault(point, set()).update(statement.ids)
        else:
            is_repeat.append(False)
    repeats = iter(is_repeat)
    return transformed(blocks, "statement", lambda node: [] if next(repeats) else [node])


def _is_title(statement: Statement) -> bool:
    return statement.is_label or (not statement.ids and all(node.kind == "strong" for node in statement.content))
