"""A run's stored work: each model reply, search, download and tool result, by its type and a key."""

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")

# Every release reads these entries, so their classes may only gain fields with defaults.
EVIDENCE = frozenset({"search", "page", "download", "file"})
# All other entries are reasoning, which is replayed only by code of the same version. Raise it when a stored reply or
# tool result would no longer fit the step that asks for it.
REASONING_VERSION = 2

json_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)


@dataclass(frozen=True)
class EntryType(Generic[T]):
    name: str
    shape: type[T]

    @property
    def stored_name(self) -> str:
        return self.name if self.name in EVIDENCE else f"{self.name}.{REASONING_VERSION}"

    def row_key(self, key: str) -> str:
        """The entry's key in the database. `key` holds no slash."""
        return f"{self.stored_name}/{key}"


class Entries:
    def __init__(self, rows: Mapping[str, str] | None = None) -> None:
        self.rows = dict(rows or {})
        """JSON by row key."""

    def get(self, kind: EntryType[T], key: str) -> T | None:
        body = self.rows.get(kind.row_key(key))
        value: T | None = None if body is None else json_adapter(kind.shape).validate_json(body)
        return value

    def all(self, kind: EntryType[T]) -> dict[str, T]:
        """By row key."""
        adapter = json_adapter(kind.shape)
        return {row: adapter.validate_json(self.rows[row]) for row in self._rows_of({kind.stored_name})}

    def add(self, kind: EntryType[T], key: str, value: T) -> dict[str, str]:
        """Gives the row to write. An entry never changes, so there is none if the key is taken."""
        if (row := kind.row_key(key)) in self.rows:
            return {}
        self.rows[row] = json_adapter(kind.shape).dump_json(value).decode()
        return {row: self.rows[row]}

    @property
    def reasoning(self) -> set[str]:
        """The row keys of all that is not evidence."""
        return self.rows.keys() - self._rows_of(EVIDENCE)

    @property
    def has_outdated_reasoning(self) -> bool:
        return any(not _type_of(row).endswith(f".{REASONING_VERSION}") for row in self.reasoning)

    def _rows_of(self, stored_names: Iterable[str]) -> list[str]:
        return [row for row in self.rows if _type_of(row) in stored_names]


def _type_of(row_key: str) -> str:
    return row_key.rpartition("/")[0]
