"""A result as a Markdown file that stands on its own, with its sources as footnotes."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from quoth.answer.nodes import Node, text_node, transformed, walk
from quoth.answer.rendering import paragraph, quoted, title
from quoth.characters import one_line
from quoth.evidence.markdown import escape
from quoth.report.document import NO_BREAK, Quotation, Reference, Report, report_of
from quoth.report.presentation import as_markdown
from quoth.runs.result import Result

FOOTNOTE = "[^{}]"

_CHINESE_EDGES = re.compile("([《「（【]*)(.*?)([。，、：；！？》」）】]*)", re.DOTALL)


def write(result: Result) -> bytes:
    return as_document(result).encode()


def as_document(result: Result) -> str:
    report, unchecked = report_of(result), result.unchecked_files
    files = "\n".join(_file(path, path in unchecked, report) for path in result.files)
    parts = [
        f"# {title(escape(report.title))}",
        report.standing and f"*{report.standing}*",
        *(f"> {escape(notice)}" for notice in report.notices),
        as_text(report.answer),
        as_text(report.findings),
        files and f"## {report.words.files}\n\n{files}",
        # Viewers put footnotes at the very end, so nothing can follow the references.
        f"---\n\n*{escape(report.usage)}*",
        f"## {report.references_heading}" if report.references else "",
        *_references(report),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_text(blocks: Iterable[Node], cite: str = FOOTNOTE) -> str:
    blocks = transformed(transformed(blocks, "strong", _without_edges), "highlight", _without_edges)
    # A caret right before a bracket would open a note of another kind, so there the space stays.
    return re.sub(rf"(?<!\^){NO_BREAK}(?=\[\^)", "", as_markdown(blocks, cite)).replace(f"{NO_BREAK}[", " [")


def entry_of(reference: Reference, based_on: str, cite: str = FOOTNOTE) -> str:
    name = _link(reference.title, reference.link) if reference.link else paragraph(escape(reference.title))
    inputs = "".join(cite.format(each.number) for each in reference.inputs if each.number)
    facts = (
        "" if reference.link else escape(reference.address),
        escape(reference.facts),
        inputs and f"{based_on} {inputs}",
    )
    return "\n\n".join([" · ".join(filter(None, (name, *facts))), *map(_quotation, reference.quotations)])


def _without_edges(bold: Node) -> list[Node]:
    """Viewers show the asterisks of `**结论：**北风`, so the punctuation goes outside them."""
    if [each.kind for each in bold.children] != ["text"] or not (
        found := _CHINESE_EDGES.fullmatch(bold.children[0].text)
    ):
        return [bold]
    before, words, after = map(text_node, found.groups())
    return [before, bold.changed(children=(words,)), after]


def _quotation(quotation: Quotation) -> str:
    place = _link(quotation.place, quotation.link) if quotation.place and quotation.link else quotation.place
    return quoted("\n\n".join(filter(None, (as_text(quotation.blocks), place))))


def _references(report: Report) -> Iterator[str]:
    """A viewer drops a footnote that nothing points to, so a source that is not cited is a plain entry."""
    inputs = (cite for reference in report.references for cite in reference.inputs)
    cited = {node.number for node in walk((*report.answer, *report.findings, *inputs))}
    for reference in sorted(report.references, key=lambda each: each.number in cited):
        entry = entry_of(reference, report.words.based_on)
        if reference.number in cited:
            yield f"[^{reference.number}]: {textwrap.indent(entry, '    ').lstrip()}"
        else:
            yield f"\\[{reference.number}\\] {entry}"


def _file(path: str, is_unchecked: bool, report: Report) -> str:
    link = _link(one_line(Path(path).name), Path(path).absolute().as_uri())
    return f"- {link} ({report.words.unchecked_file})" if is_unchecked else f"- {link}"


def _link(name: str, url: str) -> str:
    label, target = escape(name).replace("^", r"\^"), re.sub(r"&(?=#?\w+;)", r"\\&", url)
    return f"[{label}]({target})"
