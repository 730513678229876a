"""A page's text as blocks, each main content, boilerplate or navigation."""

import re
from dataclasses import replace

from resiliparse.parse.html import HTMLTree

from quoth.evidence.document import Block
from quoth.readers.html.dom import collapse, rename, select, words
from quoth.readers.html.navigation import without_candidates
from quoth.readers.html.places import Place, placed_parts
from quoth.readers.html.rendering import EXTRACTED, ITEM_NUMBER, render, without_tags

_HEADING = re.compile(r"<h([1-6])>((?:[^<\0]++|<(?!/?h\d))*+)</h\1>")
_NUMBER_AND_OPENINGS = re.compile(ITEM_NUMBER.pattern + r"((?:\s|<p>|<h\d>|<a [^>]*>|\0[(:{])*+)")
_PERMALINK_OR_FOOTNOTE = re.compile(r'<a href="[^"#]*+#[^"]*+">\s*+(?:[¶§#🔗\u200b]|\[\d+\])\s*+</a>')
"""A link to the heading that it stands in, or to a footnote."""
_HEADING_LINE, _EXTRACTED_LINE, _LINE_BREAK = "\0h", "\0r", "\0n"
_MATCH_LENGTH = 40
_MAX_LENGTH_FOR_EXTRACTION = 1_000_000
"""Main-content extraction costs length times nesting depth, and boilerplate hardly matters in a text this long."""
_MIN_DECLARED_SHARE = 0.25
"""Where <main> or <article> holds less of the text than this, resiliparse looks for the rest."""
_MISTAKEN_FOR_BOILERPLATE = (
    "ul:is(body > *, body > * > *, body > * > * > *), .sidebar:is(.section *, .chapter *), #header:has(> h2)"
)
"""The lists of a simple page, the boxes in a book's text, and the summary at the top of a man page."""


def read_blocks(tree: HTMLTree, whole: str, extracted: list[list[Block]]) -> tuple[Block, ...]:
    """`whole` is the tree's minimal rendering, and `extracted` the blocks of its tables and code."""
    lines = _lines(whole)
    declared = sum(len(line) for line, place in lines if place.is_content)
    total = sum(len(line) for line, _ in lines)
    if len(whole) < _MAX_LENGTH_FOR_EXTRACTION and declared <= _MIN_DECLARED_SHARE * total:
        main = _main_content(lines, tree)
    else:
        main = [place.is_content for _, place in lines]
    all_main = not any(main)
    blocks: list[Block] = []
    for (line, place), is_main in zip(lines, main, strict=True):
        is_navigation, level = place.is_navigation, place.depth
        is_main = (is_main or all_main) and not is_navigation
        if line.startswith(_EXTRACTED_LINE):
            blocks += (
                block
                if is_main and not level
                else replace(block, level=level, main=is_main, is_navigation=is_navigation)
                for block in extracted[int(line[2:])]
            )
        elif line.startswith(_HEADING_LINE):
            if text := line[3:].strip():
                blocks.append(Block(text, "heading", int(line[2]), main=is_main, is_navigation=is_navigation))
        else:
            blocks.append(Block(line, "term" if place.is_term else "text", level, "", None, is_main, is_navigation))
    return tuple(blocks)


def _main_content(lines: list[tuple[str, Place]], tree: HTMLTree) -> list[bool]:
    """resiliparse may drop a date or a name from a line that it keeps, so the line's start or end is match enough."""
    _protect_content(tree)
    kept = {line for line, _ in _lines(without_candidates(render(tree, main_content=True)))}
    kept |= {edge for line in kept for edge in (line[:_MATCH_LENGTH], line[-_MATCH_LENGTH:])}
    return [place.is_content or line[:_MATCH_LENGTH] in kept or line[-_MATCH_LENGTH:] in kept for line, place in lines]


def _protect_content(tree: HTMLTree) -> None:
    """Disguise what resiliparse would drop for its name or place alone, unless it is mostly links."""
    for part in select(tree.body, _MISTAKEN_FOR_BOILERPLATE) if tree.body else ():
        if 2 * sum(len(words(link)) for link in select(part, "a")) < len(words(part)):
            rename(part, "div")


def _lines(text: str) -> list[tuple[str, Place]]:
    """Each line, and where it lies."""
    text = EXTRACTED.sub(lambda extracted: f"\n{_EXTRACTED_LINE}{extracted[1]}\n", text)
    text = _PERMALINK_OR_FOOTNOTE.sub("", text)
    text = _NUMBER_AND_OPENINGS.sub(r"\2\1. ", text)
    text = _HEADING.sub(lambda h: f"\n{_HEADING_LINE}{h[1]}{collapse(h[2].replace('<br>', ' '))}\n", text)
    text = text.replace("<br><br>", "\n").replace("<br>\n", _LINE_BREAK).replace("</a><a ", "</a> <a ")
    parts = placed_parts(without_tags(text))
    return [(tidy, place) for part, place in parts for line in part.split("\n") if line and (tidy := _tidy(line))]


def _tidy(line: str) -> str:
    line = collapse(line)
    return "\n".join(filter(None, map(str.strip, line.split(_LINE_BREAK)))) if _LINE_BREAK in line else line
