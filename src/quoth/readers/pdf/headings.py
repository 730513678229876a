"""Which paragraphs are headings, by the outline or by their font."""

from collections import Counter
from collections.abc import Set

import pypdfium2

from quoth.readers.grids import is_caption
from quoth.readers.pdf.captions import is_note
from quoth.readers.pdf.layout import Paragraph

Outline = dict[tuple[int, str], int]
"""Levels, by page and by title in the form of `_key`."""

_MAX_LENGTH = 200
_MAX_LEVEL = 6


def read_outline(pdf: pypdfium2.PdfDocument) -> Outline:
    entries = ((entry, entry.get_dest()) for entry in pdf.get_toc())
    return {
        ((place.get_index() or 0) + 1, _key(entry.get_title())): entry.level + 1 for entry, place in entries if place
    }


def heading_levels(paragraphs: list[Paragraph], outline: Outline, table_titles: Set[Paragraph]) -> dict[Paragraph, int]:
    body_size = _body_size(paragraphs)
    is_bold_rare = sum(len(p.text) if p.bold else -len(p.text) for p in paragraphs if p.size == body_size) < 0
    short = [p for p in paragraphs if p.lines <= 3 and len(p.text) <= _MAX_LENGTH and _has_word(p.text)]
    levels = {p: outline[p.page, _key(p.text)] for p in short if (p.page, _key(p.text)) in outline}
    prominent = {
        p: max(p.size, body_size)
        for p in short
        if p not in levels
        and _is_worded_as_heading(p.text)
        and (p in table_titles or _is_prominent(p, body_size, is_bold_rare))
    }
    # The outline fixes the level of the sizes that it lists. Each other size ranks below the next larger.
    by_size = {p.size: level for p, level in sorted(levels.items(), key=lambda pair: -pair[1])}
    level = 0
    for size in sorted({*prominent.values(), *by_size}, reverse=True):
        level = by_size.setdefault(size, level + 1)
    levels = {p: by_size[size] for p, size in prominent.items()} | levels
    return {p: min(level, _MAX_LEVEL) for p, level in levels.items()}


def _body_size(paragraphs: list[Paragraph]) -> float:
    """The largest font size that much of the text has: small print may outweigh the body."""
    characters: Counter[float] = Counter()
    for paragraph in paragraphs:
        characters[paragraph.size] += len(paragraph.text)
    most = max(characters.values(), default=0)
    return max((size for size, count in characters.items() if count >= max(most / 3, min(most, 300))), default=0)


def _is_worded_as_heading(text: str) -> bool:
    """Not as a caption, a note, a piece of a sentence or a typed signature is."""
    is_prose = text.endswith((".", ",", ";", "。")) or text[0].islower()
    return not (is_prose or is_caption(text) or is_note(text) or text.startswith("/s/"))


def _is_prominent(paragraph: Paragraph, body_size: float, is_bold_rare: bool) -> bool:
    is_bold = paragraph.bold and is_bold_rare and paragraph.size >= body_size and len(paragraph.text) < 100
    return is_bold or paragraph.size >= 1.15 * body_size


def _has_word(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return letters >= 2 and letters >= len(text) / 3


def _key(title: str) -> str:
    """Without numbers and spacing, in which an outline and its page often differ."""
    return "".join(filter(str.isalpha, title)).casefold()
