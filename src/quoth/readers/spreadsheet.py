"""Excel and OpenDocument workbooks: every visible sheet, with formulas as their last results."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from quoth.errors import Unreadable
from quoth.evidence.document import Block, Document
from quoth.readers.archives import DAMAGED, open_zip
from quoth.readers.cell_formats import GENERAL, NumberFormat, displayed, parse_format
from quoth.readers.grids import SPANNED, grid_blocks, is_figure, repeated
from quoth.readers.metadata import meaningful
from quoth.readers.office import Part
from quoth.readers.strikethrough import require_remaining_text
from quoth.readers.xlsx_strikethrough import StruckCells

Formats = dict[tuple[int, int], NumberFormat]
"""By row and column, from 0."""

_BUILT_IN_FORMATS = {"1": "0", "2": "0.00", "3": "0", "4": "0.00", "9": "0%", "10": "0.00%"}
_FORMULA_WITHOUT_RESULT = re.compile(rb'(?<! t="str")><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
_STYLED_CELL = re.compile(rb'<(?:\w+:)?c(?=[^<>]*? r="([A-Z]{1,3})(\d{1,7})")[^<>]*? s="(\d{1,7})"')
_REFERENCE = re.compile(rb"([A-Z]{1,3})(\d{1,7})")
_TOO_LARGE = "a sheet spans too many cells: split it, or delete stray cells far from its data"
_NO_RESULTS = "some formulas have no stored result: open the workbook in a spreadsheet program and save it"


@dataclass(frozen=True, slots=True)
class _SheetMarkup:
    """What the library does not tell about a sheet."""

    formats: Formats = field(default_factory=dict)
    struck: dict[tuple[int, int], str] = field(default_factory=dict)
    """What is left of each cell with struck-out text."""
    lacks_results: bool = False


def read(data: bytes, url: str) -> Document:
    sheets = dict(_xlsx_sheets(data))
    blocks: list[Block] = []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for name in (sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible):
                if rows := grid_blocks(_grid(workbook, name, sheets.get(name, _SheetMarkup()))):
                    blocks += Block(name, "heading", 1), *rows
            properties = workbook.workbook_properties
    except PasswordError as error:
        raise Unreadable("the workbook is encrypted: save a copy without the password") from error
    except CalamineError as error:
        raise Unreadable(_TOO_LARGE if "limit exceeded" in str(error) else DAMAGED) from error
    if any(sheet.struck for sheet in sheets.values()):
        require_remaining_text(blocks)
    return Document(
        url,
        meaningful(properties.title) or "",
        tuple(blocks),
        author=meaningful(properties.creator),
        missing=_NO_RESULTS if any(sheet.lacks_results for sheet in sheets.values()) else None,
    )


def _grid(workbook: CalamineWorkbook, name: str, markup: _SheetMarkup) -> list[list[str]]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    top, left = sheet.start or (0, 0)
    rows: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    formats = markup.formats
    grid = [
        [
            value.value if isinstance(value, CellError) else displayed(value, formats.get((row, column), GENERAL))
            for column, value in enumerate(values, left)
        ]
        for row, values in enumerate(rows, top)
    ]
    for (row, column), text in markup.struck.items():
        if 0 <= row - top < len(grid) and 0 <= column - left < sheet.width:
            grid[row - top][column - left] = text
    for (first_row, first_column), (last_row, last_column) in merged:
        if first_row >= top and left <= first_column < left + sheet.width:
            _fill_merged(grid[first_row - top : last_row - top + 1], first_column - left, last_column - left)
    return grid


def _fill_merged(rows: list[list[str]], first: int, last: int) -> None:
    """A label merged down a column holds for each of its rows. A figure is not repeated, as it would be summed."""
    for row in rows:
        row[first + 1 : last + 1] = [SPANNED] * len(row[first + 1 : last + 1])
        if first == last and row is not rows[0] and not is_figure(rows[0][first]):
            row[first] = repeated(rows[0], first)


def _xlsx_sheets(data: bytes) -> Iterator[tuple[str, _SheetMarkup]]:
    """Each visible sheet, by name. Only .xlsx is looked into."""
    if not data.startswith(b"PK"):
        return
    with open_zip(data) as archive:
        if "xl/workbook.xml" not in archive.NameToInfo:
            return
        workbook = Part.open(archive, "xl/workbook.xml")
        parts = list(workbook.related("styles"))
        styles = [style for part in parts for style in _styles(part)]
        struck_cells = StruckCells(workbook, parts)
        for sheet in workbook.root.iterfind("sheets/sheet"):
            if sheet.get("state", "visible") == "visible":
                markup = archive.read(workbook.target(sheet))
                formats, struck = _cell_formats(markup, styles), _by_position(struck_cells.remaining_text(markup))
                yield sheet.get("name", ""), _SheetMarkup(formats, struck, bool(_FORMULA_WITHOUT_RESULT.search(markup)))


def _styles(part: Part) -> list[NumberFormat]:
    custom = {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in part.root.iterfind("numFmts/numFmt")}
    codes = _BUILT_IN_FORMATS | custom
    return [parse_format(codes.get(style.get("numFmtId", ""), "")) for style in part.root.iterfind("cellXfs/xf")]


def _cell_formats(markup: bytes, styles: list[NumberFormat]) -> Formats:
    special = {b"%d" % index: style for index, style in enumerate(styles) if style is not GENERAL}
    cells = _STYLED_CELL.finditer(markup) if special else ()
    return {(int(cell[2]) - 1, _column(cell[1])): special[cell[3]] for cell in cells if cell[3] in special}


def _by_position(texts: Iterator[tuple[str, str]]) -> dict[tuple[int, int], str]:
    cells = ((_REFERENCE.fullmatch(reference.encode()), text) for reference, text in texts)
    return {(int(cell[2]) - 1, _column(cell[1])): text for cell, text in cells if cell}


@cache
def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0) - 1
