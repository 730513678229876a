"""A document's title and date, from the lines with which it opens."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import NamedTuple

from quoth.evidence.periods import years_in
from quoth.readers.cover_phrases import ADDRESS, KIND, NO_TITLE, ORGANISATION, PERIOD_END, SUBJECT
from quoth.readers.dates import DATE, DATELINE, StatedDate, stated_date
from quoth.readers.grids import is_caption
from quoth.readers.metadata import is_borne_out
from quoth.readers.navigation import is_navigation_title

MAX_LINES = 120
_MAX_TITLE = 200
_MAX_BUILT_TITLE = 120
_MAX_KIND_WORDS = 5
_MAX_NAME = 70
_MAX_LINE = 800
_SHORTEST_PROSE = 75
_LARGE = 1.15
_PERIOD = re.compile(rf"\b(?:{PERIOD_END}):? {DATE}", re.IGNORECASE)
_DATE = re.compile(DATE, re.IGNORECASE)
# After a hyphen, between Chinese characters, and before a full stop that was set apart.
_NO_SPACE = re.compile(r"(?<=\w[-\xad]) (?!and |und |or )|(?<=[\u2e80-\u9fff]) (?=[\u2e80-\u9fff])| (?=\.$)")
_SENTENCE_END = re.compile(r"(?<=[a-z\d]{3})\. ")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    size: float
    bold: bool = False
    wraps: bool = False
    """It stands close under the line before, in the same font."""
    is_title: bool = False
    """The file says so, by a style or a placeholder."""


class Cover(NamedTuple):
    title: str
    date: str | None


def read_cover(lines: Sequence[Line], property_title: str | None) -> Cover:
    groups = list(_unwrapped([replace(line, text=line.text[:_MAX_LINE]) for line in lines[:MAX_LINES]]))
    paragraphs = list(map(_joined, groups))
    body_size = _body_size(paragraphs)
    end = next((index for index, group in enumerate(groups) if _begins_text(group[0], body_size)), len(groups))
    head = [line for group in groups[:end] for line in group]
    date = stated_date([line.text for line in head], (line.text for line in paragraphs[end:]))
    candidates = _candidates(paragraphs, end, body_size)
    title = (
        _owner_kind_and_period(candidates, head, paragraphs[end:], date)
        or _plain_title(candidates, _subject(head), _trusted(property_title, paragraphs))
        or _lead([line.text for line in paragraphs])
    )
    return Cover(title, date.iso if date else None)


def _unwrapped(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """A title that runs over several lines is one. An address, a date or a name is no part of it."""
    group: list[Line] = []
    for line in lines:
        if group and (not line.wraps or _stands_alone(line.text) or _stands_alone(group[-1].text)):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _stands_alone(text: str) -> bool:
    is_coded_kind = _is_kind(text) and any(map(str.isdecimal, text))
    return is_coded_kind or _is_name(text) or _is_address(text) or any(p.fullmatch(text) for p in (NO_TITLE, _DATE))


def _joined(group: list[Line]) -> Line:
    return replace(group[0], text=_run_together([line.text for line in group]))


def _run_together(texts: list[str]) -> str:
    return _NO_SPACE.sub("", " ".join(texts))


def _body_size(paragraphs: list[Line]) -> float:
    """That of the sentences or, on a page with none, the smallest."""
    characters: Counter[float] = Counter()
    for line in paragraphs:
        if _is_sentence(line.text) or (line.text.endswith(".") and not _is_name(line.text)):
            characters[line.size] += len(line.text)
    return max(characters, key=characters.__getitem__, default=min((line.size for line in paragraphs), default=0))


def _is_sentence(text: str) -> bool:
    words = text.split()
    return "。" in text or (len(text) > _SHORTEST_PROSE and sum(map(str.islower, words)) > len(words) / 2)


def _begins_text(line: Line, body_size: float) -> bool:
    is_plain = not (line.bold or line.is_title) and line.size <= _LARGE * body_size
    # In smaller type, "Contents" is a link at the top of the page.
    heads_contents = line.bold and line.size > 1.3 * body_size and is_navigation_title(line.text)
    return heads_contents or (is_plain and _is_sentence(line.text))


def _candidates(lines: list[Line], end: int, body_size: float) -> list[Line]:
    """The lines that may be the title, the most prominent first."""
    headings = {(line.size, line.bold) for line in lines[end:] if _stands_out(line, body_size)}
    found = [line for line in lines if line.is_title]
    for index, line in enumerate(lines[:end]):
        is_first_heading = (line.size, line.bold) in headings and not (_is_kind(line.text) or _is_name(line.text))
        if _stands_out(line, body_size) and not (line.is_title or is_first_heading or _is_letterhead(lines, index)):
            found.append(line)
    # Below a notice or beside a sidebar, it takes a size that nothing else has.
    sizes = sorted(line.size for line in lines)
    floor = max([1.5 * body_size, *sizes[-2:-1]])
    found += (line for line in lines[end:] if line.size > floor and _stands_out(line, body_size))
    return sorted(found, key=_prominence, reverse=True)


def _stands_out(line: Line, body_size: float) -> bool:
    is_emphasised = line.size >= body_size and (line.bold or line.text.isupper())
    return (is_emphasised or line.size > _LARGE * body_size) and _could_be_title(line.text)


def _is_letterhead(lines: list[Line], index: int) -> bool:
    """A line at the very top, above an address. It is the same on all that its owner sends or receives."""
    block = [line.text for line in lines[index : index + 3]]
    address = next((place for place, text in enumerate(block) if _is_address(text)), 0)
    is_one_name = all(line.size == lines[index].size for line in lines[index : index + address])
    return index < 4 and address > 0 and is_one_name and not any(map(_is_kind, block[:address]))


def _could_be_title(text: str) -> bool:
    is_worded = sum(map(str.isalpha, text)) >= max(2, len(text) / 3) and (text[0].isalnum() or text[0] in "\"“„«'‘¿《")
    is_other = NO_TITLE.fullmatch(text) or is_navigation_title(text) or _is_address(text) or _DATE.fullmatch(text)
    is_closed = text.endswith((".", ":", ",", "。")) and not _is_name(text)
    return (
        is_worded and len(text) <= _MAX_TITLE and not (is_other or is_closed or is_caption(text) or SUBJECT.match(text))
    )


def _prominence(line: Line) -> tuple[bool, float, bool]:
    return line.is_title, line.size, line.bold


def _is_kind(text: str) -> bool:
    """Such as "Annual Report" or "Form 27-B"."""
    return len(text.split()) <= _MAX_KIND_WORDS and bool(KIND.search(text))


def _is_name(text: str) -> bool:
    is_capitalised = sum(word.islower() for word in text.split()) <= 1
    return len(text) <= _MAX_NAME and is_capitalised and bool(ORGANISATION.search(text))


def _is_address(text: str) -> bool:
    return len(text) <= _MAX_NAME and bool(ADDRESS.fullmatch(text))


def _owner_kind_and_period(candidates: list[Line], head: list[Line], rest: list[Line], date: StatedDate | None) -> str:
    """Who, what and when, if the most prominent line gives only the first or the second. Otherwise empty."""
    if not candidates:
        return ""
    top = candidates[0]
    periods = _PERIOD.findall(" ".join(line.text for line in head))
    if not (_is_name(top.text) or _is_kind(top.text) or (periods and len(top.text.split()) <= 3)):
        return ""
    kinds = (line for line in candidates if _is_kind(line.text))
    what = next(kinds, None) or next((line for line in candidates[1:] if not _is_name(line.text)), None)
    names = (line for line in (*head, *(line for line in rest if line.bold)) if _is_name(line.text))
    who = max(names, key=_prominence, default=None) if top is what else top
    parts = [*(_joined([line]).text for line in (who, what) if line), _subject(head)]
    if not years_in(" ".join(parts)):
        parts.append(periods[0] if periods else date.words if date else "")
    parts = list(dict.fromkeys(filter(None, parts)))
    return ", ".join(parts) if len(parts) > 1 else ""


def _plain_title(candidates: list[Line], subject: str, property_title: str) -> str:
    """The properties win only by saying more, as over a journal's name or the first half of a title."""
    if candidates and candidates[0].is_title:
        return candidates[0].text
    return subject or max(candidates[0].text if candidates else "", property_title, key=len)


def _trusted(title: str | None, lines: list[Line]) -> str:
    """A title in the properties is often a code, or left over from a template: it counts only if the text agrees."""
    text = " ".join(line.text for index, line in enumerate(lines) if not _is_letterhead(lines, index))
    return title if title and not NO_TITLE.fullmatch(title) and is_borne_out(title, text) else ""


def _subject(head: list[Line]) -> str:
    return next((found[1][:_MAX_TITLE] for line in head if (found := SUBJECT.match(line.text))), "")


def _lead(paragraphs: list[str]) -> str:
    """A news item whose headline is a picture says the same in its first sentence."""
    starts = ((index, found.end()) for index, text in enumerate(paragraphs) if (found := DATELINE.match(text)))
    leads = (_run_together(paragraphs[index : index + 3])[start:] for index, start in starts)
    return shorten(_SENTENCE_END.split(next(leads, ""))[0].rstrip("."), _MAX_BUILT_TITLE, placeholder="…")
