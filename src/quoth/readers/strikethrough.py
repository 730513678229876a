"""Struck-out text is left out, as a tracked deletion is. These rules for doing so hold in every format."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from quoth.errors import Unreadable
from quoth.evidence.document import Block

_OPENING = "([{“‘$€£¥"
CLOSING = ")]}”’.,;:!?%"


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
