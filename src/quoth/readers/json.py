"""JSON and JSON Lines: each value under its path, and lists of records as tables."""

import json
import re
from collections.abc import Iterator

from quoth.errors import Unreadable
from quoth.evidence.document import Block, Document
from quoth.readers.grids import grid_blocks
from quoth.readers.tables import table_blocks

Value = str | bool | None | list["Value"] | dict[str, "Value"]

_MAX_DEPTH = 100
_TOO_DEEP = f"the JSON nests deeper than {_MAX_DEPTH} levels: flatten it or give quoth a part of it"
# A longer value is a text, which reads better as paragraphs than in a cell.
_MAX_CELL = 500
_MAX_PATH = 300
# Numbers stay as they are written: 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(source: str, url: str) -> Document:
    try:
        values = list(values_in(source, _DECODER))
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except json.JSONDecodeError:
        # With comments, or cut short, it still says what it says.
        from quoth.readers import text

        return text.read(source, url)
    root = values[0] if len(values) == 1 else values
    title = root.get("title") if isinstance(root, dict) else None
    return Document(url, _scalar(title) if isinstance(title, str) else "", tuple(_blocks(root, "", 0)))


def values_in(text: str, decoder: json.JSONDecoder) -> Iterator[Value]:
    """The one value of JSON, or the many of JSON Lines."""
    position = 0
    while (start := _NEXT_VALUE.search(text, position)) is not None:
        value, position = decoder.raw_decode(text, start.start())
        yield value


def _blocks(value: Value, path: str, depth: int) -> Iterator[Block]:
    if depth > _MAX_DEPTH:
        raise Unreadable(_TOO_DEEP)
    if isinstance(value, dict):
        for key, member in value.items():
            step = _scalar(key)
            yield from _blocks(member, f"{path[-_MAX_PATH:]}.{step}" if path else step, depth + 1)
    elif not isinstance(value, list) or (value and _is_short(value)):
        yield from _paragraphs(path, _scalar(value))
    elif table := _table(value, path):
        yield from table
    else:
        for index, member in enumerate(value):
            yield from _blocks(member, f"{path}[{index}]", depth + 1)


def _paragraphs(path: str, text: str) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n", text):
        if words := " ".join(paragraph.split()):
            yield Block(f"{path}: {words}" if path else words)


def _table(members: list[Value], path: str) -> list[Block]:
    """Empty unless the members are flat rows, or flat records that mostly share their keys."""
    rows = [member for member in members if isinstance(member, list) and all(map(_is_short, member))]
    if len(rows) == len(members):
        return grid_blocks(([_scalar(cell) for cell in row] for row in rows), caption=path)
    records = [member for member in members if isinstance(member, dict) and all(map(_is_short, member.values()))]
    columns = dict.fromkeys(key for record in records for key in record)
    if len(records) < len(members) or sum(map(len, records)) < len(records) * len(columns) / 2:
        return []
    cells = ([_scalar(record.get(column, "")) for column in columns] for record in records)
    return table_blocks([_scalar(column) for column in columns], cells, caption=path)


def _is_short(value: Value) -> bool:
    """A scalar, or a list of scalars, that fits a cell."""
    if isinstance(value, list):
        return not any(isinstance(member, list | dict) for member in value) and len(_scalar(value)) <= _MAX_CELL
    return len(value) <= _MAX_CELL if isinstance(value, str) else not isinstance(value, dict)


def _scalar(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(map(_scalar, value))
    # An escape can name half a character, which no file or database would take.
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else json.dumps(value)
