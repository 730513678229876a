"""A tree's statements, each with what a reader takes in with it: its heading, its labels, the citations around it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, takewhile
from typing import Literal

from quoth.answer.inline import ENUMERATOR
from quoth.answer.nodes import Node, cited_in, transformed, walk, words_of
from quoth.characters import shorten

Kind = Literal["sentence", "quotation", "heading", "cell", "code"]

# Each statement carries its setting, so a huge one would cost its size many times over.
LONGEST_CONTEXT = 1000
MOST_NEARBY = 100

_CITATION_IN_CODE = re.compile(r"(?:(?<=\s)|(?<=\d\]))\[([1-9]\d{0,8})\]")
_ROW_NUMBER = re.compile(r"#?\d{1,2}\.?")


@dataclass(frozen=True)
class Statement:
    """A sentence, heading, table cell or block of code. It is a claim unless the judge finds none in it."""

    content: tuple[Node, ...] = field(compare=False)
    words: str
    kind: Kind = "sentence"
    ids: tuple[int, ...] = ()
    """The passages that it cites. A cell that cites none has its row's."""
    nearby: tuple[int, ...] = ()
    """Those that may be meant to cover it: of its paragraph or its lead-in, or for a cell, of its table."""
    row: str = ""
    column: str = ""
    context: str = ""
    """The heading and lead-in that it stands under."""
    before: str = ""
    """The sentence before it, to which an "it" may refer."""
    place: int = 0
    """Among the answer's statements, from 0."""
    line: int = field(default=0, compare=False)
    """The same for the statements of one paragraph or row."""

    @cached_property
    def labels(self) -> str:
        return " › ".join(filter(None, (self.row, self.column)))

    @cached_property
    def text(self) -> str:
        return f"{self.labels}: {self.words}" if self.labels else self.words

    @property
    def is_label(self) -> bool:
        return self.kind == "heading" or self.words.endswith((":", "："))

    def reworded(self, content: tuple[Node, ...]) -> "Statement":
        dropped = {each for each in ENUMERATOR.findall(words_of(self.content)) if each not in self.words}
        words = self.words if self.kind == "code" else _without(dropped, words_of(content))
        return replace(self, content=content, words=words, ids=cited_in(content) or self.ids)


def statements(blocks: Sequence[Node]) -> list[Statement]:
    found = _Reader().blocks(blocks, "", ())
    return [replace(statement, place=place) for place, statement in enumerate(found)]


def rewritten(blocks: Sequence[Node], contents: Mapping[int, tuple[Node, ...]]) -> tuple[Node, ...]:
    """With new content for the statements at these places."""
    places = count()
    return transformed(
        blocks, "statement", lambda old: [old.changed(children=contents.get(next(places), old.children))]
    )


class _Reader:
    def __init__(self) -> None:
        self._headings: dict[int, str] = {}
        self._lines = count()
        self._counted = 0

    def blocks(self, blocks: Sequence[Node], lead_in: str, lead_ids: tuple[int, ...]) -> Iterator[Statement]:
        for place, block in enumerate(blocks):
            above = blocks[place - 1] if place else None
            if block.kind == "heading":
                self._headings = {level: text for level, text in self._headings.items() if level < block.level}
                yield from self._line(block.children, "heading", "", ())
                self._headings[block.level] = _as_context(block.children)
            elif block.kind == "paragraph":
                yield from self._line(block.children, "sentence", lead_in, lead_ids)
            else:
                # What is set off takes its subject and its citations from the sentence above, or the paragraph below.
                intro = _last_statement(above) if above and above.kind == "paragraph" else ()
                below = [each for each in blocks[place + 1 : place + 2] if each.kind == "paragraph"]
                ids = cited_in(intro) or lead_ids or cited_in(below)
                yield from self._set_off(block, _as_context(intro) or lead_in, ids[:MOST_NEARBY])

    def _set_off(self, block: Node, lead_in: str, ids: tuple[int, ...]) -> Iterator[Statement]:
        match block.kind:
            case "table":
                yield from self._table(block, lead_in, ids)
            case "code_block":
                content, inside = block.children[0].children, map(int, _CITATION_IN_CODE.findall(block.text))
                nearby = tuple(dict.fromkeys((*inside, *ids)))
                context, line = self._context(lead_in), next(self._lines)
                yield Statement(content, block.text, "code", cited_in(content), nearby, context=context, line=line)
            case "quote":
                for each in self.blocks(block.children, lead_in, ids):
                    is_callout = each.content[:1] and each.content[0].kind == "strong"
                    yield (
                        replace(each, kind="quotation")
                        if each.ids and each.kind == "sentence" and not is_callout
                        else each
                    )
            case "list":
                for item in block.children:
                    yield from self.blocks(item.children, lead_in, ids)

    def _table(self, table: Node, lead_in: str, ids: tuple[int, ...]) -> Iterator[Statement]:
        head, *rows = (row.children for row in table.children)
        for cell in head:
            yield from self._line(cell.children, "heading", lead_in, ())
        all_ids = tuple(dict.fromkeys((*cited_in(table.children), *ids)))
        columns = [(_as_context(cell.children), cited_in([cell])) for cell in head]
        for row in rows:
            label, line, row_ids = _as_context(row[0].children), next(self._lines), cited_in(row)
            if _ROW_NUMBER.fullmatch(label) and re.match(r"#|No\b|Nr\b|$", columns[0][0]):
                label = f"#{label.strip('#.')}"
            for place, (cell, (column, column_ids)) in enumerate(zip(row, columns, strict=True)):
                shared_ids = cited_in(cell.children) or row_ids or column_ids
                for each in self._line(cell.children, "cell", lead_in, ()):
                    yield replace(
                        each,
                        ids=each.ids or shared_ids,
                        nearby=all_ids,
                        row=label if place else "",
                        column=column,
                        line=line,
                    )

    def _line(self, nodes: Sequence[Node], kind: Kind, lead_in: str, ids: tuple[int, ...]) -> Iterator[Statement]:
        context, line, before = self._context(lead_in), next(self._lines), ""
        own, in_a_row = [cited_in([node]) for node in nodes], _enumerated(words_of(nodes))
        following: list[tuple[int, ...]] = [()]
        for cited in reversed(own):
            following.append(cited or following[-1])
        preceding: tuple[int, ...] = ()
        for node, cited, later in zip(nodes, own, reversed(following), strict=False):
            if node.kind == "statement":
                words = words_of(node.children)
                words = _without(in_a_row | self._opening_count(words, kind), words)
                nearby = tuple(dict.fromkeys((*later[:MOST_NEARBY], *preceding[:MOST_NEARBY]))) or ids
                yield Statement(
                    node.children,
                    words,
                    kind,
                    cited,
                    () if cited else nearby,
                    context=context,
                    before=before,
                    line=line,
                )
                before = words
            preceding = cited or preceding

    def _context(self, lead_in: str) -> str:
        return " › ".join(filter(None, (*self._headings.values(), lead_in)))

    def _opening_count(self, words: str, kind: Kind) -> set[str]:
        """The "2. " before a heading or a sentence, if there was a first. Any other number is part of what is said."""
        if kind == "cell" or not (found := ENUMERATOR.match(words)):
            return set()
        if (number := int(found[0].strip("(.)、 "))) > self._counted + 1:
            return set()
        self._counted = max(self._counted, number)
        return {found[0]}


def _enumerated(text: str) -> set[str]:
    """The "(1) " and "(2) " that count a sentence's parts. One alone may be a loss in an account."""
    found = set(takewhile(text.__contains__, (f"({number}) " for number in range(1, 10))))
    return found if len(found) > 1 else set()


def _without(enumerators: set[str], text: str) -> str:
    return ENUMERATOR.sub(lambda found: "" if found[0] in enumerators else found[0], text) or text


def _as_context(nodes: Sequence[Node]) -> str:
    """Sentence by sentence, so that it reads the same once there are marks between them."""
    words = " ".join(words_of([node]) for node in nodes if node.kind == "statement") or words_of(nodes)
    return shorten(words, LONGEST_CONTEXT) if len(words) > LONGEST_CONTEXT else words


def _last_statement(paragraph: Node) -> Sequence[Node]:
    return [node for node in walk(paragraph.children) if node.kind == "statement"][-1:]
