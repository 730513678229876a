"""Numbers that make a true claim false. Nothing here uses quoth's own reading of values."""

import re
from dataclasses import dataclass
from decimal import Decimal

SWAPPED = "another number of the passages"
KINDS = ("another digit", "a near value", "another scale", "another unit", "another year", SWAPPED)

NUMBER = re.compile(r"(?<![A-Za-z\d.,_/:])(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?(?![A-Za-z\d_/:]|[.,]\d)")
YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
# "Over 40" stays true as "over 30", and "about 40" as "about 41".
BOUND = re.compile(
    r"(?:\b(?:over|under|than|least|most|up to|above|below|within|exceeds?|exceeding|before|after|top)|[<>≤≥])\W*$",
    re.IGNORECASE,
)
BOUND_AFTER = re.compile(r"%?(?:\+| (?:\w+ )?(?:or|and) (?:more|less|fewer|later|older|over|above|higher))|.?以[上下]")
ROUGH = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some|estimated)|[~约])\W*$", re.IGNORECASE
)
ROUGH_MARGIN = Decimal("0.25")
PERCENT = re.compile(r" ?(?:%|per ?cent)")
SCALES = {"thousand": "million", "million": "billion", "billion": "million", "trillion": "billion", "万": "亿"}
UNITS = {
    "second": "minute", "minute": "hour", "hour": "day", "day": "week", "week": "month", "month": "year",
    "year": "month", "mile": "kilometre", "km": "miles", "kilometre": "mile", "kilometer": "mile", "metre": "mile",
    "meter": "mile", "feet": "metres", "mm": "cm", "cm": "mm", "inches": "cm", "kg": "lb", "mg": "g", "acre": "hectare",
    "TB": "GB", "GB": "MB", "MB": "GB", "°C": "°F", "°F": "°C",
}  # fmt: skip
CURRENCIES = {"$": "€", "€": "$", "£": "$"}


@dataclass(frozen=True)
class Plant:
    kind: str
    words: str
    true: str
    """The digits that were there."""
    digits: str
    change: str


def size(digits):
    return Decimal(digits.replace(",", ""))


def rounds_to(amount, digits):
    return abs(amount - size(digits)) <= _step(digits) / 2


def plants(words, source, chance):
    """One of each kind that fits, for each number of the claim."""
    stated = {size(each) for each in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", source)}
    for match in NUMBER.finditer(words):
        true, before, after = match[0], words[: match.start()], words[match.end() :]
        if BOUND.search(before) or BOUND_AFTER.match(after) or re.search(r"[A-Za-z]-$|\d{4}[–-]$", before):
            continue
        for kind, wrong in (*_slips(true, chance), *_swaps(match, source, chance)):
            is_close = ROUGH.search(before) and abs(size(wrong) - size(true)) <= ROUGH_MARGIN * size(true)
            if not (is_close or _agree(true, wrong) or wrong in NUMBER.findall(words)):
                kind = SWAPPED if size(wrong) in stated else kind
                yield Plant(kind, before + wrong + after, true, wrong, f"{true} -> {wrong}")
        for kind, table in (("another scale", SCALES), ("another unit", UNITS)):
            if word := re.match(rf"([ -]?)({'|'.join(table)})(?=s?(?![A-Za-z]))", after):
                changed = before + true + word[1] + table[word[2]] + after[word.end() :]
                yield Plant(kind, changed, true, true, f"{true} {word[2]} -> {table[word[2]]}")
        if sign := CURRENCIES.get(before[-1:]):
            yield Plant("another unit", before[:-1] + sign + true + after, true, true, f"{before[-1]}{true} -> {sign}")


def _slips(true, chance):
    if YEAR.fullmatch(true):
        yield "another year", str(int(true) + chance.choice((-10, -3, -2, -1, 1, 2, 3, 10)))
        return
    place = chance.choice([at for at, character in enumerate(true) if character.isdigit()])
    yield "another digit", true[:place] + chance.choice("123456789".replace(true[place], "")) + true[place + 1 :]
    style = ",f" if "," in true else "f"
    if (near := size(true) + chance.choice((-3, -2, 2, 3)) * _step(true)) > 0:
        yield "a near value", format(near, style)
    yield "another scale", format((size(true) * chance.choice((Decimal("0.1"), 10, 1000))).normalize(), ",f")


def _swaps(match, source, chance):
    """A year for a year, a percentage for a percentage."""
    others = [each[0] for each in NUMBER.finditer(source) if _shape(each) == _shape(match) and each[0] != match[0]]
    return [(SWAPPED, chance.choice(others))] if others else []


def _shape(match):
    return bool(YEAR.fullmatch(match[0])), bool(PERCENT.match(match.string, match.end()))


def _agree(one, other):
    if YEAR.fullmatch(one):
        return one == other
    return rounds_to(size(one), other) or rounds_to(size(other), one)


def _step(digits):
    """The place of the last digit that counts: 10,000 for 430,000."""
    amount = size(digits)
    is_exact = "." in digits or amount < 100 or YEAR.fullmatch(digits)
    return Decimal(10) ** (amount if is_exact else amount.normalize()).as_tuple().exponent
