"""The cells of an Excel sheet that are struck out, in whole or in part. The library gives no fonts."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from quoth.readers.archives import read_xml
from quoth.readers.office import Part, is_on
from quoth.readers.strikethrough import without_struck

_STRIKE = re.compile(rb"""strike(?<=[<:]strike)(?! val=["'](?:0|false))""")


class StruckCells:
    def __init__(self, workbook: Part, styles: list[Part]) -> None:
        fonts = [font for part in styles for font in part.root.iterfind("fonts/font")]
        struck_fonts = {str(index) for index, font in enumerate(fonts) if _is_struck(font)}
        formats = [style for part in styles for style in part.root.iterfind("cellXfs/xf")]
        self._styles = {str(index) for index, style in enumerate(formats) if style.get("fontId") in struck_fonts}
        self._strings: dict[str, Element] = {}
        archive = workbook.archive
        for name in workbook.members("sharedStrings"):
            if self._styles or _STRIKE.search(archive.read(name)):
                strings = enumerate(read_xml(archive, name))
                self._strings = {str(index): string for index, string in strings if string.find("r") is not None}

    def remaining_text(self, sheet: bytes) -> Iterator[tuple[str, str]]:
        """The reference of each such cell, as in B7, and what is left of its text."""
        if not (self._styles or self._strings or _STRIKE.search(sheet)):
            return
        for _, element in iterparse(io.BytesIO(sheet)):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "c" and len(element):
                runs = self._runs(element)
                if any(is_struck for _, is_struck in runs):
                    yield element.get("r", ""), "".join(without_struck(runs))
            elif element.tag == "row":
                element.clear()

    def _runs(self, cell: Element) -> list[tuple[str, bool]]:
        """A run with a font of its own takes nothing from the cell's."""
        is_struck = cell.get("s", "0") in self._styles
        string = self._strings.get(cell.findtext("v", "")) if cell.get("t") == "s" else cell.find("is")
        return [
            (run.findtext("t", ""), is_struck if (font := run.find("rPr")) is None else _is_struck(font))
            for run in (() if string is None else string.iterfind("r"))
        ] or [("", is_struck)]


def _is_struck(font: Element) -> bool:
    return any(map(is_on, font.iterfind("strike")))
