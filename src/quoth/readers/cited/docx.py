"""A Word document's links and notes, written into a copy of its text before it is read."""

import io
import re
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile

from quoth.evidence.document import Block
from quoth.readers import docx
from quoth.readers.archives import open_zip
from quoth.readers.cited.docx_notes import note_numbers
from quoth.readers.cited.docx_structure import append_text, has_text, with_code_blocks, write_structure
from quoth.readers.cited.lines import Line, lines_of
from quoth.readers.cited.numbers import note_mark
from quoth.readers.cited.tokens import Tokens
from quoth.readers.docx_deletions import remove_deleted
from quoth.readers.docx_styles import Styles
from quoth.readers.office import Part
from quoth.readers.strikethrough import require_remaining_text

_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?([^"\\\s][^"]*)')


def read(data: bytes, tokens: Tokens) -> tuple[str, list[Line]]:
    copy = io.BytesIO()
    with open_zip(data) as archive, ZipFile(copy, "w") as rewritten:
        main = Part.main(archive)
        styles = Styles(main)
        # Counted first, as a struck-out note still takes up its number.
        numbers = {kind: note_numbers(main, kind) for kind in ("footnote", "endnote")}
        if remove_deleted(main.root, styles):
            require_remaining_text(Block(piece.text or "") for piece in main.root.iter("t"))
        write_structure(main.root, styles, tokens)
        _write_links(main, tokens)
        for kind, shown in numbers.items():
            _write_notes(main, kind, shown, styles, tokens)
        main.root.set("xmlns:r", "relationships")
        for name in dict.fromkeys(archive.namelist()):
            if re.fullmatch(r"word/document\d*\.xml", name):
                rewritten.writestr(name, tostring(main.root))
            elif name.endswith((".xml", ".rels")):
                rewritten.writestr(name, archive.read(name))
    document = docx.read(copy.getvalue(), tokens.url)
    return document.title, list(lines_of(with_code_blocks(document.blocks, tokens)))


def _write_links(part: Part, tokens: Tokens) -> None:
    """A link with no words left, as when they were struck out, cites nothing."""
    fields: list[tuple[Element, list[str], int]] = []
    texts_seen = 0
    for element in list(part.root.iter()):
        if element.tag == "t":
            texts_seen += has_text(element)
        elif element.tag in ("hyperlink", "fldSimple") and has_text(element):
            _enclose(element, element, part.target(element) or _field_target(element.get("instr", "")), tokens)
        elif element.get("fldCharType") == "begin":
            fields.append((element, [], texts_seen))
        elif element.tag == "instrText" and fields:
            fields[-1][1].append(element.text or "")
        elif element.get("fldCharType") == "end" and fields:
            begin, instruction, texts_before = fields.pop()
            if texts_seen > texts_before:
                _enclose(begin, element, _field_target("".join(instruction)), tokens)


def _field_target(instruction: str) -> str:
    return link[1] if (link := _HYPERLINK.match(instruction)) else ""


def _enclose(first: Element, last: Element, href: str, tokens: Tokens) -> None:
    opening, closing = tokens.around_link(href)
    first.insert(0, Element("t"))
    first[0].text = opening
    append_text(last, closing)


def _write_notes(main: Part, kind: str, numbers: dict[str, int], styles: Styles, tokens: Tokens) -> None:
    """Each becomes a paragraph at the end. The reader would put it right after its mark, even within a table's cell."""

    def mark_of(element: Element) -> str:
        return note_mark(f"{kind}{element.get('id')}", numbers.get(element.get("id", "")))

    for mark in list(main.root.iter(f"{kind}Reference")):
        mark.tag, mark.text = "t", mark_of(mark)
    for part in docx.related_parts(main, f"{kind}s", styles):
        _write_links(part, tokens)
        for note in part.root:
            text = " ".join("".join(piece.text or "" for piece in line.iter("t")) for line in note.iter("p"))
            append_text(SubElement(main.root, "p"), f"{mark_of(note)}: {text}")
