"""A result on a terminal."""

from collections.abc import Iterable, Iterator, Mapping

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from quoth.answer.nodes import Node
from quoth.cli.drawing import draw_blocks, draw_line
from quoth.cli.output import harmless
from quoth.report import summary
from quoth.report.presentation import Presentation, ShownRevision, Source, present
from quoth.runs.result import CitedPassage, Claim, Result
from quoth.wording import ENGLISH


def print_pretty(result: Result) -> None:
    console, shown = Console(highlight=False), present(result)
    if warning := summary.warning(result):
        console.print(_text(f"\n{warning}", "bold yellow"))
    if shown.blocks:
        console.print()
        console.print(draw_blocks(shown.blocks))
    if shown.sources:
        console.print(f"\n[bold]{'Sources' if result.claims else ENGLISH.closest}")
        passages = {each.id: each for each in result.passages}
        for source in summary.sources_to_list(result, shown.sources):
            _print_source(console, source, passages)
    for title, style, entries in _findings(result, shown):
        if entries:
            console.print(_text(f"\n{title}", style))
            console.print(_indented(Text("\n", overflow="fold").join(entries)))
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
        for link in summary.links(passage):
            _print_link(console, link)


def _findings(result: Result, shown: Presentation) -> Iterator[tuple[str, str, list[Text]]]:
    failed = [_failure(each, shown.claim_citations[each.id]) for each in summary.failed_claims(result)]
    yield ENGLISH.failed, "bold red", failed
    yield ENGLISH.revisions, "bold", list(map(_revision, shown.revisions))
    yield "Gaps", "bold yellow", [_text(gap.target) + _text(f": {gap.reason}", "dim") for gap in result.gaps]


def _failure(claim: Claim, citations: Iterable[Node]) -> Text:
    return _text(f"{claim.text} ") + draw_line(citations) + _text(f"\n{claim.verdict}: {claim.reason}", "red")


def _revision(revision: ShownRevision) -> Text:
    old = draw_line([Node(kind="strike", children=revision.old)])
    return old + _text(" → ") + draw_line(revision.new) + _text(f"\n{revision.reason}", "dim")


def _print_source(console: Console, source: Source, passages: Mapping[int, CitedPassage]) -> None:
    _print_title(console, source.number, source.passage, summary.inputs_of(source))
    for excerpt in source.excerpts:
        passage = passages[excerpt.passage]
        if excerpt.blocks:
            console.print(_indented(draw_blocks(excerpt.blocks, is_tight=True)))
        if links := summary.links(passage):
            _print_link(console, links[0])
        elif passage.page:
            console.print(_indented(_text(summary.page_of(passage), "dim")))


def _print_title(console: Console, number: int, passage: CitedPassage, detail: str) -> None:
    facts = ", ".join(filter(None, (summary.source_facts(passage), detail)))
    console.print(_text(f"[{number}] ", "cyan") + _text(passage.title, "bold") + _text(facts and f"  {facts}", "dim"))


def _print_link(console: Console, link: str) -> None:
    # Not wrapped by us, so that it can be copied whole.
    console.print("  ", _text(link, Style(color="blue", link=harmless(link))), sep="", soft_wrap=True)


def _text(text: str, style: str | Style = "") -> Text:
    return Text.assemble((harmless(text), style), overflow="fold")


def _indented(text: RenderableType) -> Padding:
    return Padding(text, (0, 0, 0, 2), expand=False)
