"""The checks on answers that a capable model wrote in real jobs. Nearly all of their statements are true.

A value that is not found as written needs the judge's arithmetic or quote. A statement fails whatever the judge says
if no verdict that fits a statement of fact can pass it. Only calling it advice, or no claim, might.
With OPENAI_BASE_URL set, the configured model also judges and repairs each answer.
"""

import asyncio
import contextlib
import os
from collections import Counter
from itertools import islice

from bench.checks import MAX_FIGURES, describe, true_arithmetic
from bench.common import heading, parser, row
from bench.planting import NUMBER, size
from bench.written import answers, nearest_sentence
from quoth import Researcher
from quoth.claims.checker import Checker
from quoth.claims.checks import check
from quoth.claims.judge import ModelJudge, Opinion
from quoth.claims.verdicts import decide
from quoth.errors import QuothError
from quoth.models.caller import ModelCaller
from quoth.researcher.find import unrecorded_run
from quoth.runs.request import RunRequest

COLUMNS = ("Statements", "Not found as written", "Of those, no working found", "Fail whatever the judge says")


def ruling(checked, answer, holding, **offered):
    """The better of the two verdicts that pass a statement of fact."""
    opinions = (Opinion(claim=1, verdict=each, **offered) for each in ("supported", "inference"))
    return min((decide(checked, each, answer.question, holding) for each in opinions), key=lambda each: each.has_failed)


def is_explained(checked, answer, holding):
    """Whether a quote, or one step of arithmetic for each value, can pass it. A judge may know a longer way."""
    cited = checked.evidence.passages.values()
    nearest = nearest_sentence(checked.statement.text, cited)
    source = "\n".join([nearest, *(each.stated for each in cited), answer.question])
    figures = [each for each in dict.fromkeys(NUMBER.findall(source)) if size(each)][: 5 * MAX_FIGURES]
    values = (digits for each in checked.missing for digits in NUMBER.findall(each.mention.value.text)[:1])
    working = [hit for each in values for hit in islice(true_arithmetic(each, figures), 3)]
    return not ruling(checked, answer, holding, working=working, quote=nearest).has_failed


def in_code(answer):
    """Each statement's columns, and its description."""
    checks = [check(each, answer.passages, answer.question) for each in answer.statements]
    holding = [each.statement.text for each in checks if ruling(each, answer, ()).support]
    for checked in checks:
        ruled = ruling(checked, answer, holding)
        has_address = any(each.mention.value.kind == "url" for each in checked.missing)
        is_lost = ruled.has_failed and bool(
            checked.failure or (checked.misquotation and checked.statement.ids) or has_address or not checked.missing
        )
        is_open = bool(checked.missing) and not is_explained(checked, answer, holding)
        values = "; ".join(each.mention.value.text for each in checked.missing)
        outcome = f"with no working: {ruled.verdict or 'no claim'}, {ruled.reason}"
        note = describe(f"answer {answer.name}, {checked.statement.kind}: {values}", checked, outcome)
        yield dict(zip(COLUMNS, (True, bool(checked.missing), is_open, is_lost), strict=True)), note


def print_code(written, *, lists):
    heading("Answer", *COLUMNS)
    total, notes = Counter(), {name: [] for name in COLUMNS[1:]}
    for answer in written:
        tally = Counter()
        for columns, note in in_code(answer):
            tally.update(name for name in COLUMNS if columns[name])
            if worst := next((name for name in reversed(notes) if columns[name]), None):
                notes[worst].append(note)
        row(answer.name, *(tally[name] for name in COLUMNS))
        total += tally
    row("all", *(total[name] for name in COLUMNS))
    for name, found in reversed(notes.items()) if lists else ():
        print(f"\n## {name} ({len(found)} not listed above)\n", *found, sep="\n")


async def judged(answer, services):
    settings = services.settings
    run = unrecorded_run(RunRequest(question=answer.question), services, lambda event: None)
    run.passages.update(answer.passages)
    writer = ModelCaller(run, "writer", services.model(settings.model_name))
    judge = ModelJudge(ModelCaller(run, "judge", services.model(settings.judge_model_name or settings.model_name)))
    async with contextlib.aclosing(Checker(writer, judge, answer.question)) as checker:
        result = await checker.finish(answer.draft)
    await run.flush()
    if result.judge_error:
        raise result.judge_error
    return result


async def print_verdicts(written):
    total, repaired = Counter(), 0
    async with Researcher().services() as services:
        for answer in written:
            result = await judged(answer, services)
            print(f"\n## Answer {answer.name}\n")
            for claim in result.claims:
                print(f"{claim.verdict}: {claim.text}{claim.reason and f' ({claim.reason})'}")
            for each in result.revisions:
                print(f"repaired: {each.old} -> {each.new} ({each.reason})")
            total.update(each.verdict for each in result.claims)
            repaired += len(result.revisions)
    heading("Verdict", "Claims")
    for verdict, claims in (*total.most_common(), ("supported only after a repair", repaired)):
        row(verdict, claims)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--list", action="store_true", help="print each miss, with its passages' nearest sentence")
    options = arguments.parse_args()
    print(__doc__)
    written = list(answers(options.data))
    print_code(written, lists=options.list)
    if os.environ.get("OPENAI_BASE_URL"):
        try:
            asyncio.run(print_verdicts(written))
        except QuothError as error:
            raise SystemExit(f"FAILED: {error}") from None


if __name__ == "__main__":
    main()
