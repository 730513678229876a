"""Cutting a document into passages that can be read and cited on their own."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from quoth.evidence.document import Block, Document, join_blocks
from quoth.evidence.language import detect_language
from quoth.evidence.passage import Passage, PassageKind, SplitDocument, now
from quoth.evidence.sentences import sentence_spans
from quoth.evidence.terms import terms

MAX_CHARACTERS = 1100
MAX_CHARACTERS_CJK = 450
MAX_LABEL = 200

# A line such as "(in thousands)" above a table counts as a heading of all its rows.
_TABLE_NOTE = re.compile(r"[(（\[].{2,120}[)）\]]|单位[:：].{1,30}")


def split(document: Document, kind: PassageKind = "text") -> SplitDocument:
    language = detect_language(" ".join([block.text[:400] for block in document.blocks if block.main][:60]))
    limit = MAX_CHARACTERS_CJK if language in ("zh", "ja", "ko") else MAX_CHARACTERS
    title, read_at = document.title[:MAX_LABEL], now()
    passages: list[Passage] = []
    for section, blocks in _groups(document.blocks, limit):
        text = join_blocks(blocks, "\n")
        passages.append(
            Passage(
                text, document.url, len(passages) + 1, title, section, blocks[0].page, document.author,
                document.published, read_at, kind, blocks[0].main, language, terms(text, language),
            )
        )  # fmt: skip
    return SplitDocument(document.url, title, tuple(passages), document.links, document.missing)


def _groups(blocks: tuple[Block, ...], limit: int) -> Iterator[tuple[str, list[Block]]]:
    """Short blocks share a passage, but never across a heading, a page, or the edge of a table or the main text."""
    group: list[Block] = []
    group_section, size = "", 0
    for section, whole in _under_headings(blocks):
        for block in _pieces(whole, limit):
            if group and not (section == group_section and _joins(group[-1], block, size, limit)):
                yield group_section, group
                group, size = [], 0
            group.append(block)
            group_section = section
            size += len(block.text) + 1
    if group:
        yield group_section, group


def _joins(last: Block, block: Block, size: int, limit: int) -> bool:
    is_same_place = last.page == block.page and last.main == block.main and last.header == block.header
    if not is_same_place or (last.kind == "row") != (block.kind == "row"):
        return False
    length = len(block.text)
    # Two full paragraphs stay apart; a lead-in, list item or row goes with its neighbours.
    belongs = min(size, length) < limit / 5 or last.text.endswith(":") or block.kind != "text"
    return size + length <= (limit * 0.7 if size > limit / 3 else limit) and belongs


def _under_headings(blocks: tuple[Block, ...]) -> Iterator[tuple[str, Block]]:
    """Each block with the headings above it. A heading with nothing under it is text itself, so that none is lost."""
    headings: list[Block] = []
    section = note = ""
    for block, following in zip(blocks, (*blocks[1:], None), strict=False):
        if block.kind == "row":
            yield " › ".join(filter(None, (section, note))), block
            continue
        note = block.text if block.kind == "text" and _TABLE_NOTE.fullmatch(block.text) else ""
        if block.kind != "heading":
            yield section, block
            continue
        headings = [above for above in headings if above.level < block.level and above.main >= block.main]
        bare = following is None or (following.kind == "heading" and following.level <= block.level)
        if bare or len(block.text) > MAX_LABEL:
            yield " › ".join(above.text for above in headings[-3:]), block
        else:
            headings.append(block)
        section = " › ".join(above.text for above in headings[-3:])


def _pieces(block: Block, limit: int) -> Iterator[Block]:
    """A long block in pieces of about equal length, cut at a sentence's or line's end where there is one."""
    if len(block.header) > limit:
        block = replace(block, header=block.header[:limit])
    text = block.text
    start = 0
    while (left := len(text) - start) > limit:
        share = left // math.ceil(left / limit)
        window = text[start : start + limit]
        ends = [end for _, end in sentence_spans(window)[:-1]] if block.kind == "text" else []
        ends = [end for end in (*ends, window.rfind("\n", 0, share)) if end > share / 3]
        cut = min(ends, key=lambda end: abs(end - share)) if ends else window.rfind(" ", share // 2, share) + 1 or share
        if piece := window[:cut].strip():
            yield replace(block, text=piece)
        start += cut
    if text[start:].strip():
        yield replace(block, text=text[start:].strip()) if start else block
