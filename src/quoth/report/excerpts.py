"""What a citation opens: the sentence or the table's cell that a claim rests on, and not its whole passage."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from quoth.answer.nodes import Node, text_node
from quoth.characters import harmless
from quoth.evidence.segments import cells, is_row
from quoth.runs.result import CitedPassage, Record, Support

# Of a wide table, the columns beside the marked ones that are shown to say which row it is.
MAX_COLUMNS = 6


class Excerpt(Record):
    passage: int
    blocks: tuple[Node, ...]


def excerpt_of(passage: CitedPassage, support: Sequence[Support], *, is_marked: bool = True) -> Excerpt:
    """`support` is of this passage. With none, it is the whole passage, unmarked."""
    text = passage.text
    if not support:
        support, is_marked = [Support(passage=passage.id, quote=text)], False
    spans = sorted({(each.start, each.start + len(each.quote)) for each in support})
    blocks = list(_blocks(text, spans, is_marked))
    if passage.kind == "calculation":
        code = Node(kind="code_block", text=harmless(text[: len(text) - len(passage.stated)].rpartition("\n")[0]))
        blocks = [
            code,
            *_blocks(text, [(max(start, len(text) - len(passage.stated)), end) for start, end in spans], is_marked),
        ]
    return Excerpt(passage=passage.id, blocks=tuple(blocks))


def _blocks(text: str, spans: Sequence[tuple[int, int]], is_marked: bool) -> Iterator[Node]:
    lines, start = [], 0
    for line in text.split("\n"):
        lines.append((start, line))
        start += len(line) + 1
    header = next((each for each in lines if is_row(each[1])), None)
    touched = [
        (start, line)
        for start, line in lines
        if any(left < start + len(line) and start < right for left, right in spans)
    ]
    for in_table, group in groupby(touched, lambda each: is_row(each[1])):
        if in_table and header:
            # A caption of a line or two says what the figures are, and in which unit.
            caption = [line for start, line in lines if start < header[0] and (start, line) not in touched]
            yield from (Node(kind="paragraph", children=(text_node(harmless(line)),)) for line in caption[-2:])
            yield _table(list(dict.fromkeys([header, *group])), spans, is_marked)
        else:
            yield from (_sentences(start, line, spans, is_marked) for start, line in group)


def _sentences(offset: int, line: str, spans: Sequence[tuple[int, int]], is_marked: bool) -> Node:
    content: list[Node] = []
    done = None
    for start, end in ((max(left - offset, 0), right - offset) for left, right in spans):
        if line[start:end] and end > 0 and (done is None or start >= done):
            content += [] if done is None else [text_node(" … " if line[done:start].strip() else " ")]
            content.append(_shown(line[start:end], is_marked))
            done = end
    return Node(kind="paragraph", children=tuple(content))


def _table(lines: Sequence[tuple[int, str]], spans: Sequence[tuple[int, int]], is_marked: bool) -> Node:
    rows = [cells(line, start) for start, line in lines]
    hit = {
        (row, column)
        for row, each in enumerate(rows)
        for column, cell in enumerate(each)
        if any(left <= cell.start and cell.end <= right for left, right in spans)
    }
    width = max(map(len, rows))
    kept = range(width) if width <= MAX_COLUMNS else sorted({0, *(column for _, column in hit)})

    def cell(row: int, column: int) -> Node:
        words = rows[row][column].text.replace("\\|", "|") if column < len(rows[row]) else ""
        content = (_shown(words, is_marked and (row, column) in hit),) if words else ()
        return Node(kind="cell", header=not row, children=content)

    return Node(
        kind="table",
        children=tuple(
            Node(kind="row", children=tuple(cell(row, column) for column in kept)) for row in range(len(rows))
        ),
    )


def _shown(words: str, is_marked: bool) -> Node:
    text = text_node(harmless(words))
    return Node(kind="highlight", children=(text,)) if is_marked else text
