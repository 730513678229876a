"""PowerPoint decks. A slide is a page."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from quoth.evidence.document import Block, Document, Link
from quoth.readers.archives import open_zip
from quoth.readers.charts import chart_blocks
from quoth.readers.cover import Line
from quoth.readers.grids import SPANNED, grid_blocks, repeated
from quoth.readers.office import Part, attribute, office_document
from quoth.readers.strikethrough import require_remaining_text, without_struck
from quoth.readers.typography import superscript

_TITLES = ("title", "ctrTitle")
_BOILERPLATE = ("ftr", "hdr", "dt")


def read(data: bytes, url: str) -> Document:
    blocks: list[Block] = []
    links: list[Link] = []
    had_struck = False
    with open_zip(data) as archive:
        deck = Part.main(archive)
        for number, reference in enumerate(deck.root.iterfind("sldIdLst/sldId"), 1):
            slide = deck.follow(reference)
            is_shown = slide.root.get("show") not in ("0", "false")
            blocks += (replace(block, page=number, main=block.main and is_shown) for block in _slide_blocks(slide))
            for run in slide.root.iter("r"):
                if _is_struck(run):
                    had_struck = True
                else:
                    links += (Link(_text(run), slide.target(click)) for click in run.iterfind("rPr/hlinkClick"))
        if had_struck:
            require_remaining_text(blocks)
        opening = [
            Line(block.text, 0, is_title=block.kind == "heading") for block in blocks if block.page == 1 and block.main
        ]
        return office_document(archive, url, blocks, links, opening)


def _slide_blocks(slide: Part) -> Iterator[Block]:
    for shape in sorted(_shapes(slide.root), key=lambda shape: _role(shape) not in _TITLES):
        if (table := shape.find(".//tbl")) is not None:
            yield from grid_blocks(_grid(table))
        elif (chart := shape.find(".//chart")) is not None:
            yield from chart_blocks(slide.follow(chart).root)
        elif _role(shape) in _TITLES:
            yield from (Block(title, "heading", 1) for title in filter(None, [" ".join(_paragraphs(shape))]))
        elif _role(shape) != "sldNum":
            yield from (Block(text, main=_role(shape) not in _BOILERPLATE) for text in _paragraphs(shape))
    for diagram in slide.related("diagramData"):
        yield from map(Block, _paragraphs(diagram.root))
    for notes in slide.related("notesSlide"):
        for shape in _shapes(notes.root):
            if _role(shape) == "body":
                yield from (Block(f"Speaker notes: {text}") for text in _paragraphs(shape))


def _shapes(container: Element) -> Iterator[Element]:
    for child in container:
        if child.tag not in ("sp", "graphicFrame", "grpSp", "spTree", "cSld", "AlternateContent", "Choice"):
            continue
        if attribute(child, "*/cNvPr", "hidden") not in ("1", "true"):
            yield from [child] if child.tag in ("sp", "graphicFrame") else _shapes(child)


def _role(shape: Element) -> str:
    return attribute(shape, "*/nvPr/ph", "type")


def _grid(table: Element) -> list[list[str]]:
    grid: list[list[str]] = []
    for row in table.iterfind("tr"):
        above, texts = grid[-1] if grid else [], list[str]()
        for column, cell in enumerate(row.iterfind("tc")):
            if cell.get("hMerge") in ("1", "true"):
                texts.append(SPANNED)
            elif cell.get("vMerge") in ("1", "true"):
                texts.append(repeated(above, column))
            else:
                texts.append(" ".join(_paragraphs(cell)))
        grid.append(texts)
    return grid


def _paragraphs(shape: Element) -> Iterator[str]:
    for paragraph in shape.iter("p"):
        if words := "".join(without_struck([(_text(run), _is_struck(run)) for run in paragraph])).split():
            yield " ".join(words)


def _is_struck(run: Element) -> bool:
    return attribute(run, "rPr", "strike") in ("sngStrike", "dblStrike")


def _text(run: Element) -> str:
    text = " " if run.tag == "br" else "".join(piece.text or "" for piece in run.iter("t"))
    return superscript(text) if attribute(run, "rPr", "baseline")[:1] in tuple("123456789") else text
