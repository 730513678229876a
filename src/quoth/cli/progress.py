"""The words for each step of a run, whether they are then drawn in colour or written to a log."""

import json
import re
from collections.abc import Iterator
from typing import Any, Protocol

from quoth.characters import shorten
from quoth.runs import events
from quoth.runs.events import Event

THOUGHT_LENGTH = 600
SOURCES_NAMED = 4


class ProgressView(Protocol):
    def show(self, event: Event) -> None: ...

    def close(self) -> None: ...


def describe(event: Event) -> Iterator[tuple[str, str]]:
    """The lines that an event adds to the record on screen: a label and its text."""
    match event:
        case events.Thought(text=text):
            yield "Thought", shorten(text, THOUGHT_LENGTH)
        case events.Action(tool=tool, arguments=arguments):
            yield "Action", f"{tool} {_arguments(arguments)}"
        case events.Observation(summary=summary, sources=sources, gaps=gaps):
            titles = "; ".join(shorten(title, 50) for title, _ in sources[:SOURCES_NAMED] if title not in summary)
            yield "Observation", f"{summary}{titles and ': '}{titles}{'; …' * (len(sources) > SOURCES_NAMED)}"
            yield from (("Gap", f"{gap.target}: {gap.reason}") for gap in gaps if gap.reason not in summary)
        case events.Revised(old=old, new=new, reason=reason):
            yield "Revised", _revision(old, new, reason)
        case events.Started(resumed=True, run=run):
            yield "Note", f"Going on with run {run}."
        case events.Planned(questions=questions, clarification=clarification, awaiting_approval=awaiting):
            yield "Plan", "\n".join(f"{number}. {question}" for number, question in enumerate(questions, 1))
            if clarification:
                yield "Question" if awaiting else "Unclear", clarification
        case events.AgentStatus(status="working", task=task):
            yield "Working", shorten(task, THOUGHT_LENGTH)
        case events.AgentStatus(status="done" | "failed" as status, output=output) if event.agent != "writer":
            yield status.title(), shorten(output, THOUGHT_LENGTH)
        case events.Steered(text=text):
            yield "You", text
        case events.Notice(text=text):
            yield "Note", text
        case events.Debug(kind=kind, text=text):
            yield kind.title(), text


def speaker(event: Event) -> str:
    """The agent's name, in a run that has several."""
    return "" if event.agent in ("researcher", "verifier", events.SYSTEM_AGENT) else event.agent


def amount(event: events.Progress) -> str:
    if event.unit == "bytes":
        return f"{event.done / 1e6:,.0f} of {event.total / 1e6:,.0f} MB"
    return f"{event.done:,} of {event.total:,} {event.unit}"


def _revision(old: str, new: str, reason: str) -> str:
    """Without escapes, and without the ids of passages, which are not the numbers that the answer will show."""
    old, new = (re.sub(r"\\(\W)| ?\[\d+\]", r"\1", text) for text in (old, new))
    return f"{new} (its citation is corrected: {reason})" if old == new else f"{old} → {new} ({reason})"


def _arguments(arguments: dict[str, Any]) -> str:
    """In full: a query leaves the machine, so the user sees all of it."""

    def spell(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(spell, value))
        return f"\n{value}" if isinstance(value, str) and "\n" in value else json.dumps(value, ensure_ascii=False)

    return " ".join(
        f"{name}={spell(value)}" if place else spell(value) for place, (name, value) in enumerate(arguments.items())
    )
