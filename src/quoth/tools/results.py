"""What a tool call gives back. It is stored in the journal as it is."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from quoth.runs.result import Chart, Gap
from quoth.sources.backend import Query


@dataclass(frozen=True)
class Searched:
    queries: tuple[Query, ...]
    urls: tuple[str, ...] = ()
    """Of the hits."""
    kind: Literal["searched"] = "searched"
    documents: tuple[str, ...] = ()
    """The only ones that were searched, if the model named any."""


@dataclass(frozen=True)
class ReadInOrder:
    """A document is being read from start to end."""

    url: str
    passages: int
    kind: Literal["read in order"] = "read in order"


@dataclass(frozen=True)
class Bookmark:
    """The encyclopedia page that is open, and how far Lookup has got in it."""

    title: str = ""
    keyword: str = ""
    results: int = 0
    kind: Literal["bookmark"] = "bookmark"


@dataclass(frozen=True)
class Charted:
    chart: Chart
    kind: Literal["charted"] = "charted"


Effect = Annotated[Searched | ReadInOrder | Bookmark | Charted, Field(discriminator="kind")]
"""What a call did that later steps, or the run's result, need to know."""

E = TypeVar("E")


@dataclass(frozen=True, eq=False)
class ToolResult:
    summary: str
    passages: tuple[int, ...] = ()
    """Ids, best first."""
    note: str = ""
    """More for the model, under the passages. Text from outside in it has been sanitized."""
    gaps: tuple[Gap, ...] = ()
    effects: tuple[Effect, ...] = ()
    is_progress: bool = False
    """Whether the call was of use even if it brought no new passage."""

    def effects_of(self, kind: type[E]) -> list[E]:
        return [effect for effect in self.effects if isinstance(effect, kind)]
