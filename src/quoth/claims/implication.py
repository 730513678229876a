"""A value that no passage states may still be implied: a year by "last spring", a count by a list, a bound by a figure.

The judge has to quote the words that imply it, and code has to find both the words and a way in which they could.
"""

import contextlib
import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product

from quoth import spellings
from quoth.claims.agreement import is_like, is_within
from quoth.claims.evidence import Evidence
from quoth.claims.mentions import Mention, mentions_in
from quoth.claims.quotations import is_verbatim
from quoth.claims.units import YEAR
from quoth.claims.values import Value

DAYS_APART = 7

_YEAR_BEFORE = re.compile(
    r"\b(?:last|previous) (?:year|spring|summer|autumn|fall|winter|[A-Z]\w+)|year (?:ago|earlier|before)|去年|上年"
)
_YEAR_AFTER = re.compile(
    r"\b(?:next|following) (?:year|spring|summer|autumn|fall|winter|[A-Z]\w+)|year (?:later|after)|[明次]年"
)
_NEAR_DAY = re.compile(
    r"\b(?:\w+day|tomorrow|tonight|heute|gestern|hier|ayer|hoy)\b|[今明昨][日天晚]|周[一二三四五六日]", re.IGNORECASE
)
_LIST_SEPARATOR = re.compile(r",? (?:and|und|et|y|и) |[,;、\n]|[和及与]")


def implies(quotation: str, claimed: Mention, evidence: Evidence) -> bool:
    pieces = [piece for piece in re.split(r"\.\.\.|…", quotation) if piece.strip()]
    is_found = bool(pieces) and all(is_verbatim(piece, evidence.text) for piece in pieces)
    return is_found and any(_could_imply(piece, claimed, evidence) for piece in pieces)


def _could_imply(words: str, claimed: Mention, evidence: Evidence) -> bool:
    value, quoted = claimed.value, mentions_in(words)
    figures = [each.value for each in quoted if each.value.spelling == "digits"]
    stated = [mention.value for *_, mention in evidence.mentions()]
    if value.kind == "identifier":
        return not any(is_like(value, each) for each in stated)
    if value.kind in ("year", "date"):
        return _could_date(words, value, stated)
    if value.hedge in ("over", "under"):
        like = [each for each in quoted if is_like(value, each.value) and (value.unit or each.noun == claimed.noun)]
        return bool(like) and all(is_within(value, each.value) for each in like)
    items = len(list(filter(str.strip, _LIST_SEPARATOR.split(words))))
    return value.kind == "number" and not (figures or value.unit) and 1 < items == value.amounts[0].size


def _could_date(words: str, value: Value, stated: list[Value]) -> bool:
    """From a year or a day that the evidence states."""
    step = 1 if _YEAR_AFTER.search(words) else -1 if _YEAR_BEFORE.search(words) else 0
    years = {each.amounts[0].size + step for each in stated if each.kind in ("year", "date") and each.amounts}
    if step and value.amounts and value.amounts[0].size in years:
        months = {spellings.MONTHS.get(word.lower()) for word in re.findall(r"[A-Z]\w+", words)}
        return not value.days or (value.days[0][1] in months and not value.days[0][2])
    days = [day for each in stated for day in _full_dates(each)]
    if any(abs(day - end) <= timedelta(days=1) for day in _full_dates(value) for end in _ends(days, words)):
        return True
    is_near = any(abs((day - other).days) <= DAYS_APART for day in _full_dates(value) for other in days)
    names_day = any(re.search(rf"(?<!\d){day.day}(?:st|nd|rd|th|[日号])", words) for day in _full_dates(value))
    return (
        is_near
        and (names_day or bool(_NEAR_DAY.search(words)))
        and not any(each.value.days for each in mentions_in(words))
    )


def _ends(starts: list[date], words: str) -> Iterator[date]:
    """Of the periods that the words name, counted either way from each of these days."""
    for period in (each.value for each in mentions_in(words)):
        if period.unit and period.unit.dimension == "time":
            seconds = period.amounts[0].size * period.unit.factor
            for start, sign in product(starts, (1, -1)):
                with contextlib.suppress(ValueError, OverflowError):
                    year, month = divmod(start.year * 12 + start.month - 1 + sign * round(seconds * 12 / YEAR), 12)
                    is_in_days = period.unit.factor < YEAR / 12
                    yield start + sign * timedelta(seconds=seconds) if is_in_days else date(year, month + 1, start.day)


def _full_dates(value: Value) -> Iterator[date]:
    for year, month, day in value.days:
        with contextlib.suppress(ValueError):
            yield date(year or 0, month, day or 0)
