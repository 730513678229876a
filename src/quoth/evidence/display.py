"""Passages as a model sees them: fenced, labelled, and unable to forge an id or close the fence."""

import re
from collections import defaultdict
from collections.abc import Mapping

from quoth.evidence.passage import Passage

KIND_NOTES = {
    "snippet": " (search snippet only; the page was not read)",
    "tool": " (a model wrote this call: only what the tool adds to it is evidence)",
    "calculation": " (a model wrote the code and its labels: only the figures of its output are evidence)",
}

_LIKE_A_MARK = re.compile(r"(?<![A-Za-z0-9_])[\[【［]\s*(\d+)\s*[\]】］]")
_LIKE_THE_FENCE = re.compile(r"<(\s*/?\s*evidence)", re.IGNORECASE)


def sanitize(text: str) -> str:
    """Text from outside, on one line."""
    return _LIKE_THE_FENCE.sub(r"‹\1", _LIKE_A_MARK.sub(r"(\1)", " ".join(text.split())))


def show_passages(passages: Mapping[int, Passage]) -> str:
    """Grouped by source, best source first, each source's passages in their own order."""
    by_source: defaultdict[tuple[str, str], list[tuple[int, Passage]]] = defaultdict(list)
    for passage_id, passage in passages.items():
        by_source[passage.url, passage.kind].append((passage_id, passage))
    lines = []
    for group in by_source.values():
        first, place = group[0][1], ""
        facts = filter(None, (first.title, first.url, first.author, first.published))
        lines.append(f"Source: {sanitize(' | '.join(facts))}{KIND_NOTES.get(first.kind, '')}")
        for passage_id, passage in sorted(group, key=lambda each: each[1].position):
            here = ", ".join(filter(None, (passage.section, f"page {passage.page}" if passage.page else "")))
            if here and here not in (place, first.title):
                lines.append(f"Section: {sanitize(here)}")
            place = here
            lines.append(f"[{passage_id}] {_indented(passage.text)}")
    return "<evidence>\n" + "\n".join(lines) + "\n</evidence>" if lines else ""


def _indented(text: str) -> str:
    """Only an id starts a line."""
    return "\n  ".join(" " * (len(line) - len(line.lstrip())) + sanitize(line) for line in text.splitlines())
