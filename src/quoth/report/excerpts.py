"""What a citation opens: the sentence or the table's cell that a claim rests on, and not its whole passage."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from quoth.answer.nodes import Node, text_node
from quoth.characters import harmless
from quoth.evidence.segments import Segment, cells, is_row
from quoth.evidence.sentences import sentence_spans
from quoth.runs.result import CitedPassage, Record, Support

# A wider table is cut down to its first column and those that are quoted.
MAX_COLUMNS = 6
CAPTION_LINES = 2


class Excerpt(Record):
    passage: int
    blocks: tuple[Node, ...]


def excerpt_of(passage: CitedPassage, shown: Collection[Support], marked: Collection[Support]) -> Excerpt:
    """`marked` are those of `shown` that bear a claim out. With nothing to show, it is the whole passage."""
    blocks = [Node(kind="code_block", text=harmless(passage.code))] if passage.code else []
    blocks += _Excerpter(passage, shown, marked).blocks()
    return Excerpt(passage=passage.id, blocks=tuple(blocks))


class _Excerpter:
    def __init__(self, passage: CitedPassage, shown: Collection[Support], marked: Collection[Support]) -> None:
        self._shown, self._marked = shown, marked
        self._lines: list[Segment] = []
        start = len(passage.text) - len(passage.stated)
        for line in passage.stated.split("\n"):
            self._lines.append(Segment(line, start))
            start += len(line) + 1

    def blocks(self) -> Iterator[Node]:
        quoted = (line for line in self._lines if line.text.strip() and self._is_shown(line))
        has_table = sum(is_row(line.text) for line in self._lines) > 1  # A lone line with a bar in it is prose.
        for in_table, group in groupby(quoted, lambda line: has_table and is_row(line.text)):
            lines = list(group)
            yield from self._table_with_caption(lines) if in_table else map(self._paragraph, lines)

    def _paragraph(self, line: Segment) -> Node:
        spans = sentence_spans(line.text)
        sentences = (Segment(line.text[start:end], line.start + start) for start, end in spans)
        content: list[Node] = []
        done = 0
        for sentence in filter(self._is_shown, sentences):
            if content:
                between = line.text[done : sentence.start - line.start]
                content.append(text_node(" … " if between.strip() else harmless(between)))
            content.append(self._words(sentence))
            done = sentence.end - line.start
        return Node(kind="paragraph", children=tuple(content))

    def _table_with_caption(self, rows: Sequence[Segment]) -> Iterator[Node]:
        """The lines above a table say what its figures are, and in which unit."""
        header = next(line for line in self._lines if is_row(line.text))
        above = [line for line in self._lines if line.start < header.start and line.text.strip()]
        for line in above[-CAPTION_LINES:]:
            if not self._is_shown(line):
                yield Node(kind="paragraph", children=(text_node(harmless(line.text)),))
        shown = [header, *(line for row in rows for line in (*self._group_above(row), row))]
        yield self._table([cells(line.text, line.start) for line in dict.fromkeys(shown)])

    def _group_above(self, row: Segment) -> list[Segment]:
        """The row with only a label, such as a segment's name, that says whose "Net sales" these are."""
        earlier = (line for line in self._lines if line.start < row.start and is_row(line.text))
        return [line for line in earlier if not any(each.text for each in cells(line.text)[1:])][-1:]

    def _table(self, rows: Sequence[Sequence[Segment]]) -> Node:
        columns = list(range(max(map(len, rows))))
        if len(columns) > MAX_COLUMNS:
            columns = sorted({0, *(column for row in rows for column, cell in enumerate(row) if self._is_shown(cell))})

        def cell(row: Sequence[Segment], column: int) -> Node:
            content = tuple(self._words(each) for each in row[column : column + 1] if each.text)
            return Node(kind="cell", header=row is rows[0], children=content)

        drawn = (Node(kind="row", children=tuple(cell(row, column) for column in columns)) for row in rows)
        return Node(kind="table", children=tuple(drawn))

    def _words(self, segment: Segment) -> Node:
        text = text_node(harmless(segment.text.replace("\\|", "|") if segment.is_cell else segment.text))
        return Node(kind="highlight", children=(text,)) if _overlaps(segment, self._marked) else text

    def _is_shown(self, segment: Segment) -> bool:
        return not self._shown or _overlaps(segment, self._shown)


def _overlaps(segment: Segment, support: Collection[Support]) -> bool:
    return any(each.start < segment.end and segment.start < each.start + len(each.quote) for each in support)
