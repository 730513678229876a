"""The numbers that Word shows for footnotes and endnotes. It stores only ids, and the rules for counting."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from quoth.readers.office import Part, attribute

_NOT_SHOWN = frozenset(("del", "moveFrom", "Fallback", "sectPrChange"))
_COUNTING_FORMATS = ("", "decimal", "decimalZero", "lowerRoman", "upperRoman")


def note_numbers(main: Part, kind: str) -> dict[str, int]:
    """By id. Left out are notes with a letter or a symbol, and those counted by page, as pages are not stored."""
    settings = [part.root for part in main.related("settings")]
    numbers: dict[str, int] = {}
    following = None
    for section, marks in _sections(main.root, kind):
        start, restart, style = (
            next(filter(None, (attribute(source, f"{kind}Pr/{name}") for source in (section, *settings))), "")
            for name in ("numStart", "numRestart", "numFmt")
        )
        if following is None or restart == "eachSect":
            following = int(start) if start.isdecimal() else 1
        if restart != "eachPage" and style in _COUNTING_FORMATS:
            numbers |= {mark.get("id", ""): number for number, mark in enumerate(marks, following)}
        following += len(marks)
    return numbers


def _sections(root: Element, kind: str) -> Iterator[tuple[Element, list[Element]]]:
    """Each section's properties, and its marks that Word counts."""
    marks: list[Element] = []
    for element in _shown(root):
        if element.tag == f"{kind}Reference" and element.get("customMarkFollows", "0") in ("0", "false", "off"):
            marks.append(element)
        elif element.tag == "sectPr":
            yield element, marks
            marks = []
    yield Element("sectPr"), marks


def _shown(parent: Element) -> Iterator[Element]:
    # A paragraph that ends a section opens with that section's properties.
    for child in sorted(parent, key=lambda child: child.tag == "pPr"):
        if child.tag not in _NOT_SHOWN:
            yield child
            yield from _shown(child)
