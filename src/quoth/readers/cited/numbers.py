"""Citations by number: [1], [1, 2], [1-3], 【1†source】, superscript digits, and [^notes]."""

import re
import unicodedata
from itertools import pairwise

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Past this, a number in brackets is more often a year or a quantity. It cites only an entry that is there.
USUAL_DIGITS = 3
SURE_MARK = "\ufddb"
"""Stands before a superscript that is known to be a mark."""
_LIST = r"[1-9]\d{0,2}(?: ?[,，、;–—-] ?[1-9]\d{0,2}){0,30}"
_LONG_LIST = _LIST.replace("{0,2}", "{0,8}")
# After a digit or a unit, as in 10³ and km², it is a power; before a letter, an isotope.
_BEFORE_SUPERSCRIPT = (
    r"(?<=[^\W\d]{3})|(?<=[A-Z]{2})|(?<=\b(?:19|20)\d\d)|(?<=[.,;:!?%)”’\" 。，；）一-鿿\ufdd2\ufddb])"
)
NUMBERS = re.compile(
    rf"[\[【［](?:[Ss]ources? |[Rr]efs?\.? )?{_LONG_LIST}(?:, pp?\. ?[\d–-]+|(?::\d+)?†[^\]】]{{0,100}})?[\]】］]"
    rf"|(?=[{SUPERSCRIPT_DIGITS}])(?<![{SUPERSCRIPT_DIGITS}])(?:{_BEFORE_SUPERSCRIPT})"
    rf"[{SUPERSCRIPT_DIGITS}]{{1,3}}+(?:[,˒⁻–-] ?[{SUPERSCRIPT_DIGITS}]{{1,3}}+){{0,30}}+(?![A-Za-z])"
    rf"|(?<=[a-z]{{3}}\.){_LIST}(?= [A-Z]|$)"  # A superscript that was lost, as in pasted text.
)
NOTE_MARK = re.compile(r"\[(\^[^\]\s]{1,100})\]")
_NOTE_NUMBER = re.compile(r"(?:\^(?:.*=)?)?(\d{1,9})")
_LONGEST_RANGE = 30
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


def note_mark(name: str, number: int | None) -> str:
    """`name` tells the note from all others. `number` is what the report shows for it."""
    return f"[^{name}]" if number is None else f"[^{name}={number}]"


def number_shown(key: str) -> int | None:
    """For "7", "⁷", "^7" and the key of a `note_mark`. A note's name and an author's have none."""
    found = _NOTE_NUMBER.fullmatch(unicodedata.normalize("NFKC", key))
    return int(found[1]) if found else None


def value_of(label: str) -> int | None:
    """Of a note's label in digits or in small Roman numerals."""
    if re.fullmatch(r"\d{1,9}", label):
        return int(label)
    if not re.fullmatch("[ivxl]+", label):
        return None
    values = [_ROMAN[letter] for letter in label]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))


def numbers_in(mark: str) -> list[str]:
    listed = re.split(r"[:†]|, p", unicodedata.normalize("NFKC", mark))[0]
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–—−-] ?(\d+))?", listed):
        span = range(int(first), int(last or first) + 1)
        numbers += span if 0 < len(span) <= _LONGEST_RANGE else (int(first), int(last))
    return list(map(str, numbers))
