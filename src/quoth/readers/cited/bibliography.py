"""Tell a report's bibliography and footnotes from its body, and look their entries up."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from quoth.evidence.urls import paper_urls, urls_in
from quoth.readers.cited.lines import Line
from quoth.readers.cited.numbers import NOTE_MARK, NUMBERS, SUPERSCRIPT_DIGITS, number_shown, numbers_in
from quoth.readers.cited.tokens import ADDRESS, ANY_TOKEN, LINK, Tokens, visible
from quoth.readers.typography import superscript

YEAR = r"\b(?:1[5-9]|20)\d\d[a-z]?\b"

_TITLE = re.compile(
    r"[\d.\s一二三四五六七八九十、]*(?:(?:key|selected|main|list of|notes and) )?"
    r"(?:references?|sources?|citations|bibliograph(?:y|ie)|works|literature?|(?:foot|end)notes|further reading"
    r"|quellen|literaturverzeichnis|références|referências|referencias|fuentes|fontes|bibliograf[ií]a|источники"
    r"|(?:список )?литератур[аы]|المراجع"
    r"|(?:参考|參考|引用)(?:文[献獻]|[资資]料|来源|链接)|(?:资料)?来源|出典|참고 ?문헌)"
    r"(?: (?:cited|consulted|used|list|(?:and|&) (?:notes|references|sources|citations|further reading)))? ?[:：]?",
    re.IGNORECASE,
)
_NOTE = re.compile(rf"(\d+\. )?{NOTE_MARK.pattern}: ?")
_NUMBER = re.compile(
    rf"(?:[\[【［](\d{{1,9}})[\]】］][:.]?|([{SUPERSCRIPT_DIGITS}]+)|(\d{{1,3}})(?:[.)、](?!\d)|(?= )))[ |]*"
)
_DATED = re.compile(rf"\D{{2,300}}?(?:[(.,] ?|\w\. ){YEAR}[).,;:]")
_ADDRESS_AT_EDGE = re.compile(rf"^(?:\ufdd0|http)|{ADDRESS}\W?$|(?:://|www\.|doi:|arxiv:) ?\S{{1,500}}$", re.IGNORECASE)
_CITED_SENTENCE = re.compile(r"(?:\[\d{1,9}\] ?[.。]|[.。] ?\[\d{1,9}\])$")
_NAME = re.compile(r"[^\W\d_][^\W\d_]+")


@dataclass(frozen=True)
class Reference:
    label: str
    url: str | None
    """None for an entry with no address, and for a mark with no entry."""
    number: int | None = None
    """What the report shows for the note or entry. Not unique: footnotes and a bibliography both count from 1."""


class Bibliography:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._entries: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def add(self, place: int, text: str) -> None:
        """`place` is the number of lines of the body that stand before it."""
        words = _without_key(text)
        names, year = _NAME.findall(words)[:2], re.search(YEAR, words)
        keys = [superscript(key) if text[0] in SUPERSCRIPT_DIGITS else key for key in _keys(text)]
        for key in (*keys, *(f"{name.casefold()} {year[0]}" for name in names if year and name[0].isupper())):
            self._entries[key].append((place, text))

    def entry(self, key: str, place: int) -> tuple[int, str] | None:
        """By number, `^note` or `name year`. Sections may count from 1 again, so the next such entry is meant."""
        # Where there are both, ⁷ is a footnote and [7] is in the bibliography.
        for form in (key, unicodedata.normalize("NFKC", key), superscript(key)):
            if entries := self._entries.get(form):
                return entries[min(bisect_left(entries, (place + 1, "")), len(entries) - 1)]
        return None

    def look_up(self, key: str, place: int) -> list[Reference]:
        if not (entry := self.entry(key, place)):
            return []
        text = entry[1]
        several = [reference for reference in map(self._reference, text.split("; ")) if reference.url]
        several = [reference for reference in several if not self._is_on_site(reference.url or "")]
        is_note = key[0] == "^" or text[0] in SUPERSCRIPT_DIGITS
        references = several if is_note and len(several) > 1 else [self._reference(text)]
        return [replace(reference, number=number_shown(key)) for reference in references]

    def _reference(self, text: str) -> Reference:
        linked = [self._tokens.addresses.get(token, "") for _, token in LINK.findall(text)]
        code = ANY_TOKEN.sub(lambda token: self._tokens.code.get(token[0], ""), text)
        found = [url for url in map(self._tokens.address, (*linked, *urls_in(code), *paper_urls(code))) if url]
        url = min(found, key=self._is_on_site, default=None)
        return Reference(NOTE_MARK.sub("", _without_key(code)) or url or "an empty entry", url)

    def _is_on_site(self, url: str) -> bool:
        """A link within the report's own site is more often about the author than to the work."""
        return url.split("/")[2:3] == self._tokens.url.split("/")[2:3]


def split_bibliography(lines: list[Line], tokens: Tokens) -> tuple[list[Line], Bibliography]:
    lines = [replace(line, text=text) for line in lines for text in _pieces(line)]
    titled = set(_under_titles(lines))
    supplied = {key for index in titled for key in _keys(lines[index].text)}
    listed = titled | {i for i, line in enumerate(lines) if _is_marked_entry(line) and not _is_wrapped(line, supplied)}
    listed |= set(_untitled(lines, listed))
    body: list[Line] = []
    bibliography = Bibliography(tokens)
    for is_listed, run in groupby(enumerate(lines), lambda pair: pair[0] in listed):
        section = [line for _, line in run]
        if not is_listed:
            body += section
            continue
        if body and not _TITLE.fullmatch(visible(section[0].text)) and _is_title(body[-1], section[0]):
            body.pop()
        for text in _entries(section):
            bibliography.add(len(body), text)
    return body, bibliography


def _pieces(line: Line) -> list[str]:
    """A list of sources may share one paragraph with its title, or with what came before."""
    pieces: list[list[str]] = []
    in_list = False
    for text in line.text.split("\n") if line.kind == "text" else [line.text]:
        is_title = bool(_TITLE.fullmatch(text))
        if not pieces or is_title or _NOTE.match(text) or (in_list and (_keys(text) or _DATED.match(text))):
            pieces.append([])
        pieces[-1].append(text)
        in_list = in_list or is_title or text.endswith(":") or _is_entry(pieces[-1][0])
    return ["\n".join(piece) for piece in pieces]


def _under_titles(lines: list[Line]) -> Iterator[int]:
    for start, title in enumerate(lines):
        if title.kind != "code" and len(title.text) < 60 and _TITLE.fullmatch(visible(title.text)):
            end = next((i for i in range(start + 1, len(lines)) if not _belongs(lines[i], title)), len(lines))
            section = range(start + 1, end)
            if 3 * sum(_is_entry(lines[index].text) for index in section) >= max(len(section), title.kind != "heading"):
                yield from (start, *(index for index in section if not _is_cited_prose(lines[index])))


def _is_cited_prose(line: Line) -> bool:
    """Such as a correction that was added below the sources."""
    is_paragraph = line.kind == "text" and not line.prefix and not _is_entry(line.text)
    return is_paragraph and bool(_CITED_SENTENCE.search(visible(line.text)))


def _belongs(line: Line, title: Line) -> bool:
    if title.kind == "heading":
        return line.kind != "heading" or line.prefix > title.prefix
    is_item = "-" in line.prefix and re.search(f"{ADDRESS}|://", line.text)
    runs_on = line.text[:1].islower() or line.text.startswith(",")
    return line.kind != "heading" and bool(is_item or _is_entry(line.text) or runs_on)


def _untitled(lines: list[Line], listed: set[int]) -> Iterator[int]:
    """A plainly numbered list, if marks cite its numbers and it reads like sources or stands at the foot of a page."""
    wanted: set[str] = set()
    supplied = {key for index in listed for key in _keys(lines[index].text)}
    prose = [(index, line) for index, line in enumerate(lines) if index not in listed and line.kind != "code"]
    for numbered, run in groupby(prose, lambda pair: pair[1].kind != "heading" and bool(_keys(pair[1].text))):
        section = list(run)
        alike = [line for _, line in section if _looks_like_reference(line.text) or _is_footnote(line)]
        if numbered and 2 * len(alike) >= len(section) and any(wanted.intersection(_keys(line.text)) for line in alike):
            yield from (index for index, _ in section)
        else:
            marks = (found for _, line in section for found in NUMBERS.finditer(LINK.sub("", line.text)))
            wanted |= {number for found in marks for number in numbers_in(found[0])} - supplied


def _entries(lines: list[Line]) -> Iterator[str]:
    """A numbered entry may go on in further lines, and the footnotes of a page may have run into one."""
    texts: list[str] = []
    for line in _without_quotations(lines):
        if line.kind == "note":
            yield line.text
        elif texts and _keys(texts[-1]) and not _keys(line.text) and line.kind == "text" and len(texts[-1]) < 3_000:
            texts[-1] += f" {line.text}"
        else:
            texts.append(line.text)
    for text in texts:
        while (number := _NUMBER.match(visible(text[:30]))) and (key := number[1] or number[3]):
            following = re.escape(number[0].strip().replace(key, str(int(key) + 1)))
            if not (cut := re.search(rf"(?<=[.。\ufdd2]) (?={following} ?[^\W\d]{{2}})", text)):
                break
            yield text[: cut.start()]
            text = text[cut.end() :]
        yield text


def _without_quotations(lines: list[Line]) -> list[Line]:
    """Words or a table's row quoted under [1] may open with a 2, which is not the entry if there is a [2]."""
    numbers = [_NUMBER.match(visible(line.text[:100])) for line in lines]
    bracketed = {number[1] for number in numbers if number and number[1]}
    placed = zip(lines, numbers, strict=True)
    return [line for line, number in placed if line.kind == "note" or not (number and number[3] in bracketed)]


def _keys(text: str) -> list[str]:
    text = visible(text[:100])
    note = _NOTE.match(text)
    number = _NUMBER.match((note[1] or text[note.end() :]) if note else text)
    return [*([note[2]] if note else []), *(numbers_in(number[0]) if number else [])]


def _without_key(text: str) -> str:
    text = visible(text)
    for key in (_NOTE, _NUMBER):
        text = text[found.end() :] if (found := key.match(text)) else text
    return text


def _is_entry(text: str) -> bool:
    return bool(_keys(text)) or _looks_like_reference(text)


def _looks_like_reference(text: str) -> bool:
    return bool(_DATED.match(_without_key(text)) or _ADDRESS_AT_EDGE.search(text))


def _is_footnote(line: Line) -> bool:
    """For notes that were typed as paragraphs, and are not set apart from the body."""
    return bool(line.page and re.match(rf"\d{{1,3}} [^a-z\d]|[{SUPERSCRIPT_DIGITS}]", line.text))


def _is_marked_entry(line: Line) -> bool:
    """Whether it opens as only an entry does, and not as "[3] shows that", "[2019] Talks began" or a row of marks."""
    text = visible(line.text)
    if line.kind in ("code", "note") or _NOTE.match(text):
        return line.kind != "code"
    if line.kind in ("columns", "row") and not _looks_like_reference(line.text):
        return False  # A first cell may open with a mark.
    if line.page and text[:1] in SUPERSCRIPT_DIGITS:
        return False  # A PDF's notes are known by their layout, so this may be ¹⁴C.
    number, first = _NUMBER.match(text), _without_key(text)[:1]
    if not number or number[3] or re.fullmatch(YEAR, number[1] or "") or first in "[【":
        return False
    return not first.islower() or _looks_like_reference(line.text)


def _is_wrapped(line: Line, supplied: set[str]) -> bool:
    """Whether a PDF's line opens with the mark of the sentence before, which did not fit on that one's line."""
    is_prose = line.page and line.kind == "text" and not _ADDRESS_AT_EDGE.search(line.text)
    return bool(is_prose and line.text[0] == "[" and supplied.intersection(_keys(line.text)))


def _is_title(line: Line, first_entry: Line) -> bool:
    if first_entry.kind == "note":  # Anything may stand above the notes of a page.
        return line.text.strip(":").casefold() == "notes"
    return line.kind in ("heading", "columns") or (len(line.text) < 40 and not re.search(r"[\d.!?。|]", line.text))
