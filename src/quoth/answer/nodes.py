"""The nodes of an answer's tree."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, Self

from quoth.runs.result import Record, Verdict

Kind = Literal[
    "heading", "paragraph", "list", "item", "quote", "code_block", "rule", "table", "row", "cell",
    "statement", "text", "strong", "em", "strike", "highlight", "code", "break", "cite", "mark",
]  # fmt: skip
Align = Literal["left", "center", "right"]

_SPACED_LETTERS = re.compile(r"[^\W\u2e80-\uabff]{2}")


class Node(Record):
    """Every word is in a `statement`, or in the label of a table's row, which is read with each of its cells.

    A code block has its code as `text`, and one statement, which holds only the block's citations and mark.
    """

    kind: Kind
    text: str = ""
    children: tuple["Node", ...] = ()
    level: int = 0
    start: int | None = None
    """The first number of an ordered list."""
    language: str = ""
    header: bool = False
    align: Align | None = None
    passage: int | None = None
    verdict: Verdict | None = None
    claim: int | None = None
    """The id of the claim that a statement or a mark belongs to, once the tree is prepared for readers."""
    number: int | None = None
    excerpt: int | None = None
    """With `number`, what readers see of a citation: its source's number, and the place of what it opens."""

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


def text_node(text: str) -> Node:
    return Node(kind="text", text=text)


def cite_nodes(ids: Iterable[int]) -> tuple[Node, ...]:
    return tuple(Node(kind="cite", passage=each) for each in dict.fromkeys(ids))


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)


def cited_in(nodes: Iterable[Node]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(node.passage for node in walk(nodes) if node.passage))


def words_of(nodes: Iterable[Node]) -> str:
    """Running text without its emphasis, citations and marks. Code and struck words keep their signs."""
    parts: list[str] = []
    is_after_citation = False
    for part in _parts(nodes):
        if part is None:
            while parts and not parts[-1].strip(" "):
                parts.pop()
            parts[-1:] = [last.rstrip(" ") for last in parts[-1:]]
        elif part:
            # Or "5 [1]0" would be read as 50.
            is_parted = is_after_citation and parts and _SPACED_LETTERS.fullmatch(parts[-1][-1] + part[0])
            parts.append(f" {part}" if is_parted else part)
        is_after_citation = part is None
    return "".join(parts).strip()


def _parts(nodes: Iterable[Node]) -> Iterator[str | None]:
    """With None for a citation or a mark."""
    for node in nodes:
        if node.kind in ("cite", "mark"):
            yield None
        elif node.kind == "strike":
            yield from ("~~", *_parts(node.children), "~~")
        else:
            if text := {"code": f"`{node.text}`", "break": " "}.get(node.kind, node.text):
                yield text
            yield from _parts(node.children)


def transformed(nodes: Iterable[Node], kind: Kind, change: Callable[[Node], Sequence[Node]]) -> tuple[Node, ...]:
    """With each node of this kind replaced, in the order of the text."""
    result: list[Node] = []
    for node in nodes:
        if node.kind == kind:
            result += change(node)
        else:
            result.append(node.changed(children=transformed(node.children, kind, change)) if node.children else node)
    return tuple(result)


def sections(blocks: Iterable[Node]) -> list[tuple[Node, ...]]:
    """Each heading with the blocks under it, up to the next heading. The first may have none."""
    found: list[list[Node]] = []
    for block in blocks:
        if block.kind == "heading" or not found:
            found.append([])
        found[-1].append(block)
    return list(map(tuple, found))
