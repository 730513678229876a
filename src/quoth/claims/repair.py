"""One try at mending the claims that failed. It may correct a citation, a value or a quotation, and nothing else."""

import re
from collections.abc import Mapping

from quoth import spellings
from quoth.answer.nodes import Node, cite_nodes, cited_in, text_node
from quoth.answer.parsing import parse_line
from quoth.answer.rendering import render_line
from quoth.answer.statements import Statement
from quoth.claims.checks import evidence_for
from quoth.claims.mentions import telling_terms
from quoth.claims.normalising import normalise
from quoth.claims.quotations import quotations_in
from quoth.claims.support import is_findable
from quoth.claims.units import UNIT_WORD
from quoth.claims.values import find_values
from quoth.evidence.display import show_passages
from quoth.evidence.index import MemoryIndex
from quoth.evidence.passage import Passage, with_inputs
from quoth.evidence.ranking import rank
from quoth.evidence.terms import terms, words
from quoth.models.caller import ModelCaller
from quoth.models.prompts import render
from quoth.runs.result import Record

MAX_REPAIRS = 20
CANDIDATES = 2
CONSIDERED = 20
# Of a quotation's terms, the share that its correction must keep.
SAME_QUOTATION = 0.5

_PART_OF_A_VALUE = re.compile(
    rf"(?:(?<![a-z])(?:{'|'.join(spellings.HEDGES.values())}) ?)?[$€£¥+-]*\0+(?:[ -]?(?:{UNIT_WORD}))?", re.IGNORECASE
)


class Repair(Record):
    claim: int
    sentence: str


class Repairs(Record):
    repairs: list[Repair]


async def propose_repairs(writer: ModelCaller, question: str, failed: Mapping[Statement, str]) -> list[Statement]:
    """`failed` has the reasons. Gives the new statements, each in the place of an old one. They are not checked yet."""
    run, faults = writer.run, [each for each in failed if each.kind != "code"][:MAX_REPAIRS]
    if not faults:
        return []
    index = MemoryIndex.of(run.passages.values())
    likely = {each: list(map(run.id_of, _candidates(each, index, run.passages))) for each in faults}
    ids = {number for each in faults for number in (*each.ids, *likely[each]) if number in run.passages}
    task = render(
        "repair_task",
        question=question,
        passages=show_passages({each: run.passages[each] for each in sorted(with_inputs(ids, run.passages))}),
        faults=[(each, render_line(each.content), failed[each]) for each in faults],
    )
    offers = {each.claim: each.sentence for each in (await writer.ask_json(Repairs, render("repair"), task)).repairs}
    repairs = []
    for number, old in enumerate(faults, 1):
        if not (content := parse_line(offers.get(number, ""))):
            continue
        new = old.reworded(content)
        # Some models never write marks. What one stands by, after seeing the passages, is tried against the best.
        if not new.ids and is_findable(new, evidence_for(tuple(likely[old][:1]), run.passages)):
            new = old.reworded(with_citations(content, likely[old][:1]))
        if (new.words, new.ids) != (old.words, old.ids) and says_the_same(old, new):
            repairs.append(new)
    return repairs


def _candidates(statement: Statement, index: MemoryIndex, passages: Mapping[int, Passage]) -> list[Passage]:
    """The closest passages, and one with the words that the cited ones lack, such as the name behind an "it"."""
    ranked = [each.passage for each in rank(statement.text, index)[:CONSIDERED]]
    cited = [passages[each] for each in statement.ids if each in passages]
    lacking = telling_terms(statement.text).difference(*(telling_terms(each.text) for each in cited))
    others = (each for each in ranked if each not in cited)
    supplying = max(others, key=lambda each: len(lacking & telling_terms(each.text)), default=None)
    return list(dict.fromkeys((*ranked[:CANDIDATES], *filter(None, [supplying]))))


def with_citations(content: tuple[Node, ...], ids: list[int]) -> tuple[Node, ...]:
    return content if cited_in(content) or not ids else (*content, text_node(" "), *cite_nodes(ids))


def says_the_same(old: Statement, new: Statement) -> bool:
    """Whether the two differ in nothing but their values and the wording of their quotations."""
    quoted, requoted = quotations_in(old), quotations_in(new)
    if old.kind == "quotation" or len(quoted) == len(requoted):
        if not all(map(_is_same_quotation, quoted, requoted)):
            return False
        return _frame(old.words, quoted) == _frame(new.words, requoted)
    return _frame(old.words, []) == _frame(new.words, [])  # Only the quotation marks went.


def _is_same_quotation(old: str, new: str) -> bool:
    before, after = (set(terms(each, "en").split()) for each in (old, new))
    return len(before & after) >= SAME_QUOTATION * max(len(before), len(after))


def _frame(text: str, quotations: list[str]) -> list[str]:
    """Its words, with one blank for each value and quotation."""
    for quotation in quotations:
        text = text.replace(quotation, "\0")
    text = normalise(text)
    for value in reversed(find_values(text)):
        if value.spelling != "loose" and (value.kind != "identifier" or re.search(r"\d", value.text)):
            text = f"{text[: value.start]}\0{text[value.end :]}"
    return words(_PART_OF_A_VALUE.sub(" 0 ", text))
