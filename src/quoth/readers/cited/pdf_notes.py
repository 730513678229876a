"""A PDF's footnotes and endnotes. They are taken off each page first, or they would pass for prose and tables."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

from quoth.readers.cited.numbers import SUPERSCRIPT_DIGITS, value_of
from quoth.readers.pdf.layout import Box, Rules, Span
from quoth.readers.pdf.paragraphs import as_line, ends_early, ends_sentence, spans_by_line
from quoth.readers.pdf.superscripts import ROMAN_SUPERSCRIPTS

SYMBOLS = "*∗†‡"
_RAISED = f"[{SUPERSCRIPT_DIGITS}]+|[{ROMAN_SUPERSCRIPTS}]+"
_MARK = re.compile(rf"(?<=.)(?:{_RAISED})|(?<=\S)[{SYMBOLS}]+")
_LABEL = re.compile(rf"(?:({_RAISED})|(\d{{1,3}}|[ivxl]{{1,8}})(?: |$)|([{SYMBOLS}]+)) ?")
# In font sizes.
_WIDEST_LINE_GAP = 0.7
_WIDEST_NOTE_GAP = 2


@dataclass(frozen=True)
class Note:
    label: str
    """As in "7", "iv" or "†"."""
    is_raised: bool
    first: Span
    lines: list[tuple[int, str]] = field(default_factory=list)
    """Each with its page, as a long note goes on at the foot of the next."""


class NoteFinder:
    """Is shown the pages in order."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self._marks: set[str] = set()
        self._sizes: Counter[float] = Counter()
        self._ended_on = 0

    def without_notes(self, spans: list[Span], rules: Rules, page: int) -> list[Span]:
        groups = list(spans_by_line(spans))
        lines = list(map(as_line, groups))
        kept: list[Span] = []
        index = 0
        while index < len(lines):
            if count := self._take(lines, index, rules, page):
                index += count
                continue
            line = lines[index]
            self._marks.update(unicodedata.normalize("NFKC", mark) for mark in _MARK.findall(line.text))
            self._sizes[line.size] += len(line.text)
            kept += groups[index]
            index += 1
        return kept

    def _take(self, lines: list[Span], start: int, rules: Rules, page: int) -> int:
        """Keeps the notes that begin at this line, and gives the number of their lines."""
        first = lines[start]
        opened = _opened(first, page, self.notes)
        if opened and not self._is_expected(opened):
            opened = None
        if not opened and not self._may_go_on(lines, start, rules, page):
            return 0
        is_ruled_off = _has_separator(first, rules)
        carried: list[tuple[int, str]] = [] if opened else [(page, first.text)]
        notes, end = [opened] if opened else [], start + 1
        while end < len(lines) and _is_below(lines[end], lines[end - 1], _WIDEST_NOTE_GAP):
            line, note = lines[end], _opened(lines[end], page, notes or self.notes)
            if note and self._is_next(note, (notes or self.notes)[-1]):
                notes.append(note)
            elif _goes_on(lines[start:end], line, is_ruled_off):
                (notes[-1].lines if notes else carried).append((page, line.text))
            else:
                break
            end += 1
        if not self._are_notes(notes, lines, start, end, is_ruled_off):
            return 0
        if carried:
            self.notes[-1].lines.extend(carried)
        self.notes += notes
        self._ended_on = page if _is_at_foot(lines, end) else 0
        return end - start

    def _is_expected(self, note: Note) -> bool:
        """Two marks in a row may have run into one, as in ¹⁴¹⁵."""
        return any(note.label in mark for mark in self._marks)

    def _is_next(self, note: Note, last: Note) -> bool:
        """Whether a line among notes opens one, and does not merely begin with a number."""
        if note.is_raised or note.label[0] in SYMBOLS:
            return True
        follows = value_of(note.label) in (1, (value_of(last.label) or 0) + 1) and self._is_expected(note)
        return follows and not last.is_raised and note.first.left < last.first.left + note.first.size / 2

    def _may_go_on(self, lines: list[Span], start: int, rules: Rules, page: int) -> bool:
        """Whether a line stands where the last note would resume: under the next separator, or atop the next page."""
        line = lines[start]
        if not self._ended_on or page > self._ended_on + 1 or not _is_same_size(line, self.notes[-1].first):
            return False
        is_first = not start or not _is_below(line, lines[start - 1], _WIDEST_NOTE_GAP)
        return _has_separator(line, rules) or (is_first and self._is_small(line))

    def _are_notes(self, notes: list[Note], lines: list[Span], start: int, end: int, is_ruled_off: bool) -> bool:
        """A plain number may also open a heading, a list's item or a table's row, and a raised one an isotope."""
        first = lines[start]
        is_at_foot = _is_at_foot(lines, end)
        if not notes:
            return is_at_foot and is_ruled_off
        is_in_paragraph = start > 0 and _is_below(first, lines[start - 1], _WIDEST_LINE_GAP) and len(notes) == 1
        if notes[0].is_raised:
            return is_ruled_off or not is_in_paragraph
        return (is_at_foot and is_ruled_off) or (self._is_small(first) and (is_at_foot or len(notes) > 2))

    def _is_small(self, line: Span) -> bool:
        return any(line.size < 0.95 * size for size, _ in self._sizes.most_common(1))


def _opened(line: Span, page: int, earlier: list[Note]) -> Note | None:
    found = _LABEL.match(line.text)
    label = (earlier and _label_without_gap(line.text, earlier[-1])) or (found[0] if found else "")
    if line.bold or not label or not (text := line.text[len(label) :].lstrip()):
        return None
    return Note(unicodedata.normalize("NFKC", label.strip()), bool(found and found[1]), line, [(page, text)])


def _label_without_gap(text: str, last: Note) -> str:
    """A long label may fill the indent, and so touch the note's first word."""
    number = (value_of(last.label) or 0) + 1
    return next((text[:length] for length in range(3, 9) if value_of(text[:length]) == number), "")


def _is_same_size(one: Span, other: Span) -> bool:
    return abs(one.size - other.size) < 0.05 * other.size


def _is_below(line: Span, above: Span, widest_gap: float) -> bool:
    return _is_same_size(line, above) and -line.size / 2 < line.top - above.bottom < widest_gap * line.size


def _goes_on(above: list[Span], line: Span, is_ruled_off: bool) -> bool:
    """Only under a separator does a new paragraph belong to the note. Under a table, it may give the source."""
    last = above[-1]
    is_page_number = line.text.isdecimal() and line.left - above[0].left > 5 * line.size
    is_new = ends_sentence(last.text) and line.text[0].isupper() and ends_early(above, line)
    return _is_below(line, last, _WIDEST_LINE_GAP) and not is_page_number and (is_ruled_off or not is_new)


def _is_at_foot(lines: list[Span], end: int) -> bool:
    """Whether no more than a footer stands below, in the same column."""
    last = lines[end - 1]
    return sum(line.top > last.y and line.overlap(last) > 0 for line in lines) <= 2


def _has_separator(line: Span, rules: Rules) -> bool:
    """The short rule that programs draw above the notes of a page."""
    above = rules.horizontal_between(line.top - _WIDEST_NOTE_GAP * line.size, line.y, line.left + line.size)
    return len(above) == 1 and _is_separator(above[0], line, rules)


def _is_separator(rule: Box, line: Span, rules: Rules) -> bool:
    is_in_table = rules.vertical_between(rule.left - 1, rule.right + 1, rule.y - 2) or any(
        other is not rule and abs(other.left - rule.left) + abs(other.right - rule.right) < 1
        for other in rules.horizontal
    )
    return not is_in_table and rule.left > line.left - 3 * line.size
