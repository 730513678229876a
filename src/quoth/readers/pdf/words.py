"""A PDF's characters as the words that were typed: ligatures undone, lines joined, hyphenation removed."""

import re
import unicodedata
from collections.abc import Iterable

BREAK = "\xad"
"""Stands for a hyphen at the end of a line, until the whole document shows whether it belongs to the word."""
STRUCK = "\ufde0"
"""Holds the place of struck-out text that is all of a span, or all up to a full stop, until the page is laid out."""
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁱᵛˣˡ"

_LIGATURES_AND_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\ue000-\uf8ff\ufeff\ufffd]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_SYMBOL_BULLET = re.compile("^[\uf0a7\uf0b7\uf0d8\uf0fc\uf076\uf06e\x7f](?= |$)")
_BROKEN_WORD = re.compile(rf"\b(\w*+){BREAK}([^\W{SUPERSCRIPTS}]*)")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"


def cleaned(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        if _SURROGATE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _LIGATURES_AND_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
        text = _UNPRINTABLE.sub("", _SYMBOL_BULLET.sub("•", text))
    return " ".join(text.split())


def is_right_to_left(text: str) -> bool:
    return sum("\u0590" <= character <= "\u08ff" for character in text) > len(text) / 2


def join_lines(lines: Iterable[str]) -> str:
    pieces: list[str] = []
    for line in filter(None, lines):
        last = pieces[-1] if pieces else BREAK
        if last[-1] in "-‐" and last[-2:-1].isalnum():
            pieces[-1] = last[:-1] + BREAK
        elif last[-1] != BREAK and not (_UNSPACED.match(last[-1]) and _UNSPACED.match(line)):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


class Vocabulary:
    """A document's own words, which tell "exam-ple" from "well-known" in any language."""

    def __init__(self, texts: Iterable[str]) -> None:
        tokens: set[str] = set()
        for text in texts:
            tokens.update(text.split())
        self._words = {token.strip(_PUNCTUATION + SUPERSCRIPTS).lower() for token in tokens}

    def dehyphenate(self, text: str) -> str:
        return _BROKEN_WORD.sub(self._rejoined_word, text).replace(BREAK, "") if BREAK in text else text

    def _rejoined_word(self, broken: re.Match[str]) -> str:
        head, tail = broken.groups()
        return f"{head}-{tail}" if self._keeps_hyphen(head, tail) else head + tail

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        if not (head.isalpha() and tail.isalpha()) or f"{head}-{tail}".lower() in self._words:
            return True
        if (head + tail).lower() in self._words:
            return False
        are_words = all(len(half) > 2 and half.lower() in self._words for half in (head, tail))
        return are_words or len(head) == 1 or head[-1].isupper() != tail[0].isupper()
