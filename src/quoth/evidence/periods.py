"""The years and quarters that a query names, however they are spelt."""

import re

ORDINALS = "first", "second", "third", "fourth"

_JOINED_YEAR = re.compile(r"\b([FC]Y|Q[1-4]|H[12]) ?['’]?(?:((?:19|20)\d\d)|(\d\d))(Q[1-4])?\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_PERIOD = re.compile(
    r"(?:19|20)\d\d|Q[1-4]|H[12]|[FC]Y"
    r"|January|February|March|April|May|June|July|August|September|October|November|December",
    re.IGNORECASE,
)
_QUARTER = re.compile(rf"\bQ([1-4])\b|\b({'|'.join(ORDINALS)})[ -]quarter\b", re.IGNORECASE)


def spelt_out(query: str) -> str:
    """With "FY22" as "2022", and "Q22023" as "Q2 2023"."""

    def period(found: re.Match[str]) -> str:
        part = "" if found[1][-1] in "Yy" else found[1]
        return " ".join(filter(None, (part, found[4], found[2] or f"20{found[3]}")))

    return _JOINED_YEAR.sub(period, query)


def years_in(text: str) -> list[int]:
    return sorted(set(map(int, _YEAR.findall(text))))


def quarter_words(query: str) -> str:
    """Each spelling of the quarters that it names."""
    numbers = (int(number or ORDINALS.index(word.lower()) + 1) for number, word in _QUARTER.findall(query))
    return " ".join(f"Q{number} {ORDINALS[number - 1]} quarter" for number in numbers)


def is_period(word: str) -> bool:
    return bool(_PERIOD.fullmatch(word))
