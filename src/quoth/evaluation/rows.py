"""A file of any tabular kind as tables of text, header rows and all."""

import json
import re
from pathlib import Path
from typing import Any

from quoth.errors import Unreadable
from quoth.evidence.document import Document, well_formed
from quoth.readers.archives import gunzip
from quoth.readers.decoding import Content
from quoth.readers.formats import read_document
from quoth.readers.json import values_in
from quoth.readers.kinds import kind_of

Cell = tuple[str, ...]
"""Its values: none if it is empty, and several for a list in JSON."""
Table = list[list[Cell]]

MAX_KEYS = 200

_CELL_BORDER = re.compile(r"(?<!\\)\|")
# Numbers stay as they are written: 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda name: None, strict=False)


def read_tables(data: bytes, name: str) -> list[Table]:
    """One for each sheet of a workbook, or for each list of records in JSON."""
    data = gunzip(data) if data.startswith(b"\x1f\x8b") else data
    if data.startswith(b"PAR1"):
        raise Unreadable("this is a Parquet file: save it as CSV or JSON Lines")
    content = Content(data)
    if data.strip() and kind_of(content, Path(name.lower().removesuffix(".gz")).suffix) == "json":
        return _json_tables(content.text)
    return _sheets(read_document(data, Path(name).absolute().as_uri()))


def _sheets(document: Document) -> list[Table]:
    """What a reader took for a header is kept as a row, since it may as well be a question."""
    sheets: list[list[str]] = [[]]
    header = ""
    for block in document.blocks:
        if block.kind == "heading":
            sheets.append([])
            header = ""
            continue
        if block.header != header:
            header = block.header
            sheets[-1] += header.splitlines()
        sheets[-1] += block.text.splitlines()
    return [[[_cell(text.replace("\\|", "|")) for text in _CELL_BORDER.split(row)] for row in rows] for rows in sheets]


def _json_tables(text: str) -> list[Table]:
    try:
        values = list(values_in(text, _DECODER))
        lists = [values, *values]
        if len(values) == 1 and isinstance(values[0], dict):
            lists += values[0].values()
        return [_table(each) for each in lists if isinstance(each, list) and any(isinstance(i, dict) for i in each)]
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    except RecursionError:
        raise Unreadable("the JSON nests too deeply") from None


def _table(members: list[Any]) -> Table:
    records = [each if isinstance(each, dict) else {} for each in members]
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) > MAX_KEYS:
        raise Unreadable(f"its records have over {MAX_KEYS} different keys: write a list of records with the same keys")
    return [list(map(_cell, keys)), *([_cell(record.get(key)) for key in keys] for record in records)]


def _cell(value: Any) -> Cell:
    members = value if isinstance(value, list) else [value]
    texts = (("no", "yes")[each] if isinstance(each, bool) else each for each in members)
    return tuple(well_formed(text).strip() for text in texts if isinstance(text, str) and text.strip())
