"""An answer's tree on a terminal. No text is parsed on the way, so none can pass for a style, a citation or a mark."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.rule import Rule
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text

from quoth.answer.marks import verdict_mark
from quoth.answer.nodes import Node
from quoth.cli.output import harmless
from quoth.runs.result import FAILING_VERDICTS

STYLES = {"strong": "bold", "em": "italic", "strike": "strike", "highlight": "bold yellow", "code": "magenta"}
# With less room for each column, a table is drawn a row at a time.
NARROWEST_COLUMN = 12


def draw_blocks(blocks: Iterable[Node], *, is_tight: bool = False) -> Group:
    drawn: list[RenderableType] = []
    for block in blocks:
        if drawn and not is_tight:
            drawn.append(Text())
        drawn.append(_block(block))
    return Group(*drawn)


def draw_line(nodes: Iterable[Node], style: str = "") -> Text:
    return Text.assemble(*map(_inline, nodes), style=style, overflow="fold")


def _inline(node: Node) -> Text:
    match node.kind:
        case "cite":
            return Text(f"[{node.number or '…'}]", "cyan")
        case "mark":
            return Text(verdict_mark(node.verdict), "bold red" if node.verdict in FAILING_VERDICTS else "cyan")
        case "break":
            return Text("\n")
        case _:
            return Text(harmless(node.text), STYLES.get(node.kind, "")) + draw_line(node.children)


def _block(node: Node) -> RenderableType:
    match node.kind:
        case "heading":
            return draw_line(node.children, "bold underline" if node.level <= 2 else "bold")
        case "list":
            return Group(*_items(node))
        case "quote":
            return _Prefixed(draw_blocks(node.children), "▌ ", "▌ ")
        case "code_block":
            code, signs = Text(harmless(node.text), STYLES["code"], overflow="fold"), draw_line(node.children)
            return Padding(Group(code, signs) if signs else code, (0, 0, 0, 2), expand=False)
        case "rule":
            return Rule(style="dim")
        case "table":
            return _Table([[draw_line(cell.children) for cell in row.children] for row in node.children], node)
        case _:
            return draw_line(node.children)


def _items(node: Node) -> Iterator[RenderableType]:
    for number, item in enumerate(node.children, node.start or 0):
        marker = "• " if node.start is None else f"{number}. "
        yield _Prefixed(draw_blocks(item.children, is_tight=True), marker, " " * len(marker))


class _Prefixed:
    def __init__(self, content: RenderableType, first: str, others: str) -> None:
        self._content, self._first, self._others = content, first, others

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        inner = options.update(width=max(options.max_width - len(self._first), 2), height=None)
        for place, line in enumerate(console.render_lines(self._content, inner, pad=False)):
            yield from (Segment(self._others if place else self._first, Style(dim=True)), *line, Segment.line())


class _Table:
    """Nothing is cut off, since the end of a cell is where its mark stands."""

    def __init__(self, rows: Sequence[Sequence[Text]], table: Node) -> None:
        self._head, *self._rows = rows
        self._aligns = [cell.align or "left" for cell in table.children[0].children]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns = zip(self._head, *self._rows, strict=True)
        needed = sum(min(max(cell.cell_len for cell in column), NARROWEST_COLUMN) + 3 for column in columns) - 3
        yield from self._row_by_row() if self._rows and needed > options.max_width else [self._grid()]

    def _grid(self) -> Table:
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style="dim")
        for label, align in zip(self._head, self._aligns, strict=True):
            grid.add_column(label, justify=align, overflow="fold")
        for row in self._rows:
            grid.add_row(*row)
        return grid

    def _row_by_row(self) -> Iterator[RenderableType]:
        for row in self._rows:
            cells = zip(self._head, row, strict=True)
            lines = (
                Text.assemble(label, ": " if label else "", cell, overflow="fold") for label, cell in cells if cell
            )
            yield _Prefixed(Group(*lines), "• ", "  ")
