"""Whether one value says the same as another, and whether it could be mistaken for it."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from quoth.claims.values import Amount, Day, Value
from quoth.evidence.urls import url_key

ABOUT = 0.1
ANY_SCALE = (1, 1e3, 1e6, 1e9)
# A month is not quite 30 days, nor a kilobyte 1,000 bytes.
CONVERSION_ERROR = 0.025


def agrees(claimed: Value, stated: Value, *, exact: bool = False) -> bool:
    if claimed.kind == "url" or stated.kind == "url":
        return claimed.kind == stated.kind and url_key(claimed.text) == url_key(stated.text)
    if claimed.kind == "date":
        return any(_same_day(one, other) for one in claimed.days for other in stated.days)
    if {claimed.hedge, stated.hedge} == {"over", "under"} or not is_comparable(claimed, stated):
        return False
    if claimed.unit and stated.unit and claimed.unit != stated.unit:
        ratio = stated.unit.factor / claimed.unit.factor
        return any(_converts_to(size * ratio, amount, claimed.hedge) for amount, size in _readings(claimed, stated))
    is_time = stated.kind in ("date", "year") or (claimed.kind == "year" and not claimed.hedge)
    if exact or is_time or (stated.kind == "percent" and claimed.kind != "percent"):
        sizes = [each.size for each in stated.amounts] + [day for *_, day in stated.days if day and not claimed.unit]
        return any(_equal(amount.size, size) for amount in claimed.amounts for size in sizes)
    return any(rounds_to(size, amount, claimed.hedge) for amount, size in _readings(claimed, stated))


def is_comparable(claimed: Value, stated: Value) -> bool:
    """Euros are not dollars, and hours are no percentage."""
    if "percent" in (claimed.kind, stated.kind):
        return not (claimed.unit or stated.unit or stated.kind in ("year", "date"))
    if stated.kind == "date" and claimed.unit:
        return False
    return not (claimed.unit and stated.unit) or claimed.unit.dimension == stated.unit.dimension


def is_within(bound: Value, value: Value) -> bool:
    """Whether `value` is on the right side of a bound such as "over 50 %"."""
    if bound.hedge not in ("over", "under") or value.hedge not in ("", "about", bound.hedge):
        return False
    if bound.kind != value.kind or not is_comparable(bound, value):
        return False
    ratio = value.unit.factor / bound.unit.factor if bound.unit and value.unit else 1
    size, limit = value.amounts[0].size * max(value.scales, default=1) * ratio, bound.amounts[0].size
    return (size > limit) == (bound.hedge == "over")


def is_like(claimed: Value, stated: Value) -> bool:
    """Whether the two are the kind of thing that could be mixed up."""
    if claimed.kind == "identifier":
        has_digits = _skeleton(stated.text) != _squashed(stated.text)
        return stated.kind == "identifier" and has_digits and _skeleton(claimed.text) == _skeleton(stated.text)
    if claimed.kind == "year":
        return stated.kind == "year" or (stated.kind == "date" and bool(stated.amounts))
    return claimed.kind == stated.kind and stated.spelling != "loose" and is_comparable(claimed, stated)


def names(identifier: str, text: str) -> bool:
    """Whether `text` holds the identifier, whatever its case, hyphens and spaces."""
    pieces = re.findall(r"[A-Za-z]+|\d+", re.sub(r"^v(?=\d)", "", identifier))
    pattern = pieces[0]
    for before, piece in pairwise(pieces):
        pattern += (r"[\W_]" if before.isdigit() and piece.isdigit() else r"[\W_]{0,2}") + piece
    opening = r"(?<!\d)" if pieces[0].isdigit() else r"(?<![a-z])"
    closing = r"(?![a-z\d]|\.\d)" if pieces[-1].isdigit() else r"(?!\d)"
    return bool(re.search(rf"{opening}{pattern}{closing}", text, re.IGNORECASE))


def rounds_to(size: float, claimed: Amount, hedge: str) -> bool:
    if _equal(size, claimed.size):
        return True
    distance, round_step = size - claimed.size, _round_step(claimed)
    if hedge in ("over", "under"):
        return 0 < distance * (1 if hedge == "over" else -1) < min(max(round_step, ABOUT * size), claimed.size / 2)
    # Without a word such as "about", closing zeros are rounding only after two real digits: 12,000 but not 10.
    is_rounded = hedge == "about" or claimed.size >= max(1000, round_step * 10)
    slack = min(round_step / 2, ABOUT * size) if is_rounded else 0
    return abs(distance) <= max(slack, min(claimed.step / 2, size / 4 if claimed.size else math.inf)) * 1.000001


def _converts_to(size: float, claimed: Amount, hedge: str) -> bool:
    is_close = abs(size - claimed.size) <= size * CONVERSION_ERROR
    return (is_close and claimed.step >= 1) or (
        rounds_to(size, claimed, hedge) and bool(is_close or hedge or claimed.step < 1)
    )


def _readings(claimed: Value, stated: Value) -> Iterator[tuple[Amount, float]]:
    """Pairs to compare. A scale in a header may not be meant for every figure, so one side may go without its own."""
    pairs = [(own, other) for own in claimed.scales or (1,) for other in stated.scales or (1,)]
    if not (claimed.scales and stated.scales and 1 not in stated.scales):
        pairs.append((1, 1))
    pairs += [(own, other) for own in claimed.scales or (1,) for other in possible_scales(claimed, stated)]
    if claimed.kind == "percent":
        pairs = [(1, 1), *[(1, 100)] * (stated.kind == "number" and stated.amounts[0].size < 1)]
    for own, other in pairs:
        for amount in claimed.amounts:
            yield from ((amount.times(own), each.size * other) for each in stated.amounts)


def possible_scales(claimed: Value, stated: Value) -> tuple[float, ...]:
    """With no caption at all, accounts are seldom in single dollars, and a figure such as 3.04 may be millions."""
    is_guess = stated.unstated_scales == ANY_SCALE and not (claimed.is_money or stated.amounts[0].size < 1000)
    return stated.unstated_scales if (claimed.is_scaled or claimed.scales) and not is_guess else ()


def _equal(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-13)


def _round_step(amount: Amount) -> float:
    step = amount.step
    while not amount.has_decimals and step >= 1 and amount.size >= step * 10 and amount.size % (step * 10) == 0:
        step *= 10
    return step


def _same_day(claimed: Day, stated: Day) -> bool:
    return all(part is None or part == other for part, other in zip(claimed, stated, strict=True))


def _squashed(identifier: str) -> str:
    return re.sub(r"[\W_]", "", identifier.lower())


def _skeleton(identifier: str) -> str:
    return re.sub(r"\d+", "0", _squashed(identifier))
