"""Cutting a document into passages that can be read and cited on their own."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from quoth.evidence.document import Block, Document, join_blocks
from quoth.evidence.language import detect_language
from quoth.evidence.passage import Passage, PassageKind, SplitDocument, now
from quoth.evidence.sections import MAX_LABEL, Placed, in_sections
from quoth.evidence.sentences import sentence_spans
from quoth.evidence.terms import terms

MAX_CHARACTERS = 1100
MAX_CHARACTERS_CJK = 450


def split(document: Document, kind: PassageKind = "text") -> SplitDocument:
    language = detect_language(" ".join([block.text[:400] for block in document.blocks if block.main][:60]))
    limit = MAX_CHARACTERS_CJK if language in ("zh", "ja", "ko") else MAX_CHARACTERS
    title, read_at = document.title[:MAX_LABEL], now()
    passages: list[Passage] = []
    for section, blocks in _groups(in_sections(document.blocks), limit):
        text, first = join_blocks(blocks, "\n"), blocks[0]
        is_navigation = first.is_navigation or not (first.main or any(map(str.isalpha, text)))  # A page's number.
        passages.append(
            Passage(
                text, document.url, len(passages) + 1, title, section, first.page, document.author, document.published,
                read_at, kind, first.main, language, terms(text, language), is_navigation=is_navigation,
            )
        )  # fmt: skip
    return SplitDocument(document.url, title, tuple(passages), document.links, document.missing)


def table_parts(part: Passage, document: SplitDocument) -> list[Passage]:
    """All the passages that one table was cut into. They follow one another, and start with the same header."""

    def table(passage: Passage) -> tuple[str, str]:
        return passage.section, passage.text.partition("\n")[0]

    runs = (list(run) for _, run in groupby(document.passages, table))
    return next((run for run in runs if part in run), [])


def _groups(placed: Iterable[Placed], limit: int) -> Iterator[tuple[str, list[Block]]]:
    """Short units share a passage, but never across a heading, a page, or the edge of a table or the main text."""
    group: list[Block] = []
    group_section, size = "", 0
    for section, unit in _units(placed, limit):
        length = sum(len(block.text) + 1 for block in unit)
        if group and not (section == group_section and _joins(group[-1], unit[0], size, length, limit)):
            yield group_section, group
            group, size = [], 0
        group += unit
        group_section = section
        size += length
    if group:
        yield group_section, group


def _units(placed: Iterable[Placed], limit: int) -> Iterator[tuple[str, list[Block]]]:
    """What is never parted: a block, or a piece of a long one, with the lines that lead in to it."""
    leads: list[Block] = []
    lead_section = ""
    for section, whole, is_lead in placed:
        is_full = sum(len(lead.text) for lead in leads) > limit / 2
        if leads and (is_full or section != lead_section or not _is_same_place(leads[-1], whole)):
            yield lead_section, leads
            leads = []
        pieces = list(_pieces(whole, limit))
        *finished, last = [*leads, *pieces[:1]], *([piece] for piece in pieces[1:])
        yield from ((section, unit) for unit in finished)
        leads, lead_section = last if is_lead else [], section
        if last and not is_lead:
            yield section, last
    if leads:
        yield lead_section, leads


def _is_same_place(last: Block, block: Block) -> bool:
    def place(each: Block) -> tuple[object, ...]:
        return each.page, each.main, each.is_navigation, each.header, each.kind == "row"

    return place(last) == place(block)


def _joins(last: Block, block: Block, size: int, length: int, limit: int) -> bool:
    is_defining = block.kind != "heading" and block.level > 0
    # Two full paragraphs stay apart; a list item, a listing, a row or more of a definition goes with its neighbours.
    belongs = min(size, length) < limit / 5 or block.kind in ("code", "row") or is_defining
    room = limit * 0.7 if size > limit / 3 and not is_defining else limit
    return belongs and size + length <= room and _is_same_place(last, block)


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
