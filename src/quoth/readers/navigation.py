"""Tables of contents and indexes, in files that do not mark them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from quoth.evidence.document import Block
from quoth.readers.grids import is_figure

_CONTENTS = (
    r"(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|sommaire|[ií]ndice(?: general)?|contenidos?"
    r"|sum[aá]rio|sommario|inhoud(?:sopgave)?|содержание|оглавление|目\s*[录錄次]|목\s*차|list of (?:figures|tables)"
)
_INDEX = (
    r"(?:subject |author |general )?index|(?:sach)?register|stichwortverzeichnis|[ií]ndice (?:anal[ií]tico|alfabético)"
    r"|(?:предметный )?указатель|索\s*引"
)
_TITLE = re.compile(rf"(?:{_CONTENTS}|{_INDEX})(?: (?:to|of) .{{1,60}}| \(.{{1,20}}\))?:?", re.IGNORECASE)
_PAGE_COLUMN = re.compile(
    r"(?:\w+ )?(?:pages?|seite|p[aá]g(?:ina|\.)?|стр\.?|页码?)(?: no\.?| number| \d+)?", re.IGNORECASE
)
_LEADER = r"(?:[.·…] ?){3,}+"
# Up to 1899, as a year is no page.
_PAGE = r"(?:[A-Z]-)?(1[0-8]\d\d|\d{1,3})|[ivx]{1,5}"
_LED_ENTRY = re.compile(rf"(?<![.·…])(?<![.·…] ){_LEADER}[ |]*+(?:{_PAGE})(?= |$)")
_PAGE_CELL = re.compile(r"[. ]*\d+(?:[-– ]\d+)*")
_LAST_PAGE = re.compile(rf" (?:{_PAGE})$")
_INDEX_ENTRY = re.compile(rf"[^\W\d]\)?(?:, | ?{_LEADER}| (?=\d+[,–-] ?\d))\d{{1,4}}(?![\d.%])")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_MIN_ENTRIES = 3
_MIN_UNTITLED_ENTRIES = 5
_MIN_INDEX_ENTRIES = 10
_MAX_ENTRY = 250
_MAX_LABEL = 100
_MAX_LABELS_IN_A_ROW = 3


@dataclass(frozen=True, slots=True)
class _Entry:
    position: int
    """That of its block."""
    words: str
    page: int
    """0 for a Roman numeral."""
    has_leader: bool


class _Targets:
    """What an entry can point at: the headings, and short lines that may be headings too."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks

    @cached_property
    def _headings(self) -> str:
        return " ".join(_letters(b.text) for b in self._blocks if b.kind == "heading" and not _ends_in_page(b.text))

    @cached_property
    def _lines(self) -> set[str]:
        short = (b.text for b in self._blocks if b.kind == "text" and len(b.text) < _MAX_ENTRY)
        return {_letters(text) for text in short if not _ends_in_page(text)}

    def share_of(self, entries: list[_Entry]) -> float:
        keys = [_letters(entry.words) for entry in entries]
        return sum(len(key) > 1 and (key in self._lines or key in self._headings) for key in keys) / len(keys)


def is_navigation_title(text: str) -> bool:
    return bool(_TITLE.fullmatch(text))


def as_navigation(block: Block) -> Block:
    """It is no longer a heading, or the text after the list would stand under it."""
    return replace(block, kind="row" if block.kind == "row" else "text", level=0, main=False, is_navigation=True)


def mark_navigation(blocks: Sequence[Block]) -> list[Block]:
    places = [place for place, block in enumerate(blocks) if block.main]
    body = [blocks[place] for place in places]
    found = {places[position] for stretch in (*_contents(body), *_indexes(body)) for position in stretch}
    # In a margin, such a title is a link back to the list.
    found.update(place for place, block in enumerate(blocks) if not block.main and is_navigation_title(block.text))
    return [as_navigation(block) if place in found else block for place, block in enumerate(blocks)]


def _contents(blocks: list[Block]) -> Iterator[range]:
    targets = _Targets(blocks)
    for run in _runs(blocks):
        entries = _without_strays(run, blocks)
        first, last = entries[0].position, entries[-1].position
        start = _start_with_title(blocks, first)
        header = blocks[first].header
        # Over a column of figures, "Index" is no title.
        is_titled = start < first or any(
            map(is_navigation_title, re.split(r"\n| — ", header.partition("|")[0].strip()))
        )
        lines_above = [block.text for block in blocks[max(first - 2, 0) : first]]
        names_pages = any(map(_PAGE_COLUMN.fullmatch, (*re.split(r"\n| — | ?\| ", header), *lines_above)))
        names_data = "|" in header and not (is_titled or names_pages or entries[0].has_leader)
        if not names_data and _are_contents(entries, targets, signs=is_titled + names_pages):
            yield range(start, last + 1)


def _are_contents(entries: list[_Entry], targets: _Targets, signs: int) -> bool:
    """A parts list may be titled "Contents" and a price list have leaders, but neither names the headings."""
    rising = sum(before.page <= after.page for before, after in pairwise(entries))
    if len(entries) < _MIN_ENTRIES or rising < 0.8 * (len(entries) - 1):
        return False
    signs += sum(entry.has_leader for entry in entries) >= len(entries) / 3
    if signs:
        return signs > 1 or targets.share_of(entries) >= 0.25
    return len(entries) >= _MIN_UNTITLED_ENTRIES and targets.share_of(entries) >= 0.6


def _runs(blocks: list[Block]) -> Iterator[list[_Entry]]:
    """Entries with no more between them than a few labels, such as "Part II"."""
    run: list[_Entry] = []
    for position, block in enumerate(blocks):
        entries = _entries(block, position)
        if run and (is_navigation_title(block.text) or not (entries or _is_label(block, position - run[-1].position))):
            yield run
            run = []
        run += entries
    if run:
        yield run


def _without_strays(run: list[_Entry], blocks: list[Block]) -> list[_Entry]:
    """After a list, a footer or a heading such as "Chapter 1" also ends in a number."""
    sure = [index for index, entry in enumerate(run) if entry.has_leader or blocks[entry.position].kind == "row"]
    end = sure[-1] + 1 if sure else _MIN_ENTRIES
    while end < len(run) and run[end].page >= run[end - 1].page:
        end += 1
    return run[:end]


def _is_data(block: Block) -> bool:
    """Whether a row ends in an amount, or in more figures than one."""
    cells = [cell for cell in map(str.strip, block.text.split("|")) if cell] if block.kind == "row" else []
    if len(cells) < 2 or not is_figure(cells[-1]):
        return False
    return is_figure(cells[-2]) or not _PAGE_CELL.fullmatch(cells[-1])


def _is_label(block: Block, distance: int) -> bool:
    if block.kind == "row":
        return distance <= 2 * _MAX_LABELS_IN_A_ROW and not _is_data(block)
    return distance <= _MAX_LABELS_IN_A_ROW and len(block.text) <= _MAX_LABEL and not block.text.endswith(".")


def _entries(block: Block, position: int) -> list[_Entry]:
    """Lines with leaders often run together as one paragraph."""
    text = block.text.rstrip(" |")
    if not _ends_in_page(text) or _is_data(block):
        return []
    if led := list(_LED_ENTRY.finditer(text)):
        ends = zip((0, *(end.end() for end in led)), led, strict=False)
        return [_Entry(position, text[start : end.start()], int(end[1] or 0), True) for start, end in ends]
    end = _LAST_PAGE.search(text)
    if not end or len(text) > _MAX_ENTRY or not _letters(text[: end.start()]):
        return []
    return [_Entry(position, text[: end.start()], int(end[1] or 0), False)]


def _ends_in_page(text: str) -> bool:
    return bool(_LAST_PAGE.search(text[-8:].replace("..", ". ").replace("…", " ")))


def _start_with_title(blocks: list[Block], first: int) -> int:
    for position in range(first - 1, max(first - _MAX_LABELS_IN_A_ROW - 2, -1), -1):
        if is_navigation_title(blocks[position].text):
            return position
        if not _is_label(blocks[position], 1):
            break
    return first


def _indexes(blocks: list[Block]) -> Iterator[range]:
    """Under its title, an index goes on for as long as the text is thick with page numbers."""
    end = 0
    for start, title in enumerate(blocks):
        if start < end or not is_navigation_title(title.text):
            continue
        end, total = start + 1, 0
        for position in range(start + 1, len(blocks)):
            block = blocks[position]
            count = len(_INDEX_ENTRY.findall(block.text))
            if count and len(block.text) < _MAX_LABEL * count and not block.text.endswith("."):
                end, total = position + 1, total + count
            elif not _is_label(block, position - end):
                break
        if total >= _MIN_INDEX_ENTRIES and total >= (end - start) / 2:
            yield range(start, end)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()
