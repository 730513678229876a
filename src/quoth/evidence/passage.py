"""The unit of evidence: a piece of a source, word for word."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, Literal, Self
from urllib.parse import quote

from quoth.evidence.document import Link

PassageKind = Literal["text", "snippet", "tool", "calculation"]

SEPARATOR = " › "
"""Between the headings of a section."""
OUTPUT = "\nOutput: "
# How a calculation's code reads a passage: the function, and the id.
PASSAGE_CALL = re.compile(r"\b(table|passage)\(\s*(\d{1,9})\s*\)")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True, slots=True)
class Passage:
    """Two passages are the same if they have the same words at the same place."""

    text: str
    url: str
    position: int = 1
    """Its place in the document, from 1."""
    title: str = field(default="", compare=False)
    section: str = field(default="", compare=False)
    """The headings above it."""
    page: int | None = field(default=None, compare=False)
    author: str | None = field(default=None, compare=False)
    published: str | None = field(default=None, compare=False)
    read_at: str = field(default_factory=now, compare=False)
    kind: PassageKind = field(default="text", compare=False)
    main: bool = field(default=True, compare=False)
    language: str = field(default="en", compare=False)
    terms: str = field(default=" ", compare=False, repr=False)
    inputs: tuple[int, ...] = field(default=(), compare=False)
    """For a calculation, the ids of the passages that its figures came from."""
    is_navigation: bool = field(default=False, compare=False)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        """Readers send thousands of these from their processes, and this halves the cost of that."""
        return type(self), _values(self)

    @property
    def stated(self) -> str:
        """What it can bear out. Of a calculation that is the output, and never the code, which the model wrote."""
        return self.text.rpartition(OUTPUT)[2] if self.kind == "calculation" else self.text

    @property
    def heading(self) -> str:
        """The innermost of its section."""
        return self.section.rpartition(SEPARATOR)[2]

    @property
    def labelled(self) -> str:
        """Its text under its document's title and its headings, which often name what the text only calls "it"."""
        first = self.section.partition(SEPARATOR)[0]
        has_title = first and (first.startswith(self.title) or self.title.startswith(first))
        place = self.section if has_title else f"{self.title}{SEPARATOR}{self.section}"
        return f"{place.removesuffix(SEPARATOR)}\n{self.text}"

    @property
    def under_headings(self) -> str:
        return f"{self.section}\n{self.text}"

    @property
    def link(self) -> str:
        """An address that opens the source at this passage."""
        if self.page:
            return f"{self.url}#page={self.page}"
        if self.kind != "text":
            return self.url
        # A text fragment must lie within one element and be in the page as written, which rules out
        # cell borders, list numbers and formulas. So take the first good run of plain words.
        runs = [run.split() for run in re.split(r"\n| \| |\S*[\^_\\{}]\S*|(?m:^\d+\. )|[。，！？]", self.text)]
        opening = next((run for run in runs if len(run) >= 5), None) or max(runs, key=lambda run: len("".join(run)))
        fragment = quote(" ".join(opening[:8]), safe="").replace("-", "%2D")
        return f"{self.url}#:~:text={fragment}" if 0 < len(fragment) < 1000 else self.url

    def excerpt(self, start: int, end: int) -> Self:
        return replace(self, text=self.text[start:end])


_values = attrgetter(*(each.name for each in fields(Passage)))


def commonest_language(passages: Iterable[Passage]) -> str:
    return Counter(passage.language for passage in passages).most_common(1)[0][0]


def with_inputs(ids: Iterable[int], passages: Mapping[int, Passage]) -> tuple[int, ...]:
    """These ids, and those that the calculations among them rest on."""
    return tuple(
        dict.fromkeys(found for each in ids for found in (each, *(passages[each].inputs if each in passages else ())))
    )


@dataclass(frozen=True, slots=True)
class SplitDocument:
    """A document cut into passages."""

    url: str
    title: str
    passages: tuple[Passage, ...]
    links: tuple[Link, ...] = ()
    missing: str | None = None
