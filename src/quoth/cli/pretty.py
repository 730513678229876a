"""A result on a terminal."""

import re
from collections.abc import Iterable, Mapping

from markdown_it import MarkdownIt
from rich import box
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import Markdown
from rich.padding import Padding
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text

from quoth.answer.nodes import Node, walk, words_of
from quoth.cli.output import harmless
from quoth.cli.plain import inputs_of
from quoth.report import summary
from quoth.report.presentation import Source, as_markdown, present
from quoth.runs.result import CitedPassage, Result
from quoth.wording import ENGLISH

MARKED = "yellow"

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink", "reference"])
_MARKS = re.compile(r"(\[⚠[^\]]*\]?|\[(?:\d+|inference|advice)\])")


class AnswerMarkdown(Markdown):
    """Markdown in which HTML and links stay text, and marks stand out."""

    def __init__(self, text: str) -> None:
        super().__init__("")
        self.parsed = _PARSER.parse(harmless(text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for segment in console.render(_Unmarked(self), options):
            for place, piece in enumerate(_MARKS.split(segment.text)):
                mark = Style.parse("bold red" if "⚠" in piece else "cyan") if place % 2 else None
                yield Segment(piece, (segment.style or Style()) + mark)


class _Unmarked:
    def __init__(self, markdown: Markdown) -> None:
        self._markdown = markdown

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return Markdown.__rich_console__(self._markdown, console, options)


def print_pretty(result: Result) -> None:
    console, shown = Console(highlight=False), present(result)
    if result.reason:
        console.print(_text(f"\n{summary.caveat(result)}", "bold yellow"))
    if result.answer:
        console.print()
        console.print(AnswerMarkdown(as_markdown(shown.blocks)))
    if shown.sources:
        console.print(f"\n[bold]{'Sources' if result.claims else 'Closest passages'}")
        for source in shown.sources:
            _print_source(console, source, {each.id: each for each in result.passages})
    if failed := summary.failed_claims(result):
        console.print("\n[bold red]Not supported")
        for claim in failed:
            console.print(_indented(_text(claim.text) + _text(f"\n{claim.verdict}: {claim.reason}", "red")))
    if shown.revisions:
        console.print(f"\n[bold]{ENGLISH.revisions}")
        for each in shown.revisions:
            change = _text(words_of(each.old), "strike") + _text(f" → {words_of(each.new)}")
            console.print(_indented(change + _text(f"\n{each.reason}", "dim")))
    if result.gaps:
        console.print("\n[bold yellow]Gaps")
        for gap in result.gaps:
            console.print(_indented(_text(gap.target) + _text(f": {gap.reason}", "dim")))
    if result.files:
        console.print("\n[bold]Files")
        for path in summary.file_lines(result):
            console.print("  ", _text(path), sep="", soft_wrap=True)
    if summary.is_by_small_model(result):
        console.print(_text(f"\n{summary.STRONGER_MODEL}", "dim"))
    tone = {"answered": "green", "failed": "red"}.get(result.status, "yellow")
    console.print(_text(f"\n{summary.verdict_line(result)}", tone) + _text(f" · {summary.usage_line(result)}", "dim"))


def print_passages(console: Console, passages: Iterable[CitedPassage]) -> None:
    for passage in passages:
        _print_title(console, passage.id, passage, summary.page_of(passage))
        console.print(_indented(_text(passage.text)))
        _print_links(console, passage)


def _print_source(console: Console, source: Source, passages: Mapping[int, CitedPassage]) -> None:
    _print_title(console, source.number, source.passage, inputs_of(source))
    for excerpt in source.excerpts:
        for block in excerpt.blocks:
            console.print(_indented(_table(block) if block.kind == "table" else _marked(block)))
        _print_links(console, passages[excerpt.passage])


def _print_title(console: Console, number: int, passage: CitedPassage, detail: str) -> None:
    facts = ", ".join(filter(None, (summary.source_facts(passage), detail)))
    console.print(_text(f"[{number}] ", "cyan") + _text(passage.title, "bold") + _text(facts and f"  {facts}", "dim"))


def _print_links(console: Console, passage: CitedPassage) -> None:
    # Not wrapped by us, so that it can be copied whole.
    for link in summary.links(passage):
        console.print("  ", _text(link, Style(color="blue", link=harmless(link))), sep="", soft_wrap=True)
    if passage.page and not summary.links(passage):
        console.print(_indented(_text(summary.page_of(passage), "dim")))


def _table(table: Node) -> Table:
    head, *rows = table.children
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for cell in head.children:
        drawn.add_column(_marked(cell), overflow="fold")
    for row in rows:
        drawn.add_row(*map(_marked, row.children))
    return drawn


def _marked(block: Node) -> Text:
    pieces = (
        _text("".join(node.text for node in walk([each])), MARKED if each.kind == "highlight" else "")
        for each in block.children
    )
    return sum(pieces, _text(block.text, "dim"))


def _text(text: str, style: str | Style = "") -> Text:
    return Text.assemble((harmless(text), style), overflow="fold")


def _indented(text: RenderableType) -> Padding:
    return Padding(text, (0, 0, 0, 2), expand=False)
