"""The date that a document gives itself. A file's properties only say when it was saved."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from quoth.readers.cover_phrases import DATE_LABEL
from quoth.spellings import MONTHS

_YEAR = r"(?:1[6-9]|20)\d\d"
_MONTH = rf"(?:{'|'.join(MONTHS)})\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|[.º])?"
DATE = (
    rf"(?:(?:{_DAY} (?:de |(?:day )?of )?)?{_MONTH},? (?:de )?{_YEAR}|{_MONTH} {_DAY} ?,? ?{_YEAR}"
    rf"|{_YEAR}[-/]\d\d[-/]\d\d|\d\d?[./]\d\d?[./]{_YEAR}|{_YEAR} ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일])?)(?!\d)"
)
# A place, or the day of the week.
_PLACE = r"(?-i:[^\W\da-z])[\w.'’-]*(?:,? (?:am |de |(?-i:[^\W\da-z]))[\w.'’-]*){0,3}"
_BEFORE_DATE = rf"(?:{_PLACE}, (?:den |le |a |il )?)?"
_LABELLED = re.compile(
    rf"(?:^|(?<=[\d|,] )(?=date:))(?:{DATE_LABEL})(?: \([^)]*\))?[ :：|]*{_BEFORE_DATE}({DATE})", re.IGNORECASE
)
_ALONE = re.compile(rf"{_BEFORE_DATE}({DATE})(?: г\.| года)?", re.IGNORECASE)
DATELINE = re.compile(
    rf"{_PLACE}(?:, (?:den |le )?| \(| ?[-–—]+ ?)({DATE})\)? ?(?:[/(][^/)]{{1,30}}[/)] ?)?[-–—]+ ?(?=\w)", re.IGNORECASE
)
"""The place and date with which a news item opens."""
_OPEN_END = re.compile(r"(?::|\b(?:end(?:ed|ing)|at|of|to|until|by|from|due|zum|bis|au|al))$", re.IGNORECASE)


class StatedDate(NamedTuple):
    iso: str
    words: str


def stated_date(cover: list[str], text: Iterable[str] = ()) -> StatedDate | None:
    """`cover` has the lines before the running text. Further on, a date on its own line may be that of anything."""
    pairs = list(zip(("", *cover), cover, strict=False))
    rest = list(text)
    found = [
        *map(_LABELLED.search, (*cover, *rest[:1])),
        *(_LABELLED.fullmatch(f"{above} {line}") for above, line in pairs),
        *map(DATELINE.match, (*cover, *rest)),
        *(_ALONE.fullmatch(line) for above, line in pairs if not _OPEN_END.search(above)),
    ]
    return next((StatedDate(iso, each[1]) for each in found if each and (iso := _iso(each[1]))), None)


def _iso(words: str) -> str | None:
    numbers = [int(digits) for digits in re.findall(r"\d+", words)]
    year = max(numbers)
    parts = [number for number in numbers if number != year]
    if months := [MONTHS[word] for word in re.findall(r"[^\W\d]+", words.lower()) if word in MONTHS]:
        parts = [months[0], *parts]
    elif numbers[0] != year:
        if "/" in words and max(parts) <= 12 and parts[0] != parts[1]:  # Either may be the month.
            return str(year)
        parts = sorted(parts) if "/" in words else parts[::-1]
    month, day = (*parts, 1, 1)[:2]
    try:
        return date(year, month, day).isoformat()[: 4 + 3 * len(parts)]
    except ValueError:
        return None
