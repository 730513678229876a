"""Superscripts that only their order shows to be marks: one after a number or a unit, and two with no gap."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from quoth.readers.cited.bibliography import Bibliography
from quoth.readers.cited.lines import Line
from quoth.readers.cited.numbers import NUMBERS, SUPERSCRIPT_DIGITS, SURE_MARK, numbers_in
from quoth.readers.typography import superscript

_RUN = re.compile(rf"(?<![⁻⁺{SUPERSCRIPT_DIGITS}])[{SUPERSCRIPT_DIGITS}]++(?:[,⁻–-] ?[{SUPERSCRIPT_DIGITS}]++)*+(?!\w)")
_USUAL_POWER = re.compile(r"(?:\b(?:[kcm]?m|ft|mi|[A-Za-z])[²³]|\b10\D+)$")
_LONGEST_RUN = 30

_Entry = tuple[int, str]


@dataclass(frozen=True)
class _Run:
    place: int
    found: re.Match[str]
    is_plain: bool
    """Whether it reads as a mark wherever it stands."""

    @property
    def is_usual_power(self) -> bool:
        return bool(_USUAL_POWER.search(self.found.string, max(0, self.found.start() - 4), self.found.end()))


def with_sure_marks(body: list[Line], bibliography: Bibliography) -> list[Line]:
    """Notes are numbered as they are cited. So the next one, if nothing else cites it, is meant by such a run."""
    runs = list(_runs(body))

    def entries(run: _Run, numbers: list[str]) -> list[_Entry | None]:
        return [bibliography.entry(superscript(number), run.place) for number in numbers]

    def cited_by(some: Iterator[_Run]) -> Counter[_Entry | None]:
        return Counter(entry for run in some for entry in entries(run, numbers_in(run.found[0])))

    cited = cited_by(run for run in runs if run.is_plain)
    likely = cited_by(run for run in runs if not run.is_usual_power)
    changes: list[tuple[_Run, list[str]]] = []
    seen = {0}
    for run in runs:
        written = numbers_in(run.found[0])
        is_whole = all(entries(run, written))
        meant = written if run.is_plain else []
        for numbers in (*_consecutive(run.found[0]), written):
            found = entries(run, numbers)
            is_free = not any(map((likely if run.is_usual_power else cited).get, found))
            is_next = int(numbers[0]) - 1 in seen and is_free
            if all(found) and (is_next or (run.is_plain and not is_whole)):
                changes.append((run, meant := numbers))
                cited.subtract(entries(run, written) if run.is_plain else ())
                likely.subtract(() if run.is_usual_power else entries(run, written))
                cited.update(found)
                likely.update(found)
                break
        seen.update(map(int, meant))
    lines = list(body)
    for run, numbers in reversed(changes):
        text, (start, end) = lines[run.place].text, run.found.span()
        marks = SURE_MARK + superscript(",".join(numbers))
        lines[run.place] = replace(lines[run.place], text=text[:start] + marks + text[end:])
    return lines


def _runs(body: list[Line]) -> Iterator[_Run]:
    for place, line in enumerate(body):
        for found in _RUN.finditer(line.text) if line.kind != "code" else ():
            if len(found[0]) <= _LONGEST_RUN:
                plain = NUMBERS.match(line.text, found.start())
                yield _Run(place, found, plain is not None)


def _consecutive(run: str) -> Iterator[list[str]]:
    """The ways to read a run as several numbers that follow each other: ⁹¹⁰ as 9 and 10."""
    digits = unicodedata.normalize("NFKC", run)
    for length in range(1, len(digits) // 2 + 1) if digits.isdecimal() else ():
        numbers = [digits[:length]]
        while len("".join(numbers)) < len(digits):
            numbers.append(str(int(numbers[-1]) + 1))
        if "".join(numbers) == digits:
            yield numbers
