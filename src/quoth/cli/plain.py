"""Output for pipes and logs. It cannot take text back, so it shows the checked answer and never the draft."""

import sys
import textwrap
from collections.abc import Mapping, Sequence

from quoth.answer.nodes import Node, walk, words_of
from quoth.cli.output import harmless, say
from quoth.cli.progress import amount, describe, speaker
from quoth.report import summary
from quoth.report.presentation import Source, present
from quoth.report.readable import as_readable
from quoth.runs.events import Event, Progress
from quoth.runs.result import CitedPassage, Claim, Result
from quoth.wording import ENGLISH


class PlainProgress:
    def __init__(self) -> None:
        self._tenths: dict[str, int] = {}

    def show(self, event: Event) -> None:
        lines = list(describe(event))
        if isinstance(event, Progress) and (tenth := event.done * 10 // event.total) != self._tenths.get(event.task):
            self._tenths[event.task] = tenth
            lines.append((event.task, amount(event)))
        for label, text in lines:
            who = speaker(event) and f"[{speaker(event)}] "
            print(harmless(f"{who}{label}: {text}"), file=sys.stderr)

    def close(self) -> None:
        pass


def print_plain(result: Result) -> None:
    shown, passages = present(result), {each.id: each for each in result.passages}
    sources = [_source_text(each, passages) for each in summary.sources_to_list(result, shown.sources)]
    sections = {
        "Sources" if result.claims else ENGLISH.closest: sources,
        ENGLISH.failed: [_failure(each, shown.claim_citations[each.id]) for each in summary.failed_claims(result)],
        ENGLISH.revisions: [
            f"- {words_of(each.old)}\n  → {words_of(each.new)}\n  {each.reason}" for each in shown.revisions
        ],
        "Gaps": [f"- {gap.target}: {gap.reason}" for gap in result.gaps],
        "Files": [f"- {line}" for line in summary.file_lines(result)],
    }
    parts = [summary.warning(result), as_readable(shown.blocks)]
    parts += ("\n".join([f"{title}:", *lines]) for title, lines in sections.items() if lines)
    if summary.is_by_small_model(result):
        parts.append(summary.STRONGER_MODEL)
    say("\n\n".join(filter(None, [*parts, f"{summary.verdict_line(result)} · {summary.usage_line(result)}"])))


def passage_text(passage: CitedPassage) -> str:
    return _entry(passage.id, passage, summary.page_of(passage), [passage.text, *summary.links(passage)])


def _failure(claim: Claim, citations: Sequence[Node]) -> str:
    numbers = "".join(f"[{each.number}]" if each.number else each.text for each in citations)
    return f"- {claim.text} {numbers}".rstrip() + f"\n  {claim.verdict}: {claim.reason}"


def _source_text(source: Source, passages: Mapping[int, CitedPassage]) -> str:
    lines: list[str] = []
    for excerpt in source.excerpts:
        passage = passages[excerpt.passage]
        lines += (
            *map(_block_text, excerpt.blocks),
            *(summary.links(passage) or filter(None, [summary.page_of(passage)])),
        )
    return _entry(source.number, source.passage, summary.inputs_of(source), lines)


def _block_text(block: Node) -> str:
    """A source's words as they are, but for a table, where the cell has to be marked."""
    return as_readable([block]) if block.kind == "table" else "".join(node.text for node in walk([block]))


def _entry(number: int, passage: CitedPassage, detail: str, lines: Sequence[str]) -> str:
    facts = ", ".join(filter(None, (summary.source_facts(passage), detail)))
    return f"[{number}] {passage.title}{facts and f' ({facts})'}\n" + textwrap.indent("\n".join(lines), "    ")
