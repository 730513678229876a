"""Finding a claim's support: the sentences and cells of its passages that bear it out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from quoth.answer.statements import Statement
from quoth.claims.checks import check
from quoth.claims.evidence import Evidence, Part
from quoth.claims.mentions import telling_terms
from quoth.claims.quotations import is_verbatim
from quoth.runs.result import CitedPassage, Claim, Support

MAX_PARTS = 4
# A further sentence is support if it brings this many of the claim's words that the others lack.
NEW_TERMS = 2
# With less of a claim's words in its passages, as across languages, code needs the judge's quotation to find the place.
FINDABLE_SHARE = 0.5

Located = tuple[int, Part]


def is_findable(statement: Statement, evidence: Evidence) -> bool:
    wanted = telling_terms(statement.words)
    return bool(wanted) and len(wanted & evidence.terms) / len(wanted) >= FINDABLE_SHARE


def quoted_parts(quotation: str, evidence: Evidence) -> list[Located]:
    """Those that hold these words, or that these words hold."""
    pieces = [piece for piece in quotation.replace("…", "...").split("...") if piece.strip()]
    return [
        (number, part)
        for number, part in _located(evidence)
        if any(
            is_verbatim(piece, part.text) or (len(part.text) > 20 and is_verbatim(part.text, piece)) for piece in pieces
        )
    ][:MAX_PARTS]


def find_support(statement: Statement, evidence: Evidence, anchors: Iterable[Located] = ()) -> tuple[Support, ...]:
    """`anchors` are known to be part of it. Where nothing more exact is found, it is the first passage as a whole."""
    chosen, candidates = list(dict.fromkeys(anchors)), _located(evidence)
    wanted, setting = telling_terms(statement.words), telling_terms(f"{statement.labels} {statement.context}")

    def gain(candidate: Located) -> tuple[int, int, int]:
        _, part = candidate
        lacking = wanted.difference(*(each.terms | each.label_terms for _, each in chosen))
        return len(part.terms & lacking), len((part.terms | part.label_terms) & (wanted | setting)), -len(part.text)

    while candidates and len(chosen) < MAX_PARTS:
        best = max(candidates, key=gain)
        if gain(best)[0] < (NEW_TERMS if chosen else 1) and (chosen or not gain(best)[1]):
            break
        chosen.append(best)
    chosen += [each for each in candidates if each not in chosen and _completes(each, chosen, wanted)]
    if statement.kind != "cell":  # Each citation is to open something of its own passage.
        for cited in (each for each in statement.ids if each not in dict(chosen)):
            best = max((each for each in candidates if each[0] == cited), key=gain, default=(0, Part("")))
            chosen += [best] if gain(best)[1] else []
    if not chosen:
        first = list(evidence.passages.items())[:1]
        return tuple(
            Support(passage=number, quote=each.stated, start=len(each.text) - len(each.stated))
            for number, each in first
        )
    return tuple(
        sorted((_as_support(*each) for each in dict.fromkeys(chosen)), key=lambda each: (each.passage, each.start))
    )


def closest_support(
    claim: Claim, passages: Mapping[int, CitedPassage], statement: Statement | None = None
) -> tuple[Support, ...]:
    """For a stored claim that has none: the words of its passages that are closest to it."""
    cited = {each: passages[each].as_passage() for each in claim.passages if each in passages}
    checked = check(replace(statement or Statement((), claim.text), ids=tuple(cited), nearby=()), cited, "")
    return find_support(checked.statement, checked.evidence, checked.anchors)


def _completes(candidate: Located, chosen: Sequence[Located], wanted: frozenset[str]) -> bool:
    """The line that introduces a list's item, and the figures of a row of which only labels were chosen."""
    number, part = candidate
    beside = [each.segment for passage, each in chosen if passage == number and each.segment]
    if not (segment := part.segment) or not beside:
        return False
    if not segment.is_cell:
        return part.text.endswith((":", "：")) and bool(part.terms & wanted) and segment.start < beside[0].start
    row = [each for each in beside if each.is_cell and each.line == segment.line]
    return bool(row and segment.is_figure) and not any(each.is_figure for each in beside)


def _located(evidence: Evidence) -> list[Located]:
    return [(number, part) for number, part in evidence.parts if number and part.segment]


def _as_support(passage: int, part: Part) -> Support:
    assert part.segment
    return Support(passage=passage, quote=part.text, start=part.segment.start)
