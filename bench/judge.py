"""The configured judge on claims that people labelled: balanced accuracy of supported against the rest.

Half of each seeded sample is supported. A claim cites the best passages that quoth cuts from its source, and goes to
the judge alone, with no check in code to overrule the verdict. A reply with no usable verdict counts as not supported.
"""

import asyncio
import time
from statistics import mean

from bench.checks import CITED, cite
from bench.common import count, heading, parser, records, row, sample
from quoth import Researcher
from quoth.claims.checks import check
from quoth.claims.judge import Case, ModelJudge
from quoth.errors import QuothError, UnusableReply
from quoth.evidence.document import Block, Document
from quoth.evidence.index import MemoryIndex
from quoth.evidence.ranking import rank
from quoth.evidence.splitting import split
from quoth.models.caller import ModelCaller
from quoth.researcher.find import unrecorded_run
from quoth.runs.request import RunRequest

SETS = ("wice", "expertqa", "fever_symmetric")
QUESTION = "What do the sources say?"
WORD_OVERLAP = "0.58 to 0.72"


async def verdict(services, model, record):
    run = unrecorded_run(RunRequest(question=QUESTION), services, lambda event: None)
    reading = split(Document("https://source.example/", "", tuple(map(Block, record["evidence"]))))
    best = [each.passage for each in rank(record["claim"], MemoryIndex([reading]))] or reading.passages
    statement = cite(record["claim"], [run.id_of(each) for each in best[:CITED]])
    try:
        case = Case(QUESTION, [check(statement, run.passages, QUESTION)])
        opinions = (await ModelJudge(ModelCaller(run, "judge", model)).verdicts(case)).verdicts
    except UnusableReply:
        return None
    return next((each.verdict for each in opinions if each.claim == 1), None)


async def print_row(name, claims, size, services, model):
    sides = [[each for each in claims if (each["label"] == "supported") == side] for side in (True, False)]
    half, began = min(max(1, size // 2), *map(len, sides)), time.monotonic()
    true, false = [[await verdict(services, model, each) for each in sample(side, half)] for side in sides]
    passed, stopped = mean(each == "supported" for each in true), mean(each != "supported" for each in false)
    shares = (f"{each:.2f}" for each in ((passed + stopped) / 2, passed, stopped))
    row(name, 2 * half, *shares, (true + false).count(None), f"{(time.monotonic() - began) / (2 * half):.1f}")


async def measure(options):
    async with Researcher().services() as services:
        model = services.model(options.model or services.settings.judge_model_name or services.settings.model_name)
        print(f"The judge is {model.name}. The first set's time includes loading it.")
        accuracy = f"Balanced accuracy (word overlap: {WORD_OVERLAP})"
        heading("Set", "Claims", accuracy, "Supported, passed", "Others, stopped", "Unusable", "Seconds a claim")
        for name in SETS:
            await print_row(name, records(options.data / name / "claims.jsonl"), options.claims, services, model)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--claims", type=count, default=100, help="of each set (default: %(default)s)")
    arguments.add_argument("--model", help="default: JUDGE_MODEL_NAME, else MODEL_NAME; local: is the embedded one")
    options = arguments.parse_args()
    print(__doc__)
    try:
        asyncio.run(measure(options))
    except QuothError as error:
        raise SystemExit(f"FAILED: {error}") from None


if __name__ == "__main__":
    main()
