"""A value in its setting: the words around it, and the unit and scale that a header or caption gives it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from quoth import spellings
from quoth.claims.agreement import ANY_SCALE, agrees, is_like, is_within
from quoth.claims.normalising import normalise
from quoth.claims.units import Unit, are_kin, unit_in
from quoth.claims.values import Value, find_values
from quoth.evidence.language import FUNCTION_WORDS
from quoth.evidence.terms import terms

NEIGHBOURS = 3
MAX_SHARE = 100
COMMON_TERMS = frozenset(terms(" ".join(FUNCTION_WORDS["en"]), "en").split())

_NAMED_SCALE = re.compile(
    r"(?<![\d.] )(?<!\d)(hundreds(?=\))|thousands?|millions?|billions?|trillions?|mio|mrd|teur"
    r"|万亿|百万|千万|万|亿|千(?=[元人美])"
    r"|(?<=[$€£(])(?:m|mn|bn|k)|(?<=[ (])(?:mn|bn)|(?<=[$€£'(])000s?|(?<= )000s)(?![a-z\d])",
    re.IGNORECASE,
)
_PERCENT_LABEL = re.compile(r"%|per ?cent|百分比", re.IGNORECASE)
_RATE_LABEL = re.compile(r"\bper (?!cent)|\bEPS\b|每股|人均", re.IGNORECASE)
_NAME_BEFORE = re.compile(
    r"(?:(?<=\S )[A-Z][A-Za-z]*[a-z]|^(?!About|Around|Over|Nearly|Some|Roughly|Only|The)[A-Z]\w+"
    r"|version|release|section|§) $"
)
_VERSION_BEFORE = re.compile(r"(?:version|release|section|§) $", re.IGNORECASE)
_NEGATION = re.compile(rf"(?:{spellings.NEGATIONS})[^,;.，；。]{{0,40}}$", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    """What a passage, and what was seen of its document, say about all their figures."""

    scales: tuple[float, ...] = ()
    """The passage's own, which hold unless a label names another."""
    declared: tuple[float, ...] = ()
    """Those stated elsewhere. They may hold for sums of money, and for the figures of tables and programs."""
    is_output: bool = False
    units: frozenset[Unit] = frozenset()
    sample: str = ""
    """Numbers are read in the language of this text, or else of their own."""


@dataclass(frozen=True, eq=False)
class Mention:
    value: Value
    before: tuple[str, ...]
    after: tuple[str, ...]
    """Terms, nearest first."""
    row: frozenset[str] = frozenset()
    column: frozenset[str] = frozenset()
    """For a table's cell, the terms of its labels."""
    is_name: bool = False
    """After a name a number is a label, and Python 3.1 is not Python 3.11 rounded."""
    is_version: bool = False
    is_negated: bool = False
    is_output: bool = False
    """A program's, where the word after a number may as well be the next label."""
    units: frozenset[Unit] = frozenset()
    """Those named around it, one of which a bare number may have."""

    @property
    def noun(self) -> str:
        """What a number counts, going by the word after it."""
        return self.after[0] if self.after and self.after[0] not in COMMON_TERMS and self.value.kind == "number" else ""

    @property
    def is_in_table(self) -> bool:
        return bool(self.row or self.column)

    @property
    def topic(self) -> frozenset[str]:
        """The words that say what it is a figure of."""
        around = _nearest(self.before) | _nearest(self.after) | self.row | self.column
        return frozenset(term for term in around if not term.isdigit())

    def is_stated_by(self, stated: "Mention") -> bool:
        claimed, value = self.value, stated.value
        kin = [each for each in stated.units if claimed.unit and not value.unit and are_kin(each, claimed.unit)]
        readings = [replace(value, unit=each) for each in kin] or [value]
        if not any(agrees(claimed, each, exact=self.is_name or stated.is_version) for each in readings):
            return False
        if claimed.kind == "percent" and value.kind != "percent":
            # A table may have the sign only in its header, and "half of" is a share too.
            return stated.after[:1] == ("of",) if value.spelling == "loose" else stated.is_output or not stated.noun
        return True

    def is_telling_match(self, stated: "Mention") -> bool:
        """Whether the two could hardly agree by chance: the same three digits or more, or the same unit."""
        claimed, value = self.value, stated.value
        if claimed.kind in ("year", "date", "identifier", "url"):
            return True
        digits, stated_digits = (re.sub(r"\D", "", each.text) for each in (claimed, value))
        has_unit = bool(claimed.unit and value.unit) or "percent" in (claimed.kind, value.kind) or value.is_scaled
        return digits.strip("0") == stated_digits.strip("0") and (len(digits) > 2 or has_unit)

    def is_rival(self, stated: "Mention") -> bool:
        """Whether the source could have this other value where the claim has its own."""
        claimed, value = self.value, stated.value
        if claimed.spelling == "words" and claimed.kind == "number" and not claimed.unit and self.noun != stated.noun:
            return False  # "All three segments" is not at odds with a segment's sales.
        is_share = stated.is_in_table and claimed.kind == "percent" and value.kind == "number" and not value.unit
        is_amount = is_share and value.amounts[0].size > MAX_SHARE
        return (
            (is_share or is_like(claimed, value))
            and not is_amount
            and not (is_within(claimed, value) or is_within(value, claimed))
        )

    def similarity(self, stated: "Mention", claim_terms: frozenset[str]) -> int:
        """How much the settings of the two have in common. A word that touches both counts twice."""
        if stated.is_in_table and not (stated.before or stated.after[1:]):
            return sum(
                2 for label in (stated.row, stated.column) if label and len(label & claim_terms) * 2 > len(label)
            )
        has_units = self.value.unit and stated.value.unit
        if self.noun and stated.noun and self.noun != stated.noun and not has_units:
            return 0
        near = (_nearest(self.before) | _nearest(self.after) | self.row | self.column) & (
            _nearest(stated.before) | _nearest(stated.after)
        )
        touching = {each[0] for each in zip(self.before[:1], stated.before[:1], strict=False) if each[0] == each[1]}
        touching |= {each[0] for each in zip(self.after[:1], stated.after[:1], strict=False) if each[0] == each[1]}
        return len(near) + len(touching - COMMON_TERMS)


def mentions_in(text: str, *, row: str = "", column: str = "", setting: Setting | None = None) -> list[Mention]:
    setting = setting or Setting()
    text, labels = normalise(text), (normalise(column), normalise(row))
    if _RATE_LABEL.search(" ".join(labels)):  # As in "(in millions, except per share)".
        setting = replace(setting, scales=(), declared=())
    scales = next(filter(None, map(scales_in, labels)), setting.scales)
    row_terms, column_terms = telling_terms(row), telling_terms(column)
    found = []
    for value in find_values(text, setting.sample):
        before = re.split(r"[.!?。]\s|\n", text[max(0, value.start - 80) : value.start])[-1]
        after = re.split(r"[.!?]\s|[。\n|,;]", text[value.end : value.end + 80])[0]
        is_whole_cell = bool(row or column) and not re.search(r"[^\W\d]{2}", before + after)
        is_name = value.kind == "number" and value.text[-1].isdigit() and not (value.hedge or value.unit)
        found.append(
            Mention(
                _with_unstated_scale(
                    _in_setting(value, labels if is_whole_cell else (), scales), setting, in_cell=bool(row or column)
                ),
                tuple(terms(before, "en").split()[::-1]),
                tuple(terms(after, "en").split()),
                row_terms,
                column_terms,
                is_name=is_name and bool(_NAME_BEFORE.search(text[: value.start][-40:])),
                is_version=is_name and bool(_VERSION_BEFORE.search(before)),
                is_negated=bool(_NEGATION.search(before)),
                is_output=setting.is_output,
                units=setting.units,
            )
        )
    return found


def scales_in(label: str) -> tuple[float, ...]:
    """As in "(in millions)" or "(000)"."""
    return tuple(
        dict.fromkeys(
            spellings.SCALES.get(word.lower().removesuffix("s"), 1000) for word in _NAMED_SCALE.findall(label)
        )
    )


def telling_terms(text: str) -> frozenset[str]:
    return frozenset(terms(text, "en").split()) - COMMON_TERMS


def _in_setting(value: Value, labels: Sequence[str], scales: Sequence[float]) -> Value:
    is_bare = value.kind == "number" or (value.kind == "year" and bool(labels and scales) and value.text.isdecimal())
    if not is_bare or value.is_scaled or value.spelling != "digits":
        return value
    if labels and not value.unit and _PERCENT_LABEL.search(labels[0]):
        return replace(value, kind="percent")
    unit = value.unit or next(filter(None, map(unit_in, labels)), None)
    return replace(value, kind="number", unit=unit, scales=tuple(scales))


def _with_unstated_scale(value: Value, setting: Setting, *, in_cell: bool) -> Value:
    is_figure = in_cell or setting.is_output
    if value.kind != "number" or value.is_scaled or value.scales or not (is_figure or value.is_money):
        return value
    return replace(value, unstated_scales=setting.declared or (ANY_SCALE if is_figure else ()))


def _nearest(side: Sequence[str]) -> set[str]:
    return set([term for term in side if term not in COMMON_TERMS][:NEIGHBOURS])
