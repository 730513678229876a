"""Finding a claim's support again in a later state of its source."""

import functools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from quoth.claims.evidence import Evidence, Part
from quoth.claims.mentions import scales_in
from quoth.claims.normalising import normalise
from quoth.claims.provenance import ORDINARY
from quoth.evidence.passage import PASSAGE_CALL, Passage
from quoth.evidence.segments import Segment, cells, is_row, segments
from quoth.evidence.terms import key_terms, share_held, terms
from quoth.runs.result import CitedPassage, Support

# A sentence is an edit of another if it keeps this share of its terms.
SAME_SENTENCE_SHARE = 0.5

_LITERAL = re.compile(r"(?<![\w.])\d+(?:_\d+)*(?:\.\d+)?(?:e[-+]?\d+)?")


@dataclass(frozen=True)
class Place:
    """A sentence or a cell, and where it stands."""

    passage: Passage
    segment: Segment

    @functools.cached_property
    def words(self) -> str:
        return " ".join(self.segment.text.split())

    @property
    def scale(self) -> str:
        """The line above a cell's table that says "in thousands", or the like."""
        above = self.passage.text[: self.segment.start].split("\n")[:-1] if self.segment.is_cell else []
        return next((line for line in reversed(above) if not is_row(line) and scales_in(normalise(line))), "")

    @functools.cached_property
    def other_cells(self) -> list[str]:
        """Those of its row, with its own left blank."""
        row = cells(self.passage.text[self.segment.line :].partition("\n")[0], self.segment.line)
        return ["" if each.start == self.segment.start else each.text for each in row]

    def __str__(self) -> str:
        labels = " › ".join(filter(None, (self.segment.row, self.segment.column)))
        return f"{labels}: {self.words}" if labels else self.words


def places_of(support: Support, passage: Passage) -> list[Place]:
    start, end = support.start, support.start + len(support.quote)
    return [Place(passage, each) for each in segments(passage.text) if each.start < end and start < each.end]


class SourceNow:
    """Made ready once for all the claims that rest on it."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._sections: defaultdict[str, list[Place]] = defaultdict(list)
        for passage in passages:
            for place in (Place(passage, each) for each in segments(passage.text)):
                self._sections[passage.section].append(place)

    def counterpart(self, old: Place) -> Place | None:
        """The same words under another heading are about something else, unless the old heading was renamed."""
        places = self._sections.get(old.passage.section) if old.passage.section else None
        places = places or [each for section in self._sections.values() for each in section]
        alike = [each for each in places if each.segment.is_cell == old.segment.is_cell]
        return _cell(old, alike) if old.segment.is_cell else _sentence(old, alike)

    def passage_like(self, old: Passage) -> Passage:
        """The one that has most of its lines, such as the same table with a new header."""
        lines = set(old.text.splitlines())

        def likeness(new: Passage) -> tuple[bool, int]:
            shared = len(lines.intersection(new.text.splitlines()))
            return bool(shared) and new.section == old.section, shared

        best = max(self._passages, key=likeness, default=old)
        return best if any(likeness(best)) else old


def difference(old: Place, new: Place) -> tuple[str, str] | None:
    """Both as text, with their headings and scales if those differ. None if they say the same."""
    settings = [(old.passage.section, new.passage.section), (old.scale, new.scale)]
    # Release 0.1.0 stored no headings, and a caption may now fall into the passage before.
    changed = [(then, now) for then, now in settings if then and now and then != now]
    if not changed and (old.words, old.segment.column) == (new.words, new.segment.column):
        return None
    then, now = (" › ".join(side) for side in zip(*changed, (str(old), str(new)), strict=True))
    return then, now


def typed_inputs(calculation: CitedPassage) -> list[int]:
    """Those whose figures were copied into the code. The program reads the others itself."""
    read = {int(number) for _, number in PASSAGE_CALL.findall(calculation.code)}
    return [each for each in calculation.inputs if each not in read]


def support_of_figures(calculation: CitedPassage, source: CitedPassage) -> tuple[Support, ...]:
    """The sentences and cells that state the figures in its code. If none is found, the whole passage."""
    typed = set(map(float, _LITERAL.findall(calculation.code)))
    # The 2 of `round(x, 2)` is in many a sentence, so such numbers count only where there are no others.
    for figures in (typed - ORDINARY, typed):
        found = tuple(
            Support(passage=source.id, quote=part.text, start=part.segment.start)
            for _, part in Evidence({source.id: source.as_passage()}).parts
            if part.segment and any(math.isclose(size, figure) for size in _sizes(part) for figure in figures)
        )
        if found:
            return found
    return (Support(passage=source.id, quote=source.stated, start=len(source.text) - len(source.stated)),)


def _sizes(part: Part) -> Iterator[float]:
    """As code may write them: 1.2 million also as 1.2, and 3.1 % also as 0.031 or 1.031."""
    for value in (each.value for each in part.mentions):
        yield from (float(digits.replace(",", "")) for digits in re.findall(r"\d[\d,]*(?:\.\d+)?", value.text))
        for size in (amount.size for amount in value.amounts):
            yield from (size * scale for scale in (1, *value.scales, *value.unstated_scales))
            yield from (size / 100, 1 + size / 100) if value.kind == "percent" else ()


def _cell(old: Place, places: Sequence[Place]) -> Place | None:
    """In the row that is most like its own. Labels such as "West" and "Q2" count before figures, which may change."""

    def likeness(new: Place) -> tuple[int, int]:
        shared = set(old.other_cells) & set(new.other_cells) - {""}
        shared |= {old.words} & {new.words}
        return sum(not Segment(each, 0).is_figure for each in shared), len(shared)

    # A first cell has no label but itself, so no other can be taken for an edit of it.
    rows = [each for each in places if each.other_cells[0] == old.other_cells[0]]
    rows = rows if old.segment.row else [each for each in rows if each.words == old.words]
    column = [each for each in rows if each.segment.column == old.segment.column]
    same = [each for each in rows if each.words == old.words]  # If the column was renamed.
    return max(column or same, key=likeness, default=None)


def _sentence(old: Place, places: Sequence[Place]) -> Place | None:
    if same := _same(old, places):
        return same
    language = old.passage.language
    wanted = key_terms(old.words, language)
    # A sentence that stood beside it then is not what it became.
    neighbours = {Place(old.passage, each).words for each in segments(old.passage.text)}
    candidates = (each for each in places if each.words not in neighbours)
    shares = ((share_held(wanted, terms(each.words, language)), each) for each in candidates)
    share, best = max(shares, key=lambda each: each[0], default=(0, None))
    return best if share >= SAME_SENTENCE_SHARE else None


def _same(old: Place, places: Iterable[Place]) -> Place | None:
    return next((each for each in places if each.words == old.words), None)
