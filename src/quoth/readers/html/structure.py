"""Note in the tree what its minimal rendering would lose: tables, listings, list numbers, terms and landmarks."""

from itertools import islice

from resiliparse.parse.html import ElementNode

from quoth.evidence.document import Block
from quoth.readers.html.dom import attribute, children, count, enclose, has_text, prepend, replace, select
from quoth.readers.html.rendering import (
    BOILERPLATE,
    CONTENT,
    DEFINITIONS,
    END,
    TERM,
    extracted_markers,
    item_number,
    remove_non_text,
)
from quoth.readers.html.tables import data_rows

_NUMBERED = "ol:not(nav *, [class*=breadcrumb], [reversed], [type=a i], [type=i i])"
_BOILERPLATE = (
    ":is(nav, aside:not([class*=footnote], .topic), footer, header ul,"
    "[role]:is([role=navigation], [role=complementary], [role=dialog]))"
    ":is(main *, [role=main] *, article *, .mw-parser-output *)"
)


def extract_tables_and_code(body: ElementNode) -> list[list[Block]]:
    """The blocks of each data table and listing, whose places are marked with their numbers."""
    extracted: list[list[Block]] = []
    elements = iter(select(body, "pre, table"))
    for element in elements:
        blocks = _code(element) if element.tag == "pre" else data_rows(element)
        if blocks or element.tag == "pre":
            list(islice(elements, count(element, "pre, table")))  # Those inside were read with it.
            enclose(element, *extracted_markers(len(extracted)))
            extracted.append(blocks)
    return extracted


def _code(listing: ElementNode) -> list[Block]:
    remove_non_text(listing)
    for part in reversed(select(listing, "br, div, .linenos, .lineno, x-button")):
        if part.tag != "div":
            replace(part, "\n" if part.tag == "br" else "")
        elif not (part.text or "").endswith("\n"):
            enclose(part, "", "\n")
    code = (listing.text or "").strip("\n").rstrip()
    return [Block(code, "code")] if code else []


def mark_numbers(body: ElementNode) -> None:
    for ordered in select(body, _NUMBERED):
        start = attribute(ordered, "start")[:6]
        items = (child for child in children(ordered) if child.tag == "li")
        for number, item in enumerate(items, int(start) if start.isdecimal() else 1):
            if has_text(item):
                prepend(item, item_number(number))


def mark_terms(body: ElementNode) -> None:
    for element in select(body, "dl, dt"):
        enclose(element, TERM if element.tag == "dt" else DEFINITIONS, END)


def mark_landmarks(body: ElementNode) -> None:
    """What the page itself declares to be its content, and the boilerplate within that."""
    regions = select(body, "main, [role=main]") or select(body, "article:not(aside *, footer *), .mw-parser-output")
    for region in regions:
        enclose(region, CONTENT, END)
    for boilerplate in select(body, _BOILERPLATE) if regions else ():
        enclose(boilerplate, BOILERPLATE, END)
