"""A result on a terminal."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown
from rich.padding import Padding
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from quoth.cli.output import harmless
from quoth.report import summary
from quoth.runs.result import CitedPassage, Result

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink", "reference"])
_MARKS = re.compile(r"(\[⚠[^\]]*\]?|\[\d+\])")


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
    console = Console(highlight=False)
    if result.answer:
        console.print()
        console.print(AnswerMarkdown(result.answer))
    if result.passages:
        console.print(f"\n[bold]{'Sources' if result.claims else 'Closest passages'}")
        print_passages(console, result.passages)
    if failed := summary.failed_claims(result):
        console.print("\n[bold red]Not supported")
        for claim in failed:
            console.print(_indented(_text(claim.text) + _text(f"\n{claim.verdict}: {claim.reason}", "red")))
    if result.gaps:
        console.print("\n[bold yellow]Gaps")
        for gap in result.gaps:
            console.print(_indented(_text(gap.target) + _text(f": {gap.reason}", "dim")))
    if result.files:
        console.print("\n[bold]Files")
        for path in result.files:
            console.print("  ", _text(path), sep="", soft_wrap=True)
    if summary.is_by_small_model(result):
        console.print(_text(f"\n{summary.STRONGER_MODEL}", "dim"))
    tone = {"answered": "green", "failed": "red"}.get(result.status, "yellow")
    console.print(_text(f"\n{summary.verdict_line(result)}", tone) + _text(f" · {summary.usage_line(result)}", "dim"))


def print_passages(console: Console, passages: Iterable[CitedPassage]) -> None:
    for passage in passages:
        facts = summary.source_facts(passage)
        console.print(
            _text(f"[{passage.id}] ", "cyan") + _text(passage.title, "bold") + _text(facts and f"  {facts}", "dim")
        )
        console.print(_indented(_text(passage.text)))
        # Not wrapped by us, so that it can be copied whole.
        for link in summary.links(passage):
            console.print("  ", _text(link, Style(color="blue", link=harmless(link))), sep="", soft_wrap=True)


def _text(text: str, style: str | Style = "") -> Text:
    return Text.assemble((harmless(text), style), overflow="fold")


def _indented(text: Text) -> Padding:
    return Padding(text, (0, 0, 0, 2), expand=False)
