"""Struck-out text is left out, as a tracked deletion is. These rules for doing so hold in every format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from quoth.errors import Unreadable
from quoth.evidence.document import Block, Document

_OPENING = "([{“‘$€£¥"
CLOSING = ")]}”’.,;:!?%"
_STROKE = "\u0336"
_STROKED_CHARACTER = r"[^\u0300-\u036f][\u0300-\u0335\u0337-\u036f]*+\u0336[\u0300-\u036f]*+"
_STROKED = re.compile(rf"((?:{_STROKED_CHARACTER})++(?: (?:{_STROKED_CHARACTER})++)*+)")


class AllStruckOut(Unreadable):
    """Nothing is left of a document without its struck-out text."""


def require_remaining_text(blocks: Iterable[Block]) -> None:
    """For a document that had text struck out. A bullet or a running header is not enough."""
    if not any(block.main and any(map(str.isalnum, block.text)) for block in blocks):
        raise AllStruckOut("all of its text is struck out: give quoth a version with the text that applies")


def separator(before: str, struck: str, after: str) -> str:
    """What replaces struck text: a space if its neighbours would run together, unless it was part of their word."""
    left, right = before[-1:].strip(), after[:1].strip()
    if not (struck and left and right) or left in _OPENING or right in CLOSING:
        return ""
    if any(map(str.isspace, struck)):
        return " "
    word = left + struck + right
    return " " if (left + right).isalnum() and not (word.isalpha() or word.isdecimal()) else ""


def without_struck(runs: Sequence[tuple[str, bool]]) -> list[str]:
    """The new text of each run of a paragraph, given its text and whether it is struck."""
    texts = [text for text, _ in runs]
    filled = ((index, is_struck) for index, (text, is_struck) in enumerate(runs) if text)
    groups = [(is_struck, [index for index, _ in group]) for is_struck, group in groupby(filled, itemgetter(1))]
    joined = ["", *("".join(texts[index] for index in indices) for _, indices in groups), ""]
    for place, (is_struck, indices) in enumerate(groups):
        if is_struck:
            for index in indices:
                texts[index] = ""
            texts[indices[0]] = separator(*joined[place : place + 3])
    return texts


def without_stroked(document: Document) -> Document:
    """Where there is no formatting, people strike text out with a combining stroke after each character."""
    if not any(_STROKE in block.text or _STROKE in block.header for block in document.blocks):
        return document
    blocks = [replace(each, text=_unstroked(each.text), header=_unstroked(each.header)) for each in document.blocks]
    require_remaining_text(blocks)
    return replace(
        document, title=_unstroked(document.title), blocks=tuple(each for each in blocks if each.text.strip())
    )


def _unstroked(text: str) -> str:
    if _STROKE not in text:
        return text
    first, *others = without_struck(
        [(piece.replace(_STROKE, ""), bool(index % 2)) for index, piece in enumerate(_STROKED.split(text))]
    )
    kept = [first] if first else []
    for piece in others:
        if piece := piece.removeprefix(" ") if not kept or kept[-1].endswith(" ") else piece:
            kept.append(piece)
    return "".join(kept).rstrip(" ")
