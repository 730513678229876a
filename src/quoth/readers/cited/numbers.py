"""Citations by number: [1], [1, 2], [1-3], 【1†source】, superscript digits, and [^notes]."""

import re
import unicodedata

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Past this, a number in brackets is more often a year or a quantity. It cites only an entry that is there.
USUAL_DIGITS = 3
_LIST = r"[1-9]\d{0,2}(?: ?[,，、;–—-] ?[1-9]\d{0,2}){0,30}"
_LONG_LIST = _LIST.replace("{0,2}", "{0,8}")
# After a digit or a unit, as in 10³ and km², it is a power; before a letter, an isotope.
_BEFORE_SUPERSCRIPT = r"(?<=[^\W\d]{3})|(?<=[A-Z]{2})|(?<=\b(?:19|20)\d\d)|(?<=[.,;:!?%)”’\" 。，；）一-鿿\ufdd2])"
NUMBERS = re.compile(
    rf"[\[【［](?:[Ss]ources? |[Rr]efs?\.? )?{_LONG_LIST}(?:, pp?\. ?[\d–-]+|(?::\d+)?†[^\]】]{{0,100}})?[\]】］]"
    rf"|(?=[{SUPERSCRIPT_DIGITS}])(?<![{SUPERSCRIPT_DIGITS}])(?:{_BEFORE_SUPERSCRIPT})"
    rf"[{SUPERSCRIPT_DIGITS}]{{1,3}}+(?:[,˒⁻–-] ?[{SUPERSCRIPT_DIGITS}]{{1,3}}+){{0,30}}+(?![A-Za-z])"
    rf"|(?<=[a-z]{{3}}\.){_LIST}(?= [A-Z]|$)"  # A superscript that was lost, as in pasted text.
)
NOTE_MARK = re.compile(r"\[(\^[^\]\s]{1,100})\]")
_LONGEST_RANGE = 30


def numbers_in(mark: str) -> list[str]:
    listed = re.split(r"[:†]|, p", unicodedata.normalize("NFKC", mark))[0]
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–—−-] ?(\d+))?", listed):
        span = range(int(first), int(last or first) + 1)
        numbers += span if 0 < len(span) <= _LONGEST_RANGE else (int(first), int(last))
    return list(map(str, numbers))
