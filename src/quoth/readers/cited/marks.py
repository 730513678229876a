"""Convert every citation style to one kind of mark, placed in the sentence that it belongs to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from quoth.evidence.urls import URL, paper_urls
from quoth.readers.cited.bibliography import YEAR, Bibliography, Reference
from quoth.readers.cited.lines import Line, cells_of, mark
from quoth.readers.cited.numbers import (
    NOTE_MARK,
    NUMBERS,
    SUPERSCRIPT_DIGITS,
    SURE_MARK,
    USUAL_DIGITS,
    number_shown,
    numbers_in,
)
from quoth.readers.cited.superscripts import with_sure_marks
from quoth.readers.cited.tokens import ADDRESS, ANY_TOKEN, LINK, OPEN, Tokens, visible
from quoth.readers.typography import superscript

_MARK = r" \ufdd9\d++\ufdda"
_MARKS = rf"{_MARK}(?:[ ,;、]*?{_MARK})*+"
_OPENING_MARKS = re.compile(rf"({_MARKS}) (?=[A-Z])")
_LEAD_IN = r"(?i:(?:sources?|来源) ?[:：]|see(?: also)?\b|via\b|cf\.)"
_STOP = r"[.!?。！？”\"]"
_LINKS = rf"(?:[ ,;]*+(?:and )?{OPEN}[^{OPEN}\ufdd1]{{0,150}}+{ADDRESS}){{1,20}}+"
_STANDALONE_LINKS = re.compile(
    rf"(?:(?<={_STOP})|^) ?[(（]{_LINKS}[)）]|[(（](?:{_LEAD_IN}{_LINKS}|{_LINKS}(?=[)）]\s?(?:[.,;。，|]|$)))[)）]"
    rf"|(?i:\bsources?|来源)[:：]{_LINKS}(?=\.?$)"
    rf"|(?<={_STOP})(?: {OPEN}[^{OPEN}\ufdd1]{{0,40}}+(?<![.!?]){ADDRESS},?){{1,20}}+$"
)
"""Links that are not part of a sentence, so their text only names the source."""
_BARE_REFERENCE = re.compile(
    rf"[\[(【^]\^?\d{{1,3}}[\])】]?|[{SUPERSCRIPT_DIGITS}]+|\W*|(?i:https?://|www\.|doi:|arxiv:|10\.\d{{4}}).*"
)
_GENERIC_LINK_TEXT = re.compile(r"(?i:\[?(?:source|link|ref|reference|citation|来源|链接) ?\d{0,3}\]?)")
_PAPER = re.compile(r"(?i:doi:? ?)?\b10\.\d{4,9}/[^\s\ufdd0-\ufdef]+|(?i:arxiv)[: ]+\d{4}\.\d{4,5}(?:v\d+)?")
_AUTHOR_YEAR = re.compile(rf"((?:[^\s()]{{1,30}} ){{0,4}}?)\((?=[^()]{{0,300}}?{YEAR})([^()\ufdd9]{{4,300}})\)")
_WRAPPED = re.compile(rf"[(（\[<] ?{_LEAD_IN}? ?({_MARKS}) ?[)）\]>]|(?i:\bsources?|来源)[:：] ?({_MARKS})(?:\.?$)?")


class CitationMarker:
    """Numbers the sources of one report in order of first citation."""

    def __init__(self, tokens: Tokens, bibliography: Bibliography) -> None:
        self.sources: dict[int, Reference] = {}
        self._numbers: dict[tuple[str, int | None], int] = {}
        self._tokens, self._bibliography = tokens, bibliography
        self._place, self._counts_links = 0, False

    def marked(self, body: list[Line]) -> list[Line]:
        self._counts_links = any(f"{OPEN}1\ufdd1" in line.text for line in body)
        lines: list[Line] = []
        body = with_sure_marks(body, self._bibliography)
        for self._place, line in enumerate(body):
            if not (line.main or self._is_cited_prose(line)):
                continue
            text = self._marked_text(line)
            if line.page and line.kind == "text" and lines and (wrapped := _OPENING_MARKS.match(text)):
                _cite_last(lines, wrapped[1])
                text = text[wrapped.end() :]
            last = lines[-1] if lines else Line("", "code")
            if line.kind not in ("code", "columns", "row") and not re.search(r"[^\W_]", re.sub(_MARK, "", text)):
                _cite_last(lines, "".join(re.findall(_MARK, text)))
            elif (last.kind, line.kind, line.prefix) == ("text", "text", "") and _continues_sentence(last, line):
                lines[-1] = replace(line, text=f"{last.text} {text}", prefix=last.prefix)
            else:
                lines.append(replace(line, text=text))
        return lines

    def _marked_text(self, line: Line) -> str:
        if line.kind in ("columns", "row"):
            return " | ".join(map(self._marked_cell, cells_of(line.text)))
        return line.text if line.kind == "code" else self._with_marks(line.text)

    def _marked_cell(self, cell: str) -> str:
        """A linked number that fills a cell is its value, unless the report numbers its links."""
        link = LINK.fullmatch(cell.strip())
        if link and (link[1] or "").isdecimal() and not self._counts_links:
            return link[1] + self._linked("", link[2])
        return self._with_marks(cell)

    def _with_marks(self, text: str) -> str:
        text = re.sub(r"(?<=[⺀-鿿，。])\n(?=[⺀-鿿])", "", text)
        text = _STANDALONE_LINKS.sub(self._standalone_links, " ".join(text.split()))
        text = LINK.sub(self._link, text).replace(OPEN, "")
        text = NOTE_MARK.sub(lambda note: self._entry(note[1], note[0]), text)
        text = NUMBERS.sub(self._numbered, text).replace(SURE_MARK, "")
        text = URL.sub(self._url, text)
        text = _PAPER.sub(self._paper, text)
        text = _AUTHOR_YEAR.sub(self._author_year, text) if "(" in text else text
        text = _WRAPPED.sub(lambda marks: marks[1] or marks[2], text)
        text = re.sub(_MARKS, lambda marks: "".join(dict.fromkeys(re.findall(_MARK, marks[0]))), text)
        # A mark after a full stop ends the sentence, which "et al." must not.
        return re.sub(rf"(?<=\.) *({_MARKS})(,? [a-z]\w*)", r"\2\1", text)

    def _cite(self, references: Iterable[Reference]) -> str:
        marks = ""
        for reference in references:
            key = (reference.url or reference.label, reference.number)
            number = self._numbers.setdefault(key, len(self._numbers) + 1)
            self.sources.setdefault(number, reference)
            marks += mark(number)
        return marks

    def _linked(self, anchor: str, token: str) -> str:
        url, label = self._tokens.addresses.get(token), visible(anchor)
        is_name = not (label.isdecimal() or _BARE_REFERENCE.fullmatch(label) or _GENERIC_LINK_TEXT.fullmatch(label))
        return self._cite([Reference(label if is_name else url, url)]) if url else ""

    def _standalone_links(self, links: re.Match[str]) -> str:
        found = LINK.findall(links[0])
        if any(re.search(r"[$€£]\d|\d ?%", anchor) and "/" not in anchor for anchor, _ in found):
            return links[0]  # A figure is part of the claim.
        return "".join(self._linked(anchor, token) for anchor, token in found)

    def _link(self, link: re.Match[str]) -> str:
        anchor, text = link[1] or "", link.string
        words = ANY_TOKEN.sub(lambda token: self._tokens.code.get(token[0], ""), anchor).strip()
        after_word = re.search(r"\w $", text[max(0, link.start() - 2) : link.start()])
        before_word = re.match(r" [a-z]", text[link.end() : link.end() + 2])
        is_bare_reference = (
            _BARE_REFERENCE.fullmatch(words)
            or (_GENERIC_LINK_TEXT.fullmatch(words) and not before_word)
            or (re.fullmatch(r"\d{1,3}", words) and (self._counts_links or not (after_word or before_word)))
        )
        return ("" if is_bare_reference else anchor) + self._linked(words, link[2])

    def _entry(self, key: str, as_written: str) -> str:
        missing = Reference(f"{as_written} has no entry in the report's bibliography or notes", None, number_shown(key))
        return self._cite(self._bibliography.look_up(key, self._place) or [missing])

    def _numbered(self, found: re.Match[str]) -> str:
        if not self._may_cite(found):
            return found[0]
        numbers = numbers_in(found[0])
        is_raised = found[0][0] in SUPERSCRIPT_DIGITS
        is_power = is_raised and found.string[found.start() - 1] not in ".,;:!?”。，"
        if (is_power or found[0][0].isdecimal()) and not any(
            self._bibliography.look_up(number, self._place) for number in numbers
        ):
            return found[0]
        return "".join(self._entry(superscript(number) if is_raised else number, f"[{number}]") for number in numbers)

    def _may_cite(self, found: re.Match[str]) -> bool:
        long = (number for number in numbers_in(found[0]) if len(number) > USUAL_DIGITS)
        return all(self._bibliography.look_up(number, self._place) for number in long)

    def _is_cited_prose(self, line: Line) -> bool:
        """What looks like boilerplate is kept if it may be a claim."""
        text = line.text
        cites = LINK.search(text) or NOTE_MARK.search(text) or any(map(self._may_cite, NUMBERS.finditer(text)))
        return bool(
            cites
            and not (line.page or line.prefix)
            and len(words := visible(text)) > 60
            and re.search(r"\w[.。](?!\w)", words)
        )

    def _url(self, found: re.Match[str]) -> str:
        written = found[0].partition("\ufdd7")[0].rstrip(SUPERSCRIPT_DIGITS)
        url = self._tokens.address(written)
        return self._cite([Reference(url, url)]) + found[0][len(written) :] if url else found[0]

    def _paper(self, found: re.Match[str]) -> str:
        if not (urls := paper_urls(found[0])):
            return found[0]
        head, name, rest = found[0].partition(re.sub(r"https://[^/]+/(?:abs/)?", "", urls[0], count=1))
        return self._cite([Reference(head + name, urls[0])]) + rest

    def _author_year(self, found: re.Match[str]) -> str:
        """(Smith 2020; Lee & Wu, 2019, p. 4), or Smith et al. (2020)."""
        parts = (found[1] + found[2] if found[2][0].isdecimal() else found[2]).split(";")
        works = [(part.strip(), list(self._works(part))) for part in parts]
        if not any(keys for _, keys in works):
            return found[0]
        return found[1] + "".join(self._entry(key, f"({part})") for part, keys in works for key in keys or [""])

    def _works(self, citation: str) -> Iterator[str]:
        for year in re.findall(YEAR, citation):
            keys = (f"{name.casefold()} {year}" for name in re.findall(r"[^\W\d_]{2,}", citation) if name[0].isupper())
            yield from [key for key in keys if self._bibliography.look_up(key, self._place)][:1]


def _continues_sentence(last: Line, line: Line) -> bool:
    """Whether a sentence of a PDF goes on from the page or the piece before."""
    may_go_on = last.page < line.page or (line.page and line.text.lstrip(f"({OPEN}")[:1].islower())
    return bool(may_go_on) and not re.search(rf"[.!?:。！？][”\")]?(?: ?{_MARK})*\s*$", last.text[-200:])


def _cite_last(lines: list[Line], marks: str) -> None:
    """Marks on a line of their own belong to the paragraph above, or to each row of the table."""
    for index in reversed(range(len(lines))):
        line = lines[index]
        if line.kind == "columns" or not marks:
            return
        if line.kind != "code":
            lines[index] = replace(line, text=line.text + marks)
        if line.kind not in ("code", "row"):
            return
