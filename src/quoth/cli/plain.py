"""Output for pipes and logs. It cannot take text back, so it shows the checked answer and never the draft."""

import sys
import textwrap

from quoth.cli.output import harmless, say
from quoth.cli.progress import amount, describe, speaker
from quoth.report import summary
from quoth.runs.events import Event, Progress
from quoth.runs.result import CitedPassage, Result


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
    sections = {
        "Sources" if result.claims else "Closest passages": list(map(passage_text, result.passages)),
        "Not supported": [f"- {each.text}\n  {each.verdict}: {each.reason}" for each in summary.failed_claims(result)],
        "Gaps": [f"- {gap.target}: {gap.reason}" for gap in result.gaps],
        "Files": [f"- {path}" for path in result.files],
    }
    parts = [result.answer, *("\n".join([f"{title}:", *lines]) for title, lines in sections.items() if lines)]
    if summary.is_by_small_model(result):
        parts.append(summary.STRONGER_MODEL)
    say("\n\n".join(filter(None, [*parts, f"{summary.verdict_line(result)} · {summary.usage_line(result)}"])))


def passage_text(passage: CitedPassage) -> str:
    facts = summary.source_facts(passage)
    body = textwrap.indent("\n".join([passage.text, *summary.links(passage)]), "    ")
    return f"[{passage.id}] {passage.title}{facts and f' ({facts})'}\n{body}"
