"""A document's headings, as many as fit."""

from collections import Counter

from quoth.evidence.display import sanitize
from quoth.evidence.passage import SEPARATOR, Passage, SplitDocument
from quoth.evidence.terms import key_terms, share_held, terms

MAX_HEADING = 80


def outline_of(document: SplitDocument, characters: int, find: str = "") -> str:
    """In order, each with the passage at which it starts. Those that match `find` are kept first, then the longest."""
    starts: dict[str, Passage] = {}
    lengths = Counter[str]()
    for passage in (each for each in document.passages if each.main and each.section):
        for heading in passage.section.split(SEPARATOR):
            starts.setdefault(heading, passage)
            lengths[heading] += 1
    language = document.passages[0].language
    wanted = key_terms(find, language)

    def entry(heading: str) -> str:
        first = starts[heading]
        return f"{sanitize(heading[:MAX_HEADING])} ({first.position}{f', page {first.page}' if first.page else ''})"

    kept = set()
    for heading in sorted(starts, key=lambda each: (-share_held(wanted, terms(each, language)), -lengths[each])):
        if (characters := characters - len(entry(heading)) - 2) > 0:
            kept.add(heading)
    return "; ".join(entry(heading) for heading in starts if heading in kept)
