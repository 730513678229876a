"""A Word document's quotations, bold lines and code, which the reader would give as plain paragraphs."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

from quoth.evidence.document import Block
from quoth.readers.cited.tokens import BOLD, QUOTED, Tokens
from quoth.readers.docx_styles import Styles
from quoth.readers.office import attribute

_CODE_STYLE = re.compile(r"code(?![a-z])|preformatted|verbatim", re.IGNORECASE)
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t"}


def write_structure(root: Element, styles: Styles, tokens: Tokens) -> None:
    for paragraph in list(root.iter("p")):
        style = attribute(paragraph, "pPr/pStyle")
        runs = [run for run in paragraph.iter("r") if not styles.is_hidden(run)]
        worded = [run for run in runs if has_text(run)]
        if not worded:
            continue
        if _CODE_STYLE.search(style):
            code = "".join(_character_data(piece) for run in runs for piece in run)
            paragraph[:] = paragraph.findall("pPr")
            append_text(paragraph, tokens.for_code(code))
        elif "Quote" in style:
            append_text(paragraph, QUOTED)
        elif all(styles.is_bold(run, paragraph) for run in worded):
            append_text(paragraph, BOLD)


def with_code_blocks(blocks: Iterable[Block], tokens: Tokens) -> Iterator[Block]:
    """Word keeps each line of code as a paragraph."""
    for is_code, run in groupby(blocks, lambda block: block.kind == "text" and block.text in tokens.code):
        lines = list(run)
        yield from [Block("\n".join(tokens.code[line.text] for line in lines), "code")] if is_code else lines


def has_text(element: Element) -> bool:
    return any((piece.text or "").strip() for piece in element.iter("t"))


def append_text(element: Element, text: str) -> None:
    SubElement(element, "t").text = text


def _character_data(piece: Element) -> str:
    return (piece.text or "") if piece.tag == "t" else _CHARACTERS.get(piece.tag, "")
