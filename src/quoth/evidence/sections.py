"""Where each block stands in its document: under which headings, in which definition, below which caption."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from quoth.evidence.document import Block
from quoth.evidence.passage import SEPARATOR
from quoth.evidence.sentences import sentences

MAX_LABEL = 200
HEADINGS_KEPT = 3
MAX_NAME = 100
"""Of a line that only names what follows it."""
MAX_CAPTION = 150
MIN_DEFINITION = 60
"""A shorter one is a mere value, as in "Weight: 2 kg", and shares a passage with its neighbours."""

# A line such as "(in thousands)" above a table counts as a heading of all its rows.
_TABLE_NOTE = re.compile(r"[(（\[].{2,120}[)）\]]|单位[:：].{1,30}")
_CALLOUT = re.compile(
    r"(?:Note|Tip|Hint|Warning|Caution|Important|Hinweis|Tipp|Achtung|Remarque|Attention|Nota|注意|提示|警告):?",
    re.IGNORECASE,
)
_SENTENCE_END = (".", "!", "?", ";", ",", "。", "！", "？", "；")


class Placed(NamedTuple):
    section: str
    block: Block
    is_lead: bool = False
    """Whether it introduces the next block, and so must not end a passage."""


def in_sections(blocks: Sequence[Block]) -> Iterator[Placed]:
    """Headings become the sections of the blocks under them. One with nothing under it stays, so that none is lost."""
    blocks = list(_with_titles_joined(_with_callouts_as_text(blocks)))
    headings: list[Block] = []
    defined: list[Block] = []
    section = caption = ""
    for before, block, after in zip((None, *blocks), blocks, (*blocks[1:], None), strict=False):
        if block.kind == "row":
            has_own_title = "\n" in block.header and not _TABLE_NOTE.search(caption)
            yield Placed(SEPARATOR.join(filter(None, (section, "" if has_own_title else caption))), block)
            continue
        if block.kind == "heading":
            headings = [above for above in headings if above.level < block.level and above.main >= block.main]
            if _is_bare(block, after):
                is_empty = len(block.text.split()) < 5 and block.text.isascii() and not re.search(r"\d", block.text)
                yield Placed(_section(headings), replace(block, is_navigation=block.is_navigation or is_empty))
            elif not block.is_navigation:
                headings.append(block)
            defined, section, caption = [], _section(headings), ""
            continue
        if defined or block.kind == "term":
            defined = _terms_defined(defined, before, block, after)
            section = _section(headings, defined)
        is_lead = _is_lead(before, block, after)
        caption = _caption(block, caption, is_lead)
        yield Placed(section, block, is_lead)


def _section(headings: Sequence[Block], defined: Sequence[Block] = ()) -> str:
    names = [term.text.partition("\n")[0][:MAX_NAME] for term in defined[-2:]]
    return SEPARATOR.join([*(heading.text for heading in headings[-HEADINGS_KEPT:]), *names])


def _is_bare(heading: Block, after: Block | None) -> bool:
    return not after or (after.kind == "heading" and after.level <= heading.level) or len(heading.text) > MAX_LABEL


def _with_callouts_as_text(blocks: Sequence[Block]) -> Iterator[Block]:
    """The "Note" above a box looks like a heading, but the section, and any definition, goes on after it."""
    for block, after in zip(blocks, (*blocks[1:], None), strict=False):
        is_callout = block.kind == "heading" and _CALLOUT.fullmatch(block.text) and after and after.kind != "heading"
        yield replace(block, kind="text", level=after.level) if after and is_callout else block


def _with_titles_joined(blocks: Iterable[Block]) -> Iterator[Block]:
    """On a printed page, lines that look alike and follow one another are one title: whose table, what, and when."""
    title: Block | None = None
    for block in blocks:
        is_title = block.kind == "heading" and bool(block.page)
        goes_on = title and is_title and (title.page, title.level, title.main) == (block.page, block.level, block.main)
        if title and goes_on and len(title.text) + len(block.text) < MAX_LABEL:
            title = replace(title, text=f"{title.text} · {block.text}")
            continue
        if title:
            yield title
        title = block if is_title else None
        if not title:
            yield block
    if title:
        yield title


def _terms_defined(defined: list[Block], before: Block | None, block: Block, after: Block | None) -> list[Block]:
    """Those whose definition holds `block`, the outermost first."""
    if block.kind != "term":
        return [term for term in defined if term.level <= block.level]
    if before and before.kind == "term" and before.level == block.level:
        return defined  # Another name for the same thing.
    is_value = after and after.kind == "text" and len(after.text) < MIN_DEFINITION and after.text[-1:] not in ".。"
    return [*(term for term in defined if term.level < block.level), *([] if is_value else [block])]


def _is_lead(before: Block | None, block: Block, after: Block | None) -> bool:
    if block.kind == "term" or block.text.endswith((":", "：")):
        return True
    # The last of several short lines ends a list. One on its own names what follows.
    return _is_name(block) and not (before and _is_name(before)) and not (after and _is_name(after))


def _is_name(block: Block) -> bool:
    return block.kind == "text" and len(block.text) <= MAX_NAME and not block.text.endswith(_SENTENCE_END)


def _caption(block: Block, so_far: str, is_lead: bool) -> str:
    """What a table right below this block is to be known by."""
    if block.kind != "text" or not block.main:
        return ""
    if _TABLE_NOTE.fullmatch(block.text):
        return f"{so_far} {block.text}".lstrip()
    last = "".join(sentences(block.text)[-1:]) if is_lead or _is_name(block) else ""
    return last if len(last) <= MAX_CAPTION and any(map(str.isalpha, last)) else ""
