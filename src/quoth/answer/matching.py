"""Which of a result's claims each statement of its answer is. The result stores the answer as text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from quoth.answer.nodes import walk
from quoth.answer.statements import Statement
from quoth.runs.result import Claim, Verdict

LOOK_AHEAD = 200
LONGEST_ROW = 50


def match_claims(said: Sequence[Statement], claims: Sequence[Claim]) -> dict[int, Claim]:
    """By the statement's place. Both are in the order of the text, and a statement that claims nothing has no claim."""
    places: defaultdict[tuple[str, Verdict | None], list[int]] = defaultdict(list)
    for statement in said:
        for verdict in _shown_as(statement):
            places[statement.text, verdict].append(statement.place)
    matched: dict[int, Claim] = {}
    start = 0
    for claim in claims:
        same = places[claim.text, claim.verdict]
        first = bisect_left(same, start)
        exact = [said[place] for place in same[first : first + LOOK_AHEAD]]
        # Of two with the same words, one may have been no claim.
        found = [next(filter(partial(_cites_as, claim), exact), exact[0])] if exact else []
        if not found or found[0].place >= start + LOOK_AHEAD:
            found = _find_loosely(claim, said[start : start + LOOK_AHEAD]) or found
        if found:
            matched |= {statement.place: claim for statement in found}
            start = found[-1].place + 1
    return matched


def _find_loosely(claim: Claim, said: Sequence[Statement]) -> list[Statement]:
    # Release 0.1.0 made one claim of a table's row, and kept some Markdown in a claim's text.
    wanted = _letters(claim.text)
    for first, statement in enumerate(said):
        row = [each for each in said[first : first + LONGEST_ROW] if each.line == statement.line]
        for label in dict.fromkeys(("", statement.row)):
            text = _letters(label)
            for length, each in enumerate(row, 1):
                if (text := text + _letters(each.words)) == wanted:
                    return row[:length]
                if not wanted.startswith(text):
                    break
    return []


def _shown_as(statement: Statement) -> set[Verdict | None]:
    return {node.verdict for node in walk(statement.content) if node.kind == "mark"} or {"supported", "unchecked"}


def _cites_as(claim: Claim, statement: Statement) -> bool:
    """A claim's passages are its statement's, and the inputs of any calculation among them."""
    return set(statement.ids) <= set(claim.passages) and bool(statement.ids) == bool(claim.passages)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
