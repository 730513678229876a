"""A value that no passage states may still be implied: a year by "last spring", a count by a list, a bound by a figure.

The judge has to quote the words that imply it, and code has to find both the words and a way in which they could.
"""

import re

from quoth.claims import spellings
from quoth.claims.agreement import is_like, is_within
from quoth.claims.evidence import Evidence
from quoth.claims.mentions import Mention, mentions_in
from quoth.claims.quotations import is_verbatim
from quoth.claims.values import Value

YEARS_APART = 10

_RELATIVE_TIME = re.compile(
    r"\b(?:(?:last|this|next|following|previous|same) \w+|today|yesterday|tomorrow|ago|later|earlier|\w+day|heute|"
    r"gestern|\w*jahr|hier|ayer|hoy)\b|[今去明次同前][年月日天]|昨|[本上下]个?[月周]",
    re.IGNORECASE,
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
        return _could_date(words, figures, value, stated)
    if value.hedge in ("over", "under"):
        like = [each for each in quoted if is_like(value, each.value) and (value.unit or each.noun == claimed.noun)]
        return bool(like) and all(is_within(value, each.value) for each in like)
    items = len(list(filter(str.strip, _LIST_SEPARATOR.split(words))))
    return value.kind == "number" and not (figures or value.unit) and 1 < items == value.amounts[0].size


def _could_date(words: str, figures: list[Value], value: Value, stated: list[Value]) -> bool:
    if any(each.kind == "year" or (each.days and not _is_part(each, value)) for each in figures):
        return False
    months = {spellings.MONTHS.get(word.lower()) for word in re.findall(r"[A-Z]\w+", words)}
    if value.days and months - {None, value.days[0][1]}:
        return False
    known = [each.amounts[0].size for each in stated if each.kind in ("year", "date") and each.amounts]
    is_near = not (known and value.amounts) or any(abs(year - value.amounts[0].size) <= YEARS_APART for year in known)
    return is_near and (any(each.days for each in figures) or bool(_RELATIVE_TIME.search(words)))


def _is_part(stated: Value, claimed: Value) -> bool:
    """Whether a stated date is the claimed one with its year left out."""
    return any(
        year is None and (claimed.kind == "year" or (month, day) == claimed.days[0][1:])
        for year, month, day in stated.days
    )
