"""Finding the numbers, dates and identifiers in a text, in any usual spelling."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from quoth import spellings as spelt
from quoth.claims.units import CURRENCIES, UNIT_WORD, Unit, unit_at
from quoth.evidence.language import FUNCTION_WORDS, detect_language
from quoth.evidence.terms import words
from quoth.evidence.urls import URL

Day = tuple[int | None, int, int | None]


@dataclass(frozen=True)
class Amount:
    size: float
    step: float = 1
    """The worth of the last digit written: 0.1 for 3.1, and 100,000 for 1.2 million."""
    has_decimals: bool = False

    def times(self, scale: float) -> "Amount":
        return Amount(self.size * scale, self.step * scale, self.has_decimals)


@dataclass(frozen=True)
class Value:
    kind: Literal["number", "percent", "year", "date", "identifier", "url"]
    text: str
    start: int
    amounts: tuple[Amount, ...] = ()
    """Each way to read it: "1.205" may be a thousand and more, or one and a fifth."""
    days: tuple[Day, ...] = ()
    hedge: str = ""
    spelling: Literal["digits", "words", "loose"] = "digits"
    unit: Unit | None = None
    is_scaled: bool = False
    """Whether it has a word such as "million" of its own."""
    scales: tuple[float, ...] = ()
    """Those that its setting may give it, as a header "(in millions)" does."""
    unstated_scales: tuple[float, ...] = ()
    """Those that a caption out of view may give it. They count only for a claim that names its scale."""

    @property
    def is_money(self) -> bool:
        return bool(self.unit and self.unit.dimension in CURRENCIES)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_MONTH = rf"\b(?P<name>{_any_of(spelt.MONTHS)})\b\.?"
_DAY = r"(?P<day>[0-3]?\d)(?!\d|[,.:]\d{1,3}\b| ?%)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![\da-z-]){_YEAR}[-/.](?P<month>[01]?\d)[-/.](?P<day>[0-3]?\d)(?![\d-])",
        rf"(?<![\d.,/-]){_YEAR}[-/](?P<month>0[1-9]|1[0-2])(?![\d/-]|[.,]\d)",
        rf"(?<![\d.])(?P<day>[0-3]?\d)(?P<either>[-/.])(?P<month>[0-3]?\d)[-/.]{_YEAR}",
        r"(?<![\d.])(?P<day>[0-3]?\d)\.(?P<month>[01]?\d)\.(?=[),]| (?-i:[a-z]))",
        rf"(?:{_YEAR} ?[年년] ?|(?<!\d))(?P<month>[01]?\d) ?[月월](?: ?(?P<day>[0-3]?\d) ?[日号일])?",
        rf"(?<![\d.,:]){_DAY}[ -](?:of |de )?{_MONTH}(?! [0-3]?\d\b)(?:,?[ -](?:de )?{_YEAR})?",
        rf"{_MONTH} {_DAY}(?:[–-](?P<last>[0-3]?\d)\b)?(?:,? ?{_YEAR})?",
        rf"{_MONTH},? (?:of |de )?{_YEAR}",
    )
]
_IDENTIFIER = re.compile(
    r"""(?<![A-Za-z0-9_])(?:
        10\.\d{4,9}/[^\s,;]*[A-Za-z0-9]                                   # a DOI
      | (?![a-z]+-\d|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|RMB|CNY|Rs|No|c|pp?)\.?\d)  # but not "mid-2020" or "USD5"
        [A-Za-z]{1,20}-?\d[A-Za-z0-9]{0,60}(?:[-.]\d[A-Za-z0-9]{0,20}){0,8}  # GPT-4, CVE-2021-44228, v3.11
      | \d{1,2}-[KQF]\b                                                  # a form, such as 10-K
      | \d{1,4}(?:\.\d{1,4})*?\.\d{1,2}(?:\.\d{1,4})+(?!\d)               # 3.11.2
      | (?:\d{1,20}[A-Za-z]{1,20}){2,20}\d*(?![A-Za-z])                   # a hash
      | [A-Za-z][A-Za-z0-9]{0,40}(?:_[A-Za-z0-9]{1,40}){1,8}              # a name in code
    )""",
    re.VERBOSE,
)
_SCALE = "|".join(word if word[0] > "\u3000" else rf"{word}\b" for word in _any_of(spelt.SCALES).split("|"))
_TAIL = rf"(?:[ -]?(?P<scale>{_SCALE}))?(?P<percent>[ -]?(?:{spelt.PERCENT}))?"
_DIGITS = (
    r"\d{1,3}(?:(?P<group>[,.' ])\d{3}(?:(?P=group)\d{3}){0,6}|(?:,\d\d){1,4},\d{3})(?!\d)(?:[.,]\d{1,20})?"  # grouped
    r"|\d{1,30}(?:[.,]\d{1,20}(?!\d|,\d))?"
    r"|(?<![\w.)\]])\.\d{1,20}"
)
_NUMBER = re.compile(rf"(?P<digits>{_DIGITS})(?: ?[x×] ?10\^(?P<power>-?\d\d?))?{_TAIL}", re.IGNORECASE)
_CARDINAL = _any_of(spelt.CARDINALS)
_IN_WORDS = re.compile(
    rf"\b(?P<words>(?:{_CARDINAL}|a(?= (?:hundred|thousand|[mb]illion))|an?(?= (?:{UNIT_WORD})))"
    rf"(?:(?:[ -]|(?<=hundred) and )(?:{_CARDINAL}|hundred|thousand)){{0,8}})\b{_TAIL}",
    re.IGNORECASE,
)
_LOOSE = re.compile(rf"(?<!\0 )(?<![\d][ -])\b(?:{_any_of(spelt.LOOSE_NUMBERS)})\b", re.IGNORECASE)
_CHINESE = re.compile(
    r"(?P<percent>百分之)?(?P<whole>[〇零一二两三四五六七八九十][〇零一二两三四五六七八九十百千万亿]{0,15})"
    r"(?:点(?P<decimals>[〇零一二三四五六七八九]+))?"
)
_HEDGE = re.compile(
    "(?:" + "|".join(f"(?<![a-z])(?P<{name}>{words})" for name, words in spelt.HEDGES.items()) + r") ?(?:US)?[$€£¥]?$",
    re.IGNORECASE,
)
_DENIED = re.compile(r"(?:\bno|\bnot|\bnever|n't|nicht|不|未) ?$", re.IGNORECASE)
_DECADE = re.compile(r"\d{3}0s")
_ITEM_NUMBER = re.compile(r"(?<=\()\d\) (?![mb]illion)[^\W\d]")
_RANGE = re.compile(r" ?(?:[-–—~/]|to|and|or|bis|到|至) ?[$€£]?")


def find_values(text: str, like: str = "") -> list[Value]:
    """The values of a text that `normalise` returned, in order. Each stretch of text belongs to one value.

    Numbers are read as in the language of `like`, by default the text's own.
    """
    found: list[Value] = []
    rest, sample = text, like or text
    for finder in (_urls, _dates, _identifiers, lambda rest: _numbers(rest, sample), _spelt_numbers):
        found += (values := list(finder(rest)))
        rest = _blanked(rest, values)
    return _with_ranges(sorted(found, key=lambda value: value.start), text)


@functools.lru_cache(500)
def _comma_may_be_decimal(text: str) -> bool:
    """A few words or a table's row may be in any language, so then "1.205" is read both ways."""
    language = detect_language(text)
    is_english = language == "en" and not FUNCTION_WORDS["en"].isdisjoint(words(text[:3000]))
    return not (is_english or language in ("zh", "ja", "ko"))


def _blanked(text: str, values: Sequence[Value]) -> str:
    """With these values struck out and all else in its place, so that no later pattern finds them again."""
    if not values:
        return text
    characters = list(text)
    for value in values:
        characters[value.start : value.end] = "\0" * len(value.text)
    return "".join(characters)


def _urls(text: str) -> Iterator[Value]:
    return (Value("url", match[0], match.start()) for match in URL.finditer(text))


def _identifiers(text: str) -> Iterator[Value]:
    return (Value("identifier", match[0], match.start()) for match in _IDENTIFIER.finditer(text))


def _dates(text: str) -> Iterator[Value]:
    for pattern in _DATES:
        yield from (dates := list(filter(None, map(_date, pattern.finditer(text)))))
        text = _blanked(text, dates)


def _date(match: re.Match[str]) -> Value | None:
    parts = match.groupdict()
    if parts.get("name") in ("may", "march", "mar"):
        return None
    month = spelt.MONTHS.get(parts["name"].casefold(), 0) if "name" in parts else int(parts["month"])
    year, day = (int(parts[name]) if parts.get(name) else None for name in ("year", "day"))
    orders = [(month, day), (day or 0, month)] if "either" in parts else [(month, day)]
    orders += [(month, int(parts["last"]))] if parts.get("last") else []
    days = tuple((year, month, day) for month, day in orders if 1 <= month <= 12 and (day or 1) <= 31)
    # 2008-09 is a month, or a season of two years.
    is_season = year and "day" not in parts and "name" not in parts and month == (year + 1) % 100
    years = [Amount(each) for each in (year, year and is_season and year + 1) if each]
    return Value("date", match[0], match.start(), tuple(years), days) if days else None


def _numbers(text: str, sample: str) -> Iterator[Value]:
    for match in _NUMBER.finditer(text):
        digits = match["digits"]
        amounts = [_amount(each) for each in _readings(digits, match["group"], sample)]
        if match["power"]:
            amounts = _scaled(amounts, 10.0 ** int(match["power"]))
        value = _finish(match, amounts, text)
        is_amount = (value.unit and not _DECADE.match(text, match.start())) or text.endswith("¥", 0, match.start())
        if re.fullmatch(r"1\d{3}|20\d\d", match[0]) and not is_amount:
            yield replace(value, kind="year", unit=None)
        else:
            yield replace(value, spelling="loose") if _ITEM_NUMBER.match(text, match.start()) else value


def _readings(digits: str, group: str | None, sample: str) -> list[str]:
    if not group:
        return [digits.replace(",", "") if digits.count(",") > 1 else digits.replace(",", ".")]
    grouped, decimal = digits.replace(group, "").replace(",", "."), digits.replace(",", ".")
    if group == " ":  # Thousands, or two numbers side by side.
        return [grouped, *decimal.split()]
    if group == "'" or len(re.findall("[.,]", digits)) > 1:
        return [grouped]
    if digits.startswith("0"):
        return [decimal]
    if not _comma_may_be_decimal(sample):
        return [grouped if group == "," else decimal]
    return [grouped] if digits.endswith("0") else [grouped, decimal]  # Three decimals seldom end in a zero.


def _amount(digits: str) -> Amount:
    whole, _, decimals = digits.rpartition(".") if "." in digits else (digits, "", "")
    return Amount(float(f"{whole.replace('.', '') or 0}.{decimals or 0}"), 10.0 ** -len(decimals), bool(decimals))


def _scaled(amounts: list[Amount], scale: float) -> list[Amount]:
    return [amount.times(scale) for amount in amounts]


def _finish(match: re.Match[str], amounts: list[Amount], text: str) -> Value:
    if word := (match["scale"] or "").lower():
        # A lone letter may be a unit instead: 5 m, 20k, 8b.
        amounts = _scaled(amounts, spelt.SCALES.get(word, 1)) + (amounts if word in ("k", "m", "b", "t") else [])
    hedge = _HEDGE.search(text[max(0, match.start() - 20) : match.start()])
    kind: Literal["percent", "number"] = "percent" if match["percent"] else "number"
    unit = unit_at(text, match.start(), match.end()) if kind == "number" else None
    hedging = (hedge and hedge.lastgroup) or ""
    if hedge and hedging != "about" and _DENIED.search(text, max(0, match.start() - 30), match.start() - len(hedge[0])):
        hedging = "under" if hedging == "over" else "over"
    return Value(kind, match[0], match.start(), tuple(amounts), hedge=hedging, unit=unit, is_scaled=bool(word))


def _spelt_numbers(text: str) -> Iterator[Value]:
    for match in _IN_WORDS.finditer(text):
        size = _sum(
            [
                spelt.CARDINALS.get(word, spelt.SCALES.get(word, 1))
                for word in re.findall(r"\w+", match["words"].lower())
                if word != "and"
            ]
        )
        value = _finish(match, [Amount(size)], text)
        # "One" is often no number, and "a year" often means "each year".
        is_loose = match[0].lower() in ("a", "an") or (match[0].lower() == "one" and not value.unit)
        yield replace(value, spelling="loose" if is_loose else "words")
    for match in _LOOSE.finditer(_IN_WORDS.sub(lambda found: "\0" * len(found[0]), text)):
        yield Value(
            "number", match[0], match.start(), (Amount(spelt.LOOSE_NUMBERS.get(match[0].lower(), 0)),), spelling="loose"
        )
    for match in _CHINESE.finditer(text):
        whole, decimals = match["whole"], "".join(str(spelt.CHINESE_DIGITS[each]) for each in match["decimals"] or "")
        worths = [(spelt.CHINESE_DIGITS | spelt.CHINESE_STEPS)[each] for each in whole]
        size = int("".join(map(str, worths))) if max(worths) < 10 else _sum(worths, multiplies_from=10)
        amount = _amount(f"{size}.{decimals}" if decimals else str(size))
        is_clear = len(match[0]) > 1 and max(worths) >= 10
        yield Value(
            "percent" if match["percent"] else "number",
            match[0],
            match.start(),
            (amount,),
            spelling="words" if is_clear else "loose",
            unit=unit_at(text, match.start(), match.end()),
        )


def _sum(worths: list[int], multiplies_from: int = 100) -> int:
    """Number words as a number: each of hundred, thousand and so on multiplies the smaller ones before it."""
    parts: list[int] = []
    for worth in worths:
        smaller = 0
        while worth >= multiplies_from and parts and parts[-1] < worth:
            smaller += parts.pop()
        parts.append(worth * (smaller or 1))
    return sum(parts)


def _with_ranges(values: list[Value], text: str) -> list[Value]:
    """In "5 to 10 million" the first number is millions too, and in "2019-20" the second is a year."""
    for place in range(len(values) - 1):
        first, second = values[place : place + 2]
        if not (first.amounts and second.amounts and _RANGE.fullmatch(text, first.end, second.start)):
            continue
        tail = _NUMBER.fullmatch(second.text)
        if first.kind == "year" and re.fullmatch(r"\d\d", second.text):
            year = Amount(float(first.text[:2] + second.text))
            values[place + 1] = replace(second, kind="year", amounts=(year, *second.amounts))
        elif first.kind == "number" and tail and first.text[-1].isdigit():
            scaled = _scaled(list(first.amounts), spelt.SCALES.get((tail["scale"] or "").lower(), 1))
            kind: Literal["percent", "number"] = "percent" if tail["percent"] else "number"
            amounts, is_scaled = (*scaled, *first.amounts), bool(tail["scale"])
            values[place] = replace(first, kind=kind, amounts=amounts, is_scaled=is_scaled)
    return values
