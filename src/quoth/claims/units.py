"""Units of measure and currencies, by the words in which they are written."""

import re
from typing import NamedTuple

DAY = 86_400
YEAR = 365.25 * DAY


class Unit(NamedTuple):
    dimension: str
    factor: float
    """Its size in the dimension's base unit."""


# A word with two usual meanings, such as "m", "pound" or "ton", is left out: it then conflicts with nothing.
_WORDS: dict[str, dict[float, str]] = {
    "time": {
        0.001: "ms millisecond milliseconds 毫秒",
        1: "s sec secs second seconds sekunde sekunden seconde secondes segundos 秒",
        60: "min mins minute minutes minuten minutos 分钟",
        3600: "h hr hrs hour hours stunde stunden heure heures hora horas 小时 个小时",
        DAY: "day days tag tage tagen jour jours día días 天",
        7 * DAY: "week weeks woche wochen semaine semaines semanas 周 星期",
        YEAR / 12: "month months monat monate monaten mois meses 个月",
        YEAR: "year years yr yrs jahr jahre jahren ans año años",
        10 * YEAR: "decade decades",
    },
    "length": {
        0.001: "mm millimetre millimetres millimeter millimeters 毫米",
        0.01: "cm centimetre centimetres centimeter centimeters 厘米",
        0.0254: "inch inches 英寸",
        0.3048: "ft foot feet 英尺",
        1: "metre metres meter meters 米",
        1000: "km kilometre kilometres kilometer kilometers 公里 千米",
        1609.344: "mi mile miles 英里",
    },
    "area": {4046.856: "acre acres 英亩", 10_000: "ha hectare hectares 公顷", 1e6: "km2 平方公里"},
    "volume": {0.001: "ml 毫升", 1: "litre litres liter liters", 3.78541: "gallon gallons"},
    "mass": {
        1e-6: "mg 毫克",
        0.001: "gram grams 克",
        0.45359237: "lb lbs",
        1: "kg kilogram kilograms 公斤 千克",
        1000: "tonne tonnes",
    },
    "speed": {1: "km/h kph", 1.609344: "mph", 1.852: "knot knots"},
    "energy": {1: "kwh", 1e3: "mwh", 1e6: "gwh", 1e9: "twh"},
    "power": {1: "kw", 1e3: "mw", 1e6: "gw"},
    # Whether a kilobyte is 1,000 or 1,024 bytes is within what a conversion may be off by.
    "data": {
        1: "byte bytes 字节", 2**10: "kb kib kilobytes", 2**20: "mb mib megabytes",
        2**30: "gb gib gigabytes", 2**40: "tb tib terabytes",
    },
    "dollars": {1: "$ usd dollar dollars 美元"},
    "euros": {1: "€ eur euro euros 欧元"},
    "sterling": {1: "£ gbp 英镑"},
    "yuan": {1: "cny rmb yuan"},
}  # fmt: skip
CURRENCIES = ("dollars", "euros", "sterling", "yuan")
UNITS = {
    word: Unit(dimension, factor)
    for dimension, sizes in _WORDS.items()
    for factor, words in sizes.items()
    for word in words.split()
}

UNIT_WORD = "|".join(
    re.escape(word) + r"(?![a-z\d])" * word[-1].isalpha() * word.isascii()
    for word in sorted(UNITS, key=len, reverse=True)
)
_AFTER = re.compile(rf"[ -]?({UNIT_WORD})", re.IGNORECASE)
_ANYWHERE = re.compile(rf"(?<![a-z])(?:{UNIT_WORD})|[$€£]", re.IGNORECASE)
_BEFORE = re.compile(r"([$€£]|\b(?:USD|EUR|GBP|CNY|RMB)) ?$")
_IN_LABEL = re.compile(rf"(?:\(|\bin |, )(?:\w+ )?(?<![a-z])({UNIT_WORD})\)?$", re.IGNORECASE)


def unit_at(text: str, start: int, end: int) -> Unit | None:
    """That of the number in this place."""
    found = _BEFORE.search(text, max(0, start - 4), start) or _AFTER.match(text, end)
    return UNITS.get(found[1].lower()) if found else None


def units_named(text: str) -> frozenset[Unit]:
    """Times are left out: most texts speak of some year or day."""
    named = (UNITS.get(word.lower()) for word in _ANYWHERE.findall(text))
    return frozenset(each for each in named if each and each.dimension != "time")


def are_kin(one: Unit, other: Unit) -> bool:
    return one.dimension == other.dimension or {one.dimension, other.dimension} <= set(CURRENCIES)


def unit_in(label: str) -> Unit | None:
    """As in "Rainfall (mm)"."""
    return UNITS.get(found[1].lower()) if (found := _IN_LABEL.search(label)) else None
