"""A PDF's body and its notes, each with its links."""

import re
import unicodedata
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

import pypdfium2

from quoth.readers import pdf
from quoth.readers.cited.lines import Line, lines_of
from quoth.readers.cited.numbers import note_mark, value_of
from quoth.readers.cited.pdf_breaks import mended_across_pages, with_whole_urls
from quoth.readers.cited.pdf_links import LinkWriter
from quoth.readers.cited.pdf_notes import SYMBOLS, Note, NoteFinder
from quoth.readers.cited.tokens import ADDRESS, OPEN, Tokens
from quoth.readers.pdf.superscripts import ROMAN_SUPERSCRIPTS
from quoth.readers.pdf.words import STRUCK, Vocabulary, join_lines
from quoth.readers.typography import superscript

_ENTRY = re.compile(r"(?:\[\d+\]|\d+\.) .*://")
_END_OF_LINK = re.compile(f"[^{OPEN}]*{ADDRESS}")
_OTHER_MARK = re.compile(rf"[{ROMAN_SUPERSCRIPTS}]+|(?<=\S)[{SYMBOLS}]+")


def read(data: bytes, tokens: Tokens) -> tuple[str, list[Line]]:
    finder = NoteFinder()
    document = pdf.read(data, tokens.url, finder.without_notes)
    pages: dict[int, list[Line]] = defaultdict(list)
    # A table goes on past a page's footer.
    for line in lines_of(sorted(document.blocks, key=lambda block: not block.main)):
        pages[line.page].append(line)
    for note in finder.notes:
        for number, text in note.lines:
            pages[number].append(Line(text.replace(STRUCK, ""), "note", page=number))
    linked: list[Line] = []
    links = LinkWriter(tokens)
    with pypdfium2.PdfDocument(data) as file:
        for number in sorted(pages):
            with closing(file[number - 1]) as page:
                linked += links.written_into(pages[number], page)
    words = Vocabulary(line.text for line in linked)
    texts = (line.text for line in linked if line.kind == "note")
    notes = [_whole(note, [next(texts) for _ in note.lines], words) for note in finder.notes]
    body = mended_across_pages(list(filter(_is_body, linked)), tokens, words)
    body = _with_note_marks(body, [note.label for note in finder.notes])
    return document.title, sorted(body + notes, key=lambda line: line.page)


def _is_body(line: Line) -> bool:
    """The last lines of a bibliography's pages may differ only in their digits, and so pass for a footer."""
    return line.kind != "note" and (line.main or bool(_ENTRY.match(line.text) or _END_OF_LINK.match(line.text)))


def _whole(note: Note, lines: list[str], words: Vocabulary) -> Line:
    key = superscript(note.label) if note.label.isdecimal() else f"{_mark(note.label)}:"
    return Line(f"{key} {words.dehyphenate(join_lines(with_whole_urls(lines)))}", "note", page=note.lines[0][0])


def _with_note_marks(lines: list[Line], labels: list[str]) -> list[Line]:
    """Roman numerals and symbols are marks only if a note has them."""
    uncited = [label for label in labels if label.isalpha()]

    def marked(found: re.Match[str]) -> str:
        run = unicodedata.normalize("NFKC", found[0])
        # Marks in a row have no gap: "iiiii" is ii and iii.
        in_row = next((uncited[:count] for count in range(1, len(run) + 1) if "".join(uncited[:count]) == run), [])
        meant = in_row or [run] * (run in labels)
        uncited[:] = (label for label in uncited if label not in meant)
        return "".join(map(_mark, meant)) or found[0]

    return [replace(line, text=_OTHER_MARK.sub(marked, line.text)) for line in lines]


def _mark(label: str) -> str:
    return note_mark(label, value_of(label))
