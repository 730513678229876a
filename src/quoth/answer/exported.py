"""The answer alone, out of a document that quoth exported. What quoth wrote around it makes no claim of its own."""

import re
from collections.abc import Sequence

from quoth.answer.marks import VERDICT_MARK
from quoth.answer.nodes import Node, cited_in, transformed, words_of
from quoth.answer.parsing import Blocks, parse
from quoth.answer.rendering import render
from quoth.wording import LANGUAGES

# The first thing under an export's title. Releases before this one began it with the count.
SIGNATURE = "quoth"
STANDING_WITHIN = 3

_CONFIDENCE = "|".join(each for words in LANGUAGES.values() for each in words.confidence.values())
_STANDING = re.compile(rf"(?:^{SIGNATURE} · .*| · )(?:{_CONFIDENCE})$")
_USAGE = re.compile(rf"{SIGNATURE} · \w+ · .* · run \w+")
_APPENDICES = {
    heading
    for words in LANGUAGES.values()
    for heading in (words.conflicts, words.failed, words.revisions, words.gaps, words.files, words.references)
}
_NOTICES = tuple(each for words in LANGUAGES.values() for each in (*words.statuses.values(), words.embedded))


def without_export_parts(blocks: Blocks) -> Blocks:
    """Any other report stays as it is."""
    opening = [place for place, block in enumerate(blocks[:STANDING_WITHIN]) if _STANDING.search(words_of([block]))]
    if not opening:
        return blocks
    body: list[Node] = []
    for block in blocks[opening[0] + 1 :]:
        text = words_of([block])
        if (block.kind == "heading" and text in _APPENDICES) or _USAGE.fullmatch(text):
            break
        if body or cited_in([block]) or not text.startswith(_NOTICES):
            body.append(block)
    # Parsed again, since a mark that was read as text may have begun a sentence.
    return parse(render(transformed(body, "text", _without_marks)), is_draft=True)


def _without_marks(text: Node) -> Sequence[Node]:
    return [text.changed(text=VERDICT_MARK.sub("", text.text))]
