"""A result as a PDF."""

from collections.abc import Iterable

from quoth.answer.marks import verdict_mark
from quoth.answer.nodes import Node
from quoth.report.document import Reference, report_of
from quoth.report.typesetting import drawable, typeset
from quoth.runs.result import FAILING_VERDICTS, Result


def write(result: Result) -> bytes:
    report = report_of(result)
    data = vars(report) | {
        "words": {name: getattr(report.words, name) for name in ("based_on", "missing_characters")},
        "has_long_title": report.has_long_title,
        "failing": FAILING_VERDICTS,
        "answer": _plain(report.answer),
        "findings": _plain(report.findings),
        "figures": [
            {"title": each.title, "svg": drawable(each.svg), "caption": _plain(each.caption)} for each in report.figures
        ],
        "references": list(map(_reference, report.references)),
        "opened": None,
    }
    return typeset("report.typ", data, "pdf")


def _reference(reference: Reference) -> dict[str, object]:
    quotations = [vars(each) | {"blocks": _plain(each.blocks)} for each in reference.quotations]
    return vars(reference) | {"inputs": _plain(reference.inputs), "quotations": quotations}


def _plain(nodes: Iterable[Node]) -> list[dict[str, object]]:
    return [vars(node) | {"children": _plain(node.children), "text": _text(node)} for node in nodes]


def _text(node: Node) -> str:
    return verdict_mark(node.verdict) if node.kind == "mark" else node.text
