"""Running text as a flat list of styled pieces, and cutting that into statements."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, cast

from quoth.answer.nodes import Kind, Node
from quoth.characters import harmless
from quoth.evidence.sentences import sentence_spans
from quoth.runs.result import Verdict

if TYPE_CHECKING:
    from markdown_it.token import Token

ENUMERATOR = re.compile(r"^\(?\d{1,2}(?:[.)] |、)|(?<!\S)\(\d\) ")

_STYLES = {"strong": "strong", "em": "em", "s": "strike"}
_KINDS = {"code_inline": "code", "hardbreak": "break"}
# After a digit, a straight mark that opens nothing means inches.
_QUOTATION = re.compile(r'“[^“”]*”|「[^「」]*」|(?<!\d)"[^"]*"')
# A dash in a cell says only that there is nothing.
_SAYS_SOMETHING = re.compile(r"[^\s,;.。，；、–—-]")


@dataclass(frozen=True, slots=True)
class Piece:
    kind: str
    text: str
    """For a citation, the passage's id; for a mark, the verdict."""
    styles: tuple[str, ...] = ()

    @property
    def masked(self) -> str:
        """As the sentence splitter is to see it: code ends no sentence, and a mark goes with the one before."""
        return {"text": self.text, "code": "X" * len(self.text), "break": "\n"}.get(self.kind, "[1]")


def pieces_of(tokens: Sequence["Token"]) -> list[Piece]:
    depths: Counter[str] = Counter()
    pieces: list[Piece] = []
    for token in tokens:
        if token.nesting:
            depths[token.tag] += token.nesting
        elif token.content or token.type != "text":
            styles = tuple(style for tag, style in _STYLES.items() if depths[tag])
            # An entity may spell any character.
            text = harmless(token.content).replace("\n", " ")
            pieces.append(Piece(_KINDS.get(token.type, token.type), text, styles))
    return _trimmed(merged(_unwrapped(merged(pieces))))


def as_statements(pieces: Sequence[Piece]) -> tuple[Node, ...]:
    """A statement for each sentence, with the spaces and line breaks between them."""
    spans = _statement_spans(pieces)
    cuts = [edge for span in spans for edge in span]
    nodes: list[Node] = []
    for stretch, group in groupby(_cut(pieces, cuts), lambda placed: bisect_right(cuts, placed[0])):
        content = nested([piece for _, piece in group])
        nodes += [Node(kind="statement", children=content)] if stretch % 2 else content
    return tuple(nodes)


def nested(pieces: Iterable[Piece], depth: int = 0) -> tuple[Node, ...]:
    nodes: list[Node] = []
    for style, group in groupby(pieces, lambda piece: piece.styles[depth : depth + 1]):
        if style:
            nodes.append(Node(kind=cast(Kind, style[0]), children=nested(group, depth + 1)))
        else:
            nodes += map(_leaf, group)
    return tuple(nodes)


def flattened(nodes: Iterable[Node]) -> list[Piece]:
    def leaves(nodes: Iterable[Node], styles: tuple[str, ...]) -> Iterator[Piece]:
        for node in nodes:
            if node.children:
                yield from leaves(node.children, (*styles, node.kind) if node.kind in _STYLES.values() else styles)
            elif node.kind != "statement":
                yield Piece(node.kind, str(node.number or node.passage or node.verdict or node.text), styles)

    return merged(leaves(nodes, ()))


def _leaf(piece: Piece) -> Node:
    if piece.kind == "cite":
        return Node(kind="cite", passage=int(piece.text))
    if piece.kind == "mark":
        return Node(kind="mark", verdict=cast(Verdict, piece.text))
    return Node(kind=cast(Kind, piece.kind), text=piece.text)


def _unwrapped(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A sentence that was only wrapped is joined. Any other line's end stays one."""
    for place, piece in enumerate(pieces):
        if piece.kind == "softbreak":
            before, after = pieces[place - 1].masked, "".join(each.masked for each in pieces[place + 1 : place + 2])
            is_wrapped = after[:1].islower() and not before.endswith(tuple(".!?:]"))
            piece = replace(piece, kind="text", text=" ") if is_wrapped else replace(piece, kind="break")
        yield piece


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    """With neighbours of one kind and style as one, and no empty text."""
    result: list[Piece] = []
    filled = (piece for piece in pieces if piece.text or piece.kind not in ("text", "code"))
    for (kind, styles), run in groupby(filled, lambda piece: (piece.kind, piece.styles)):
        same = list(run)
        result += [Piece(kind, "".join(each.text for each in same), styles)] if kind in ("text", "code") else same
    return result


def _trimmed(pieces: Sequence[Piece]) -> list[Piece]:
    """Without empty lines and the space around a line, which Markdown has no way to keep."""
    result: list[Piece] = []
    line_break: list[Piece] = []
    for is_break, run in groupby(pieces, lambda piece: piece.kind == "break"):
        if is_break:
            line_break = [next(run)] if result else []
        elif line := without_edges(list(run))[1]:
            result += *line_break, *line
    return result


def without_edges(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """The space before, the rest, and the space after."""
    solid = [place for place, piece in enumerate(pieces) if piece.kind == "code" or piece.text.strip()]
    if not solid:
        return list(pieces), [], []
    before, core, after = [*pieces[: solid[0]]], [*pieces[solid[0] : solid[-1] + 1]], [*pieces[solid[-1] + 1 :]]
    if (first := core[0]).kind == "text" and (text := first.text.lstrip()) != first.text:
        before.append(replace(first, text=first.text[: -len(text)]))
        core[0] = replace(first, text=text)
    if (last := core[-1]).kind == "text" and (text := last.text.rstrip()) != last.text:
        after.insert(0, replace(last, text=last.text[len(text) :]))
        core[-1] = replace(last, text=text)
    return before, core, after


def _statement_spans(pieces: Sequence[Piece]) -> list[tuple[int, int]]:
    text = "".join(piece.masked for piece in pieces)
    words = "".join(each.masked if each.kind in ("text", "code") else " " * len(each.masked) for each in pieces)
    spans: list[tuple[int, int]] = []
    for line in re.finditer(r"[^\n]+", text):
        masked, first = ENUMERATOR.sub(lambda found: "X" * len(found[0]), line[0]), len(spans)
        quotations = [edge for found in _QUOTATION.finditer(masked) for edge in (found.start() + 1, found.end())]
        for left, right in sentence_spans(masked):
            start, end = line.start() + left, line.start() + right
            is_empty = not _SAYS_SOMETHING.search(words, start, end)
            if len(spans) > first and (is_empty or bisect_right(quotations, left) % 2):
                spans[-1] = spans[-1][0], end
            elif not is_empty:
                spans.append((start, end))
    return spans


def _cut(pieces: Iterable[Piece], cuts: Sequence[int]) -> Iterator[tuple[int, Piece]]:
    """Each piece with its place in the masked text, and text cut at these places."""
    start = 0
    for piece in pieces:
        end = start + len(piece.masked)
        inner = cuts[bisect_right(cuts, start) : bisect_right(cuts, end - 1)] if piece.kind == "text" else ()
        edges = [start, *dict.fromkeys(inner), end]
        for left, right in pairwise(edges):
            yield left, replace(piece, text=piece.text[left - start : right - start]) if inner else piece
        start = end
