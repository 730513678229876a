"""The answer alone, out of a document that quoth exported. What quoth wrote around it makes no claim of its own."""

import re
from collections.abc import Sequence
from itertools import takewhile

from quoth.answer.marks import VERDICT_MARK
from quoth.answer.nodes import Node, transformed, words_of
from quoth.answer.parsing import Blocks, parse
from quoth.answer.rendering import render
from quoth.wording import LANGUAGES

# The first thing under an export's title. Release 0.1.0 began that line with the count.
SIGNATURE = "quoth"
STANDING_WITHIN = 3

_WORDINGS = LANGUAGES.values()
_CONFIDENCE = "|".join(each for words in _WORDINGS for each in words.confidence.values())
_STANDING = re.compile(rf"(?:^{SIGNATURE} · .*|\d.* · )(?:{_CONFIDENCE})$")
_USAGE = re.compile(rf"{SIGNATURE} · \w+ · .* · run \w+")
_NOTICES = tuple(each for words in _WORDINGS for each in (*words.statuses.values(), words.embedded))
_FIRST_CHART = tuple(words.chart.format(1) for words in _WORDINGS)
_FAILURES = {heading for words in _WORDINGS for heading in (words.conflicts, words.failed)}
_APPENDIX_ORDER = {
    heading: place
    for words in _WORDINGS
    for place, heading in enumerate(
        (words.conflicts, words.failed, words.revisions, words.gaps, words.files, words.references)
    )
}


def without_export_parts(blocks: Blocks) -> Blocks:
    """Any other report stays as it is."""
    opening = [place for place, block in enumerate(blocks[:STANDING_WITHIN]) if _STANDING.search(words_of([block]))]
    if not opening:
        return blocks
    body = [block for block in blocks[opening[0] + 1 :] if not _USAGE.fullmatch(words_of([block]))]
    while body and words_of(body[:1]).startswith(_NOTICES):
        body.pop(0)
    appendices = _appendices(body)
    end = min(appendices, default=len(body))
    answer = takewhile(lambda block: not words_of([block]).startswith(_FIRST_CHART), body[:end])
    added = (block for place, block in enumerate(body[end:], end) if place not in appendices)
    # Parsed again, since a mark that was read as text may have begun a sentence.
    return parse(render(transformed((*answer, *added), "text", _without_marks)), is_draft=True)


def _appendices(body: Sequence[Node]) -> set[int]:
    """The places of their blocks. They come once each and in order, unlike an answer's own section "Not supported"."""
    places: set[int] = set()
    following, limit = len(_APPENDIX_ORDER), len(body)
    for start in reversed(range(len(body))):
        heading = words_of([body[start]]) if body[start].kind == "heading" else ""
        if _APPENDIX_ORDER.get(heading, following) < following:
            end = next((each for each in range(start + 1, limit) if 0 < body[each].level <= body[start].level), limit)
            if heading not in _FAILURES or "⚠" in words_of(body[start:end]):
                places.update(range(start, end))
                following, limit = _APPENDIX_ORDER[heading], start
    return places


def _without_marks(text: Node) -> Sequence[Node]:
    return [text.changed(text=VERDICT_MARK.sub("", text.text))]
