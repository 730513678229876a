"""FinanceBench's filings in one library: the share of a question's evidence pages among the top 15 passages."""

import asyncio
import random
import tempfile
from pathlib import Path
from statistics import mean

from bench.common import heading, parser, records, row
from bench.libraries import STAGES, at_stage, copied, ranked

HELD_OUT = Path(__file__).parent / "questions/held_out/filings.jsonl"


async def measure(researcher, questions, names):
    rankings, milliseconds = await ranked(researcher, [each["question"] for each in questions], 15)
    pages, firsts = [], []
    for question, passages in zip(questions, rankings, strict=True):
        is_right = [each.url.endswith(f"/{names[question['document']]}") for each in passages]
        found = {each.page for each, right in zip(passages, is_right, strict=True) if right}
        pages.append(len(found & set(question["pages"])) / len(question["pages"]))
        firsts.append(any(is_right[:1]))
    return f"{mean(pages):.2f}", f"{mean(firsts):.2f}", f"{milliseconds:.0f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--stage", action="append", choices=STAGES, help="only this one; repeatable")
    arguments.add_argument("--numbered", action="store_true", help="rename the files to numbers")
    arguments.add_argument("--home", type=Path, help="keep the index here, for another time")
    options = arguments.parse_args()
    files = sorted((options.data / "financebench/pdfs").glob("*.pdf"))
    numbers = random.Random(1).sample(range(100, 1000), len(files))
    names = {
        file.name: f"{number}.pdf" if options.numbered else file.name
        for file, number in zip(files, numbers, strict=True)
    }
    sets = {"FinanceBench": records(options.data / "financebench/questions.jsonl"), "Held out": records(HELD_OUT)}
    heading("Set", "Questions", "Stage", "Evidence pages", "Right filing first", "ms a query")
    with tempfile.TemporaryDirectory() as temporary:
        home = options.home or Path(temporary)
        docs = copied(files, home / ("numbered" if options.numbered else "named"), lambda file: names[file.name])
        for stage in options.stage or STAGES:
            with at_stage(stage, home, docs) as researcher:
                for name, questions in sets.items():
                    row(name, len(questions), stage, *asyncio.run(measure(researcher, questions, names)))


if __name__ == "__main__":
    main()
