"""Which of a result's claims each statement of its answer is. The result stores the answer as text."""

from collections.abc import Sequence

from quoth.answer.nodes import walk
from quoth.answer.statements import Statement
from quoth.runs.result import Claim

LOOK_AHEAD = 200
LONGEST_ROW = 50


def match_claims(said: Sequence[Statement], claims: Sequence[Claim]) -> dict[int, Claim]:
    """By the statement's place. Both are in the order of the text, and a statement that claims nothing has no claim."""
    matched: dict[int, Claim] = {}
    start = 0
    for claim in claims:
        if found := _find(claim, said[start : start + LOOK_AHEAD]):
            matched |= {statement.place: claim for statement in found}
            start = found[-1].place + 1
    return matched


def _find(claim: Claim, said: Sequence[Statement]) -> Sequence[Statement]:
    if exact := next((each for each in said if each.text == claim.text and _is_marked_as(claim, each)), None):
        return [exact]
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


def _is_marked_as(claim: Claim, statement: Statement) -> bool:
    marks = {node.verdict for node in walk(statement.content) if node.kind == "mark"}
    return claim.verdict in marks if marks else claim.verdict in ("supported", "unchecked")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
