"""Which paragraphs are headings, by the outline or by their font."""

from collections import Counter

import pypdfium2

from quoth.readers.grids import is_caption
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


def heading_levels(paragraphs: list[Paragraph], outline: Outline) -> dict[Paragraph, int]:
    body_size = _body_size(paragraphs)
    is_bold_rare = sum(len(p.text) if p.bold else -len(p.text) for p in paragraphs if p.size == body_size) < 0
    short = [p for p in paragraphs if p.lines <= 3 and len(p.text) <= _MAX_LENGTH and _has_word(p.text)]
    levels = {p: outline[p.page, _key(p.text)] for p in short if (p.page, _key(p.text)) in outline}
    prominent = [p for p in short if p not in levels and _is_prominent(p, body_size, is_bold_rare)]
    # The outline fixes the level of the sizes that it lists. Each other size ranks below the next larger.
    by_size = {p.size: level for p, level in sorted(levels.items(), key=lambda pair: -pair[1])}
    level = 0
    for size in sorted({p.size for p in prominent} | by_size.keys(), reverse=True):
        level = by_size.setdefault(size, level + 1)
    return {p: min(level, _MAX_LEVEL) for p, level in ({p: by_size[p.size] for p in prominent} | levels).items()}


def _body_size(paragraphs: list[Paragraph]) -> float:
    """The largest font size that much of the text has: small print may outweigh the body."""
    characters: Counter[float] = Counter()
    for paragraph in paragraphs:
        characters[paragraph.size] += len(paragraph.text)
    most = max(characters.values(), default=0)
    return max((size for size, count in characters.items() if count >= max(most / 3, min(most, 300))), default=0)


def _is_prominent(paragraph: Paragraph, body_size: float, is_bold_rare: bool) -> bool:
    if is_caption(paragraph.text) or paragraph.text.endswith((".", ",", ";", "。")) or paragraph.text[0].islower():
        return False
    is_bold = paragraph.bold and is_bold_rare and paragraph.size >= body_size and len(paragraph.text) < 100
    return is_bold or paragraph.size >= 1.15 * body_size


def _has_word(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return letters >= 2 and letters >= len(text) / 3


def _key(title: str) -> str:
    """Without numbers and spacing, in which an outline and its page often differ."""
    return "".join(filter(str.isalpha, title)).casefold()
