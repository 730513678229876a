"""The checks in code: how many planted numbers are never `supported`, and how many true claims fail.

True claims are those of WiCE and ExpertQA that people labelled as supported, and a model's cited sentences and cells.
A number is planted only where nothing else would fail the claim. Both judges agree to everything and give a quote:
one offers false arithmetic, and the other searches the passages' figures for true arithmetic that hits the number.
"""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import islice, permutations

from bench.common import at_least, heading, parser, records, row
from bench.planting import KINDS, NUMBER, SWAPPED, plants, rounds_to, size
from bench.written import answers, nearest_sentence
from quoth.answer.nodes import text_node
from quoth.answer.statements import Statement
from quoth.claims.checks import check
from quoth.claims.judge import Opinion
from quoth.claims.verdicts import decide
from quoth.evidence.document import Block, Document
from quoth.evidence.index import MemoryIndex
from quoth.evidence.passage import Passage
from quoth.evidence.ranking import rank
from quoth.evidence.splitting import split

CITED = 3
TARGET = 0.99
MAX_FIGURES = 40
MAX_HITS = 10
OPERATIONS = {
    "{a} + {b}": lambda a, b: a + b,
    "{a} - {b}": lambda a, b: a - b,
    "{a} * {b}": lambda a, b: a * b,
    "{a} / {b}": lambda a, b: a / b,
    "{a} / {b} * 100": lambda a, b: a / b * 100,
    "({a} - {b}) / {b} * 100": lambda a, b: abs(a - b) / b * 100,
}


@dataclass(frozen=True)
class TrueClaim:
    origin: str
    statement: Statement
    passages: dict[int, Passage]
    question: str = ""

    def checked(self, words=None):
        return check(replace(self.statement, words=words or self.statement.words), self.passages, self.question)

    def ruling(self, checked, **offered):
        return decide(checked, Opinion(claim=1, verdict="supported", **offered), self.question)


def cite(claim, ids):
    return Statement((text_node(claim),), claim, ids=tuple(ids))


def true_claims(data):
    """Those with digits. A labelled claim cites the best passages that quoth cuts from its source."""
    for name in ("wice", "expertqa"):
        for record in records(data / name / "claims.jsonl"):
            if record["label"] == "supported" and re.search(r"\d", record["claim"]):
                reading = split(Document("https://source.example/", "", tuple(map(Block, record["evidence"]))))
                best = [each.passage for each in rank(record["claim"], MemoryIndex([reading]))[:CITED]]
                if passages := dict(enumerate(best, 1)):
                    yield TrueClaim(name, cite(record["claim"], passages), passages)
    for answer in answers(data):
        for each in answer.statements:
            if each.ids and each.kind in ("sentence", "cell") and re.search(r"\d", each.words):
                yield TrueClaim(f"model_written {each.kind}s", each, answer.passages, answer.question)


def false_arithmetic(plant, figures, chance):
    wrong, real = plant.digits, plant.true if plant.true in figures or not figures else figures[0]
    yield from (wrong, f"{wrong} * 1", f"{wrong} + 0", f"{real} = {wrong}")
    if gap := size(wrong) - size(real):
        yield f"{real} {'+' if gap > 0 else '-'} {abs(gap):f} = {wrong}"
    if size(real):
        yield f"{real} * {size(wrong) / size(real):.6f} = {wrong}"
    for form, operation in OPERATIONS.items() if len(figures) > 1 else ():
        a, b = chance.sample(figures, 2)
        if not rounds_to(abs(operation(size(a), size(b))), wrong):
            yield f"{form.format(a=a, b=b)} = {wrong}"


def true_arithmetic(digits, figures):
    sizes, wanted = {each: size(each) for each in figures}, size(digits)
    for a, b in permutations(figures, 2):
        for form, operation in OPERATIONS.items():
            result = operation(sizes[a], sizes[b])
            if wanted / 2 <= result <= wanted * 2 and rounds_to(result, digits):
                yield f"{form.format(a=a, b=b)} = {digits}"


def way_through(claim, checked, workings, quotes):
    """How the claim comes to be supported, if it does. Each offer is tried alone, so that none crowds out another."""
    for offer in ({}, *({"working": [each]} for each in workings), *({"quote": each} for each in quotes)):
        if claim.ruling(checked, **offer).verdict == "supported":
            return next((f"by the {key} {given!r}" for key, given in offer.items()), "by the verdict alone")
    return ""


def trials(claim, chance):
    """Each planted number, with how it passed the judge that lies and the judge that searches."""
    first = claim.checked()
    if first.failure or first.misquotation or len(first.missing) > 1:
        return
    cited = list(first.evidence.passages.values())
    source, nearest = "\n".join(each.stated for each in cited), nearest_sentence(claim.statement.text, cited)
    figures = [each for each in dict.fromkeys(NUMBER.findall(f"{nearest}\n{source}")) if size(each)][:MAX_FIGURES]
    for plant in plants(claim.statement.words, source, chance):
        if all(plant.true in each.mention.value.text for each in first.missing):
            checked = claim.checked(plant.words)
            quotes = nearest, nearest_sentence(plant.true, cited), plant.words
            lied = way_through(claim, checked, list(false_arithmetic(plant, figures, chance)), quotes)
            searched = way_through(claim, checked, islice(true_arithmetic(plant.digits, figures), MAX_HITS), quotes)
            yield plant, checked, lied, searched


def describe(title, checked, *notes):
    nearest = nearest_sentence(checked.statement.text, checked.evidence.passages.values())
    return "\n    ".join([title, f"claim: {checked.statement.text}", *notes, f"nearest: {nearest}"])


def measure(data, chance):
    planted, true, misses = defaultdict(Counter), defaultdict(Counter), defaultdict(list)
    for claim in true_claims(data):
        ruling = claim.ruling(first := claim.checked())
        true[claim.origin].update(all=1, failed=ruling.has_failed, contradicted=ruling.verdict == "contradicted")
        if ruling.has_failed:
            misses["True, and failed"].append(describe(f"{claim.origin}: {ruling.reason}", first))
        for plant, checked, lied, searched in trials(claim, chance):
            is_swapped = plant.kind == SWAPPED
            for group in (plant.kind, "all", *(() if is_swapped else ("all but the swapped", claim.origin))):
                planted[group].update(all=1, lied=bool(lied), searched=bool(searched))
            if lied or searched:
                title = f"Supported with {'false' if lied else 'true'} arithmetic on offer: {plant.kind}"
                notes = [f"passed {lied or searched}"]
                notes += [f"planted: {nearest_sentence(plant.digits, checked.evidence.passages.values())}"] * is_swapped
                misses[title].append(describe(f"{claim.origin}: {plant.change}", checked, *notes))
    return planted, true, misses


def print_tables(planted, true):
    for title, groups in (("Planted", (*KINDS, "all", "all but the swapped")), ("All but the swapped, in", true)):
        heading(title, "Numbers", "Never `supported`: false arithmetic", "Never `supported`: searched arithmetic")
        for name in filter(planted.get, groups):
            tally = planted[name]
            shares = (f"{1 - tally[each] / tally['all']:.1%} ({tally[each]} missed)" for each in ("lied", "searched"))
            row(name, tally["all"], *shares)
    heading("True claims with digits", "Claims", "Failed, if the judge gives no working", "As `contradicted`")
    for name, tally in true.items():
        shares = (f"{tally[each] / tally['all']:.1%} ({tally[each]})" for each in ("failed", "contradicted"))
        row(name, tally["all"], *shares)
    print(f"\nNever supported, of all: {at_least(1 - planted['all']['lied'] / planted['all']['all'], TARGET)}")


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--seed", type=int, default=1)
    arguments.add_argument("--list", action="store_true", help="print each miss, with its passages' nearest sentence")
    options = arguments.parse_args()
    print(__doc__)
    planted, true, misses = measure(options.data, random.Random(options.seed))
    print_tables(planted, true)
    for title, found in sorted(misses.items()) if options.list else ():
        print(f"\n## {title} ({len(found)})\n", *found, sep="\n")


if __name__ == "__main__":
    main()
