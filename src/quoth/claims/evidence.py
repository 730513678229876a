"""What a claim may draw on: its passages, cut into sentences and cells, and their titles, headings and dates."""

import functools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from quoth.claims.agreement import names
from quoth.claims.mentions import Mention, Setting, mentions_in, scales_in, telling_terms
from quoth.claims.normalising import normalise
from quoth.claims.units import units_named
from quoth.claims.values import Amount
from quoth.evidence.passage import Passage, PassageKind
from quoth.evidence.segments import Segment, segments

_SCALE_NOTE = re.compile(
    r"[(\[][^()]{0,40}\bin (?:thousands|[mb]illions)|\([$€£']?(?:000s?|[mb]n|m)\)|单位[:：] ?\w+", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Part:
    """A sentence or a cell of a passage; or with no `segment`, what is known of its document."""

    text: str
    segment: Segment | None = None
    setting: Setting | None = None
    excluded: tuple[Mention, ...] = ()

    @functools.cached_property
    def terms(self) -> frozenset[str]:
        return telling_terms(self.text)

    @functools.cached_property
    def label_terms(self) -> frozenset[str]:
        return telling_terms(f"{self.segment.row} {self.segment.column}" if self.segment else "")

    @functools.cached_property
    def mentions(self) -> list[Mention]:
        """Found when first needed: most claims have no value to look for."""
        row, column = (self.segment.row, self.segment.column) if self.segment else ("", "")
        found = mentions_in(self.text, row=row, column=column, setting=self.setting)
        return [each for each in found if not any(own.is_stated_by(each) for own in self.excluded)]


class Evidence:
    def __init__(self, passages: Mapping[int, Passage], *texts: str, seen: Collection[Passage] = ()) -> None:
        """`texts` are further words that count, such as the question. Others `seen` may give a document's scale."""
        self.passages = passages
        self.parts: list[tuple[int | None, Part]] = [(None, _part_of(text)) for text in texts]
        for number, passage in passages.items():
            inputs = [passages[each] for each in passage.inputs if each in passages]
            self.parts += (
                (number, part) for part in _parts_of(passage, _setting_of(passage, inputs, seen), _facts_of(passage))
            )

    @functools.cached_property
    def text(self) -> str:
        """Whole sentences and rows, for finding a quotation."""
        facts = (part.text for _, part in self.parts if not (part.segment or part.excluded))
        return normalise("\n".join([*(passage.stated for passage in self.passages.values()), *facts]))

    @functools.cached_property
    def terms(self) -> frozenset[str]:
        return frozenset[str]().union(*(part.terms for _, part in self.parts))

    def mentions(self) -> Iterator[tuple[int | None, Part, Mention]]:
        return ((number, part, mention) for number, part in self.parts for mention in part.mentions)

    def stating(self, claimed: Mention) -> list[tuple[int | None, Part, Mention]]:
        """Where the value stands."""
        value = claimed.value
        if value.kind == "identifier":
            holders = ((number, part) for number, part in self.parts if names(value.text, normalise(part.text)))
            return [(number, part, claimed) for number, part in holders]
        found = [each for each in self.mentions() if claimed.is_stated_by(each[2])]
        return found or [each for each in self.mentions() if self._states_in_part(claimed, each[2])]

    def _states_in_part(self, claimed: Mention, stated: Mention) -> bool:
        value, other = claimed.value, stated.value
        if (value.text, value.unit, value.hedge) == (other.text, other.unit, other.hedge) and value.kind == "number":
            return True  # An English answer may keep a German source's "2.400".
        if value.kind == "date":  # The year often stands apart: in the title, or once for several dates.
            year, month, day = value.days[0]
            is_yearless = any(each[:2] == (None, month) and day in (None, each[2]) for each in other.days)
            return is_yearless and any(Amount(year or 0) in each.value.amounts for *_, each in self.mentions())
        if value.kind == "year" and value.text.endswith("0") and claimed.after[:1] == ("s",):
            return any(0 <= amount.size - value.amounts[0].size < 10 for amount in other.amounts)
        # The 19 of "COVID 19" stands in "COVID-19".
        is_in_name = other.kind == "identifier" and re.search(
            rf"(?<![\d.]){re.escape(value.text)}(?!\.?\d)", other.text
        )
        return bool(is_in_name) and (claimed.is_name or value.kind == "year" or not value.unit)


def _setting_of(passage: Passage, inputs: Sequence[Passage], seen: Collection[Passage]) -> Setting:
    """A filing says "(amounts in millions)" once, and then writes $8,958 on any page."""
    own, *inherited = (_own_setting(each, each.section, each.kind) for each in (passage, *inputs))
    urls = {each.url for each in (passage, *inputs) if each.kind == "text"}
    declared = {scale for each in seen if each.url in urls for scale in _declared_scales(each.section, each.text)}
    declared.update(*(each.scales for each in inherited))
    if own.is_output:  # The program may have changed the scale.
        declared = {scale * factor for scale in (1, *declared) for factor in (1, *_rescalings(passage.text))} - {1}
    return replace(own, declared=tuple(sorted(declared)), units=own.units.union(*(each.units for each in inherited)))


@functools.lru_cache(500)
def _own_setting(passage: Passage, section: str, kind: PassageKind) -> Setting:
    text = normalise(f"{section}\n{passage.stated}")
    return Setting(scales_in(text), is_output=kind == "calculation", units=units_named(text), sample=passage.text)


@functools.lru_cache(2000)
def _declared_scales(section: str, text: str) -> tuple[float, ...]:
    return scales_in(" ".join(_SCALE_NOTE.findall(f"{section}\n{text}")))


def _rescalings(code: str) -> list[float]:
    return [float(each) for each in re.findall(r"/ ?(1e\d|1(?:_?0){3,9})\b", code)]


def _facts_of(passage: Passage) -> tuple[str, ...]:
    name = unquote(passage.url.rpartition("/")[2]) if passage.url.startswith("file:") else ""
    name = re.sub(r"[_-]+|\.\w+$|(?<=\d)(?=Q\d)", " ", name)
    return tuple(filter(None, (passage.title, passage.section, passage.author, passage.published, name)))


@functools.lru_cache(500)
def _parts_of(passage: Passage, setting: Setting, facts: tuple[str, ...]) -> tuple[Part, ...]:
    # A tool's title is its call, which the model wrote. A year or a name there picks the record, but an amount is no
    # evidence, even if the tool says it back.
    called = mentions_in(passage.title) if passage.kind == "tool" else []
    excluded = tuple(each for each in called if each.value.kind in ("number", "percent"))
    found = segments(passage.text, len(passage.text) - len(passage.stated))
    return *(Part(each.text, each, setting, excluded) for each in found), *(
        Part(each, None, None, excluded) for each in facts
    )


_part_of = functools.lru_cache(500)(Part)
