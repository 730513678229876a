"""A report's content as Word paragraphs, lists, tables and links. Styles go by id: looking up a name is slow."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Cm
from docx.text.paragraph import Paragraph

from quoth.answer.marks import verdict_mark
from quoth.answer.nodes import Node, walk
from quoth.report.document import Figure, Reference, Report
from quoth.report.typesetting import drawable, typeset
from quoth.report.word.blank import TEXT_WIDTH
from quoth.report.word.xml import element
from quoth.runs.result import FAILING_VERDICTS, OWN_VERDICTS

CHART_WIDTH = Cm(15)
ROOMY_COLUMNS = 6
INDENT = 400
"""Of one level of a list, in twentieths of a point."""

_EMPHASES = {"strong": "b", "em": "i", "strike": "strike"}


class Body:
    def __init__(self, document: Document, report: Report) -> None:
        self._document = document
        self._report = report
        self._end = document.element.body.sectPr
        self._lists = 0

    def write(self) -> None:
        report = self._report
        self._add("LongTitle" if report.has_long_title else "Title", [_run(report.title)])
        if report.standing:
            self._add("Subtitle", [_run(report.standing)])
        for notice in report.notices:
            self._add("Notice", [_run(notice)])
        self._blocks(report.answer)
        for figure in report.figures:
            self._figure(figure)
        self._blocks(report.findings)
        if report.references:
            self._add("Heading1", [_run(report.references_heading)])
        if report.legend:
            self._add("SourceFacts", [_run(report.legend)])
        for reference in report.references:
            self._reference(reference)
        self._add("Usage", [_run(report.usage)])

    def _add(self, style: str, content: Iterable[Any], *properties: Any) -> Any:
        paragraph = _paragraph(style, content, *properties)
        self._end.addprevious(paragraph)
        return paragraph

    def _blocks(self, nodes: Iterable[Node], style: str = "BodyText", depth: int = 0) -> None:
        for node in nodes:
            indent = [element("ind", left=INDENT * depth)] if depth else []
            match node.kind:
                case "paragraph":
                    self._add(style, _runs(node.children), *indent)
                case "heading":
                    self._add(f"Heading{node.level - 1}", _runs(node.children))
                case "quote":
                    self._blocks(node.children, "Quote", depth)
                case "code_block":
                    self._add("CodeBlock", [_run(node.text)], *indent)
                    if signs := list(_runs(node.children)):
                        self._add(style, signs, *indent)
                case "rule":
                    self._add("Rule", [])
                case "list":
                    self._list(node, depth + 1)
                case "table":
                    self._end.addprevious(_table(node.children))
                    self._add("AfterTable", [])

    def _list(self, node: Node, depth: int) -> None:
        number = self._new_numbering(node.start, depth)
        for item in node.children:
            opening = [block for block in item.children[:1] if block.kind == "paragraph"]
            numbering = element("numPr", element("ilvl", val=0), element("numId", val=number))
            self._add("ListParagraph", _runs(opening[0].children if opening else ()), numbering)
            self._blocks(item.children[len(opening) :], "ListParagraph", depth)

    def _new_numbering(self, start: int | None, depth: int) -> int:
        """Each list has its own, or it would count on from the last."""
        self._lists += 1
        level = element(
            "lvl",
            element("start", val=1 if start is None else start),
            element("numFmt", val="bullet" if start is None else "decimal"),
            element("lvlText", val="•" if start is None else "%1."),
            element("pPr", element("ind", left=INDENT * depth, hanging=INDENT - 80)),
            ilvl=0,
        )
        definitions = self._document.part.numbering_part.element
        definitions.insert(0, element("abstractNum", level, abstractNumId=self._lists))
        definitions.append(element("num", element("abstractNumId", val=self._lists), numId=self._lists))
        return self._lists

    def _figure(self, figure: Figure) -> None:
        self._add("Caption", _runs(figure.caption))
        picture = io.BytesIO(typeset("chart.typ", {"svg": drawable(figure.svg)}, "png"))
        shape = Paragraph(self._add("Figure", []), self._document).add_run().add_picture(picture, CHART_WIDTH)
        shape._inline.docPr.set("descr", figure.title)

    def _reference(self, reference: Reference) -> None:
        title = _run(reference.title)
        if reference.link:
            title, name = element("hyperlink", _run(reference.title, "Hyperlink")), f"source{reference.number}"
            title.set(qn("r:id"), name)
            self._document.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, reference.link, name, True)
        self._add("Source", [_run(f"[{reference.number}] "), title])
        facts = " · ".join(filter(None, (reference.facts, reference.address)))
        lead = f"{self._report.words.based_on} " if reference.inputs else ""
        self._add("SourceFacts", [_run(facts + lead), *_runs(reference.inputs)])
        for each in reference.quotations:
            self._end.addprevious(element("bookmarkStart", id=each.passage, name=_bookmark(each.passage)))
            self._blocks(each.blocks, "Passage")
            self._end.addprevious(element("bookmarkEnd", id=each.passage))
            if each.place:
                self._add("Place", [_run(each.place)])


def _table(rows: Sequence[Node]) -> Any:
    needs = [max(map(_need, column)) for column in zip(*(row.children for row in rows), strict=True)]
    widths = [round(TEXT_WIDTH.twips * need / sum(needs)) for need in needs]
    style = "DenseTableText" if len(widths) > ROOMY_COLUMNS else "TableText"
    look = element("tblLook", val="0420", firstRow=1)
    table = element(
        "tbl",
        element("tblPr", element("tblStyle", val="ReportTable"), element("tblW", w=5000, type="pct"), look),
        element("tblGrid", *(element("gridCol", w=width) for width in widths)),
    )
    for row in rows:
        repeated = [element("trPr", element("tblHeader"))] if row is rows[0] else []
        table.append(element("tr", *repeated, *map(partial(_cell, style=style), row.children, widths)))
    return table


def _need(cell: Node) -> int:
    """About how wide a cell would like to be, in Latin letters."""
    return min(8 + sum(len(node.text.encode()) + 14 * (node.kind == "mark") for node in walk(cell.children)), 45)


def _cell(cell: Node, width: int, style: str) -> Any:
    alignment = [element("jc", val=cell.align)] if cell.align else []
    paragraph = _paragraph(style, _runs(cell.children, emphases=("b",) * cell.header), *alignment)
    return element("tc", element("tcPr", element("tcW", w=width, type="dxa")), paragraph)


def _paragraph(style: str, content: Iterable[Any], *properties: Any) -> Any:
    return element("p", element("pPr", element("pStyle", val=style), *properties), *content)


def _runs(nodes: Iterable[Node], style: str = "", emphases: tuple[str, ...] = ()) -> Iterator[Any]:
    for node in nodes:
        match node.kind:
            case "text":
                yield _run(node.text, style, emphases)
            case "code":
                yield _run(node.text, "Code", emphases)
            case "break":
                yield _run("\n")
            case "cite":
                yield element("hyperlink", _run(f"[{node.number}]", "Citation"), anchor=_bookmark(node.passage))
            case "mark":
                yield _run(verdict_mark(node.verdict), "Inference" if node.verdict in OWN_VERDICTS else "Mark")
            case "statement":
                yield from _runs(node.children, "Doubted" if node.verdict in FAILING_VERDICTS else style, emphases)
            case "highlight":
                yield from _runs(node.children, "Support", emphases)
            case _:
                yield from _runs(node.children, style, tuple(sorted({*emphases, _EMPHASES[node.kind]})))


def _run(text: str, style: str = "", emphases: Iterable[str] = ()) -> Any:
    run = element("r", element("rPr", *([element("rStyle", val=style)] if style else []), *map(element, emphases)))
    run.text = text
    return run


def _bookmark(passage: int | None) -> str:
    return f"passage_{passage}"
