"""Whether figures are the kind that a claim's value could be derived from.

A passage full of numbers has two that add up to almost anything, so sound arithmetic alone shows little.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from quoth.claims.evidence import Part
from quoth.claims.mentions import Mention

# A result within these factors of an operand may be that operand, miscopied: always, and if it stands in its place.
NEAR, SAME_ORDER = 1.1, 4

_SAYS_COMBINED = re.compile(
    r"\b(?:total\w*(?! (?:growth|change))|sums?|adds? up|plus|minus|combined|together|average\w*|mean|net|remain\w*|"
    r"left|all-in|in all|overall|zusammen|\w*gesamt\w*)\b|合计|共|总计|平均",
    re.IGNORECASE,
)
_SAYS_COMPARED = re.compile(
    r"\b(?:by|more|less|fewer|than|change|difference|gap|rose|fell|grew|(?:in|de)creas\w+|dropp?e?d?|"
    r"gain\w*|lost|added|aged?|after|later|earlier|mehr|weniger|um)\b|增加|减少|相差|[多少]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Derivation:
    claimed: Mention
    text: str
    """The claim, with its labels."""
    terms: frozenset[str]
    own: Sequence[Mention]
    """The other values that the claim states."""
    parts: Mapping[Mention, Part]

    def suits(self, operands: Sequence[Mention]) -> bool:
        if self.claimed.is_name or any(self._is_label(each) for each in operands):
            return False
        if len(operands) > 1 and not all(self._belongs(each, operands) for each in operands):
            return False
        return not any(self._is_miscopied(each, operands) for each in operands)

    def _is_label(self, operand: Mention) -> bool:
        """As in "Table 2", a title or a column's name."""
        part = self.parts.get(operand)
        is_heading = part and (not part.segment or part.segment.is_label)
        return operand.value.kind == "number" and bool(operand.is_name or is_heading) and not self._is_own(operand)

    def _belongs(self, operand: Mention, operands: Sequence[Mention]) -> bool:
        others = (each for each in operands if each is not operand)
        return self._is_given(operand) or any(
            self._is_given(each) or self._are_siblings(operand, each) for each in others
        )

    def _are_siblings(self, one: Mention, other: Mention) -> bool:
        """Of one sentence, row or column, or about the same thing."""
        if self.parts.get(one) is self.parts.get(other) or (one.value.unit and other.value.unit):
            return True
        if one.value.kind in ("year", "date") or other.value.kind in ("year", "date"):
            return True
        if one.is_in_table and other.is_in_table:
            return one.row == other.row or one.column == other.column or bool(_words(one.row & other.row))
        return bool(one.topic & other.topic) or all(each.topic & self.terms for each in (one, other))

    def _is_miscopied(self, operand: Mention, operands: Sequence[Mention]) -> bool:
        """Whether the claim reads as if it gave this very operand: it names neither an operation nor the others."""
        claimed, others = self.claimed.value, [each for each in operands if each is not operand]
        if self._is_own(operand) or not others or claimed.kind == "year":
            return False
        size = claimed.amounts[0].size if claimed.amounts else 0
        sizes = (each.size * scale for each in operand.value.amounts for scale in (1, *operand.value.scales))
        ratios = [size / each for each in sizes if size and each]
        if any(math.isclose(power := math.log10(each), round(power), abs_tol=1e-4) for each in ratios):
            return len(others) == 1 and not (self._is_own(others[0]) or claimed.kind == "percent" != operand.value.kind)
        if not (self.claimed.is_rival(operand) and all(map(self.claimed.is_rival, others))):
            return False
        if _SAYS_COMBINED.search(self.text) or all((each.topic - operand.topic) & self.terms for each in others):
            return False
        factor = min((max(each, 1 / each) for each in ratios), default=math.inf)
        is_restated = factor < SAME_ORDER and self._is_in_place(operand) and not _SAYS_COMPARED.search(self.text)
        return is_restated or factor < NEAR

    def _is_in_place(self, operand: Mention) -> bool:
        """Whether the claim speaks of nothing but what the source gives this figure for."""
        if operand.is_in_table:
            return bool(self.claimed.similarity(operand, self.terms))
        part, topic = self.parts.get(operand), self.claimed.topic
        return bool(part and len(topic) > 1 and topic <= part.terms)

    def _is_own(self, operand: Mention) -> bool:
        return any(each.is_stated_by(operand) for each in self.own)

    def _is_given(self, operand: Mention) -> bool:
        """By the claim, the question or the rest of the answer."""
        return operand not in self.parts or self._is_own(operand)


def _words(terms: frozenset[str]) -> frozenset[str]:
    return frozenset(each for each in terms if not each.isdigit())
