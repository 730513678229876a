"""The best sentences of some passages, and their Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from quoth.answer.nodes import Node, cite_nodes, text_node
from quoth.answer.rendering import render
from quoth.evidence.passage import SEPARATOR, Passage
from quoth.evidence.segments import is_row, quotable_spans

MIN_WORDS = 3

_NUMBERING = re.compile(r"^(?:[A-Z]?\d*\.)+\d*\s")


@dataclass(frozen=True, order=True)
class Quote:
    passage_id: int
    start: int
    end: int

    def holds(self, other: "Quote") -> bool:
        return self.passage_id == other.passage_id and self.start <= other.start < other.end <= self.end

    def of(self, passages: Mapping[int, Passage]) -> Passage:
        return passages[self.passage_id].excerpt(self.start, self.end)


def quotable(passages: Mapping[int, Passage]) -> Iterator[Quote]:
    """Their sentences and rows, without bare names and column heads, which answer nothing."""
    for passage_id, passage in passages.items():
        spans = quotable_spans(passage.text)
        head = _column_heads(passage)
        telling = [span for span in spans if span != head and _says_something(passage.text[slice(*span)])]
        yield from (Quote(passage_id, *span) for span in telling or spans)


def as_markdown(quotes: Sequence[Quote], passages: Mapping[int, Passage], marked: Quote | None = None) -> str:
    """Each passage's quotes in their own order, under the name of their place. `marked` is the likely answer."""
    order = list(dict.fromkeys(each.passage_id for each in quotes))
    blocks, last_place = list[Node](), ""
    for passage_id, run in groupby(
        sorted(quotes, key=lambda each: (order.index(each.passage_id), each)), lambda each: each.passage_id
    ):
        passage, group = passages[passage_id], list(run)
        head = _column_heads(passage)
        if head and any(each.start > head[0] and is_row(each.of(passages).text) for each in group):
            group.insert(0, Quote(passage_id, *head))
        lines = tuple(_paragraph(*_words(each, passage, marked), cite=passage_id) for each in dict.fromkeys(group))
        if (place := _place(passage)) not in (last_place, group[0].of(passages).text, ""):
            label = Node(kind="em", children=(text_node(place),))
            blocks.append(_paragraph(label, cite=passage_id))
        blocks.append(Node(kind="quote", children=lines))
        last_place = place
    return render(blocks)


def stated(answer: str, passage_id: int) -> str:
    return render([_paragraph(Node(kind="strong", children=(text_node(answer),)), cite=passage_id)])


def _says_something(text: str) -> bool:
    return len(text.split()) >= MIN_WORDS or not text.isascii()


def _column_heads(passage: Passage) -> tuple[int, int] | None:
    rows = [span for span in quotable_spans(passage.text) if is_row(passage.text[slice(*span)])]
    return rows[0] if len(rows) > 1 else None


def _place(passage: Passage) -> str:
    """Its document and heading. A sentence such as "The default is 100" misleads without them."""
    names = dict.fromkeys(_NUMBERING.sub("", name) for name in (passage.title, passage.heading))
    return SEPARATOR.join(each for each in names if each and not passage.url.endswith(f"/{each}"))


def _words(quote: Quote, passage: Passage, marked: Quote | None) -> list[Node]:
    text = passage.text
    if not (marked and quote.holds(marked)):
        return [text_node(text[quote.start : quote.end].replace("\n", " "))]
    before, answer, after = (
        text_node(text[start:end].replace("\n", " "))
        for start, end in ((quote.start, marked.start), (marked.start, marked.end), (marked.end, quote.end))
    )
    return [before, Node(kind="strong", children=(answer,)), after]


def _paragraph(*words: Node, cite: int) -> Node:
    return Node(kind="paragraph", children=(*words, text_node(" "), *cite_nodes([cite])))
