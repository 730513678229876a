"""The answer alone, out of a document that quoth exported. What quoth wrote around it makes no claim of its own."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from quoth.answer.marks import VERDICT_MARK
from quoth.answer.nodes import Node, sections, transformed, words_of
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
    kept = reversed(list(_answer_from_the_end(sections(body))))
    # Parsed again, since a mark that was read as text may have begun a sentence.
    return parse(render(transformed((block for each in kept for block in each), "text", _without_marks)), is_draft=True)


def _answer_from_the_end(parts: Sequence[Blocks]) -> Iterator[Blocks]:
    """Appendices come once each and in order. That tells them from an answer's own section "Not supported"."""
    following = len(_APPENDIX_ORDER)
    for section in reversed(parts):
        heading = words_of(section[:1]) if section[0].kind == "heading" else ""
        place = _APPENDIX_ORDER.get(heading, following)
        if place < following and (heading not in _FAILURES or "⚠" in words_of(section)):
            following = place
        else:
            yield tuple(takewhile(lambda block: not words_of([block]).startswith(_FIRST_CHART), section))


def _without_marks(text: Node) -> Sequence[Node]:
    return [text.changed(text=VERDICT_MARK.sub("", text.text))]
