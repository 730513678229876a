"""What a claim may draw on: its passages, cut into sentences and cells, and their titles, headings and dates."""

import functools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from quoth.claims.agreement import names
from quoth.claims.mentions import Mention, mentions_in, scales_in, telling_terms
from quoth.claims.values import Amount, normalise
from quoth.evidence.passage import Passage
from quoth.evidence.segments import Segment, is_row, segments

# Of a table that states no scale. Its title may be in another passage, so code cannot be sure of any.
ANY_SCALE = (1, 1e3, 1e6, 1e9)

_SCALE_NOTE = re.compile(r"\([^()]{0,40}\bin (?:thousands|[mb]illions)|单位[:：] ?\w+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Part:
    """A sentence or a cell of a passage; or with no `segment`, what is known of its document."""

    text: str
    segment: Segment | None = None
    scales: tuple[float, ...] = ()
    passage_text: str = ""
    excluded: tuple[Mention, ...] = ()
    money_scales: tuple[float, ...] = ()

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
        found = mentions_in(self.text, row=row, column=column, scales=self.scales, like=self.passage_text)
        found = [each.with_money_scales(self.money_scales) for each in found]
        return [each for each in found if not any(own.is_stated_by(each) for own in self.excluded)]


class Evidence:
    def __init__(self, passages: Mapping[int, Passage], *texts: str, seen: Collection[Passage] = ()) -> None:
        """`texts` are further words that count, such as the question. Others `seen` may give a document's scale."""
        self.passages = passages
        self.parts: list[tuple[int | None, Part]] = [(None, _part_of(text)) for text in texts]
        for number, passage in passages.items():
            declared = (scale for each in seen if each.url == passage.url for scale in _declared_scales(each))
            self.parts += ((number, part) for part in parts_of(passage, tuple(sorted(set(declared)))))

    @functools.cached_property
    def text(self) -> str:
        """Whole sentences and rows, for finding a quotation."""
        facts = (part.text for _, part in self.parts if not (part.segment or part.excluded))
        return normalise("\n".join([*(passage.stated for passage in self.passages.values()), *facts]))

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


@functools.lru_cache(2000)
def _declared_scales(passage: Passage) -> tuple[float, ...]:
    """A filing says "(amounts in millions)" once, and then writes $8,958 on any page."""
    notes = _SCALE_NOTE.findall(f"{passage.section}\n{passage.text}") if passage.kind == "text" else ()
    return scales_in(" ".join(notes))


def parts_of(passage: Passage, money_scales: tuple[float, ...]) -> tuple[Part, ...]:
    # Passages are equal by their words and place alone, so the rest of what counts is part of the key.
    return _parts_of(passage, money_scales, passage.title, passage.section, passage.author, passage.published)


@functools.lru_cache(500)
def _parts_of(passage: Passage, money_scales: tuple[float, ...], *key: object) -> tuple[Part, ...]:
    text, facts = passage.text, list(filter(None, (passage.title, passage.section, passage.author, passage.published)))
    excluded: tuple[Mention, ...] = ()
    if passage.kind == "tool":
        # Its title is the call, which the model wrote. A year or a name there picks the record, but an amount is no
        # evidence, even if the tool says it back.
        excluded = tuple(each for each in mentions_in(passage.title) if each.value.kind in ("number", "percent"))
    elif passage.url.startswith("file:"):
        facts.append(re.sub(r"[_-]+|\.\w+$|(?<=\d)(?=Q\d)", " ", unquote(passage.url.rpartition("/")[2])))
    scales = scales_in(normalise("\n".join([passage.section, passage.stated])))
    has_table = any(map(is_row, text.splitlines())) or passage.kind == "calculation"
    parts = [
        Part(
            each.text,
            each,
            scales or (ANY_SCALE if _is_figure(each, passage, has_table) else ()),
            text,
            excluded,
            money_scales,
        )
        for each in segments(text, len(text) - len(passage.stated))
    ]
    return (*parts, *(Part(fact, excluded=excluded) for fact in facts))


def _is_figure(segment: Segment, passage: Passage, has_table: bool) -> bool:
    """Whether its numbers are a table's or a program's, which are often written without their scale."""
    return segment.is_cell or (has_table and passage.kind == "calculation")


_part_of = functools.lru_cache(500)(Part)
