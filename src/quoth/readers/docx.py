"""Word documents, as they read with tracked changes accepted and struck-out text left out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from quoth.evidence.document import Block, Document, Link
from quoth.readers.archives import open_zip
from quoth.readers.charts import chart_blocks
from quoth.readers.cover import MAX_LINES, Line
from quoth.readers.docx_deletions import CHARACTERS, STRUCK, remove_deleted
from quoth.readers.docx_styles import Styles
from quoth.readers.grids import SPANNED, grid_blocks, is_caption, repeated
from quoth.readers.navigation import as_navigation, mark_navigation
from quoth.readers.numbering import Numbering
from quoth.readers.office import Part, attribute, office_document
from quoth.readers.strikethrough import require_remaining_text
from quoth.readers.typography import superscript

# A fallback repeats its sibling for old programs; `rt` is a reading aid above CJK text.
_SKIPPED = frozenset(("Fallback", "rt", "pPr", "rPr", "sdtPr"))
_NOTE_MARKS = {"footnote": "", "endnote": "e"}
_NOTE_MARK = re.compile(r"\[\^e?\d+\]")
_FORMULAS = {
    "f": "({num})/({den})",
    "sSup": "{e}^({sup})",
    "sSub": "{e}_({sub})",
    "sSubSup": "{e}_({sub})^({sup})",
    "rad": "{deg}√({e})",
}
_HYPERLINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')
_NAVIGATION_STYLE = re.compile(r"(?:toc|index|contents) ?(?:\d+|heading)|table of (?:figures|authorities)")
_MAX_COLUMNS = 63  # Word allows no more.


def read(data: bytes, url: str) -> Document:
    with open_zip(data) as archive:
        main = Part.main(archive)
        styles = Styles(main)
        had_deletions = remove_deleted(main.root, styles)
        reader = _Reader(main, styles)
        blocks = mark_navigation(list(reader.blocks(main.root, main)))
        if had_deletions:
            require_remaining_text(blocks)
        for kind in ("header", "footer", "comments"):
            margins = (block for part in related_parts(main, kind, styles) for block in reader.blocks(part.root, part))
            blocks += dict.fromkeys(replace(block, main=False) for block in margins if not block.text.isdecimal())
        return office_document(archive, url, blocks, reader.links, reader.opening)


def related_parts(main: Part, kind: str, styles: Styles) -> Iterator[Part]:
    """Notes, headers or the like, without their deleted text."""
    for part in main.related(kind):
        remove_deleted(part.root, styles)
        yield part


class _Reader:
    """Walks a document once, keeping count of its list items and notes."""

    def __init__(self, main: Part, styles: Styles) -> None:
        self.opening: list[Line] = []
        self.links: list[Link] = []
        self._styles = styles
        self._numbering = Numbering([part.root for part in main.related("numbering")])
        self._notes = {
            (kind, note.get("id")): (note, part)
            for kind in _NOTE_MARKS
            for part in related_parts(main, f"{kind}s", styles)
            for note in part.root
        }
        self._note_counts = dict.fromkeys(_NOTE_MARKS, 0)

    def blocks(self, container: Element, part: Part) -> Iterator[Block]:
        pending: list[Block] = []
        for element in _outermost(container, "p", "tbl"):
            if element.tag == "p":
                if found := self._paragraph(element, part):
                    yield from pending
                    pending = found
                continue
            caption = pending.pop().text if len(pending) == 1 and is_caption(pending[0].text) else ""
            yield from pending
            pending = self._table(element, part, caption)
        yield from pending

    def _paragraph(self, paragraph: Element, part: Part) -> list[Block]:
        """The paragraph, then the notes, text boxes and charts anchored in it."""
        attached: list[Block] = []
        text = " ".join(self._text(paragraph, part, attached).split())
        if not (text or paragraph.get(STRUCK)):
            return attached
        formats = [paragraph, *self._styles.chain(attribute(paragraph, "pPr/pStyle"))]
        style = _inherited(formats, "name").lower()
        label = self._numbering.label(_inherited(formats, "pPr/numPr/numId"), _inherited(formats, "pPr/numPr/ilvl"))
        if not text:  # A struck-out item still takes up its number.
            return attached
        text = f"{label} {text}".lstrip()
        if len(self.opening) < MAX_LINES and part.root.tag == "document":
            self.opening.append(
                Line(_NOTE_MARK.sub("", text) or text, *self._styles.font(paragraph), is_title=style == "title")
            )
        if _NAVIGATION_STYLE.fullmatch(style):
            return [as_navigation(Block(text)), *attached]
        if level := _heading_level(style, _inherited(formats, "pPr/outlineLvl")):
            return [Block(text, "heading", level), *attached]
        return [Block(text), *attached]

    def _text(self, element: Element, part: Part, attached: list[Block]) -> str:
        tag = element.tag
        if tag == "t":
            return element.text or ""
        if tag in _SKIPPED or (tag == "r" and self._styles.is_hidden(element)):
            return ""
        if tag in ("footnoteReference", "endnoteReference"):
            return self._note(tag.removesuffix("Reference"), element.get("id"), attached)
        if tag == "txbxContent":
            attached += self.blocks(element, part)
            return ""
        if tag == "chart":
            attached += chart_blocks(part.follow(element).root)
        pieces = [(child.tag, self._text(child, part, attached)) for child in element]
        text = "".join(piece for _, piece in pieces)
        if tag == "hyperlink":
            self.links.append(Link(text.strip(), part.target(element)))
        elif tag in ("instrText", "fldSimple"):
            field = element.get("instr") or element.text or ""
            self.links += (Link(text.strip(), target) for target in _HYPERLINK_FIELD.findall(field))
        elif tag == "r" and self._styles.is_raised(element):
            return superscript(text)
        elif tag in _FORMULAS:
            return _FORMULAS[tag].format_map(defaultdict(str, pieces))
        elif tag == "d":
            return f"({text})"
        elif tag == "nary":
            return (attribute(element, "naryPr/chr") or "∫") + " ".join(piece for _, piece in pieces)
        return CHARACTERS.get(tag, text)

    def _note(self, kind: str, note_id: str | None, attached: list[Block]) -> str:
        """The mark to leave in the text. It is unlike `[1]`, which would pass for a citation."""
        if (kind, note_id) not in self._notes:
            return ""
        self._note_counts[kind] += 1
        mark = f"[^{_NOTE_MARKS[kind]}{self._note_counts[kind]}]"
        text = " ".join(block.text for block in self.blocks(*self._notes.pop((kind, note_id))))
        attached.append(Block(f"{mark}: {text}"))
        return mark

    def _table(self, table: Element, part: Part, caption: str) -> list[Block]:
        rows = [row for row in _outermost(table, "tr") if row.find("trPr/del") is None]
        cells = [[(cell, list(self.blocks(cell, part))) for cell in _outermost(row, "tc")] for row in rows]
        contents = [block for row in cells for _, blocks in row for block in blocks]
        if all(len(row) == 1 for row in cells) or any(block.kind == "row" for block in contents):
            # Such a table only frames or lays out its content.
            return [Block(caption), *contents] if caption else contents
        grid: list[list[str]] = []
        for row, row_cells in zip(rows, cells, strict=True):
            above, texts = grid[-1] if grid else [], [""] * _columns(row, "trPr/gridBefore")
            for cell, blocks in row_cells:
                text = " ".join(block.text for block in blocks)
                if cell.find("tcPr/vMerge") is not None and attribute(cell, "tcPr/vMerge") != "restart":
                    text = repeated(above, len(texts))
                texts += [text] + [SPANNED] * (_columns(cell, "tcPr/gridSpan") - 1)
            grid.append(texts)
        return grid_blocks(grid, caption=caption)


def _outermost(container: Element, *tags: str) -> Iterator[Element]:
    """Elements with one of these tags, through any content controls and insertions around them."""
    for child in container:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _outermost(child, *tags)


def _inherited(formats: list[Element], path: str) -> str:
    return next(filter(None, (attribute(source, path) for source in formats)), "")


def _heading_level(style: str, outline_level: str) -> int:
    if named := re.fullmatch(r"heading ([1-9])", style):
        return int(named[1])
    if re.fullmatch(r"[0-8]", outline_level):
        return int(outline_level) + 1
    return int(style == "title")


def _columns(element: Element, path: str) -> int:
    return min(int(attribute(element, path) or 0), _MAX_COLUMNS)
