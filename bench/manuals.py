"""Questions on software manuals in a user's own words: how often the answer is found, and what a run with no key says.

ROOT is where the Debian packages named in bench/questions/README.md are installed or unpacked. "First" is a library
with no vectors yet, and "indexed" one after `quoth index`.
"""

import asyncio
import re
import tempfile
from pathlib import Path
from statistics import mean

from bench.common import heading, parser, records, row
from bench.libraries import STAGES, at_stage, copied, keyless_scores, matches, ranked

QUESTIONS = Path(__file__).parent / "questions"
MANUALS = {
    "postgresql": "doc/postgresql-doc-15/html/*.html",
    "postgresql-more": "doc/postgresql-doc-15/html/*.html",
    "python": "doc/python3.11/html/library/*.html",
    "handbook-en": "doc/debian-handbook/html/en-US/*.html",
    "handbook-de": "doc/debian-handbook/html/de-DE/*.html",
    "handbook-zh": "doc/debian-handbook/html/zh-CN/*.html",
    "held_out/git": "doc/git-doc/*.html",
    "held_out/sqlite": "doc/sqlite3/*.html",
    "held_out/reference": "debian-reference/*.en.html",
    "held_out/handbook-es": "doc/debian-handbook/html/es-ES/*.html",
    "held_out/handbook-ru": "doc/debian-handbook/html/ru-RU/*.html",
}
ALL_STAGES = (*STAGES, "no-key")


async def found(researcher, questions):
    answerable = [each for each in questions if each["evidence"]]
    rankings, milliseconds = await ranked(researcher, [each["question"] for each in answerable], 15)
    hits = [
        [matches(each["evidence"], passage.text) for passage in found]
        for each, found in zip(answerable, rankings, strict=True)
    ]
    return (
        f"top 3: {mean(any(each[:3]) for each in hits):.2f}; top 15: {mean(map(any, hits)):.2f}; {milliseconds:.0f} ms"
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("root", type=Path, metavar="ROOT")
    arguments.add_argument("--set", action="append", choices=MANUALS, help="only this one; repeatable")
    arguments.add_argument("--stage", action="append", choices=ALL_STAGES, help="only this one; repeatable")
    arguments.add_argument("--home", type=Path, help="keep the indexes here, for another time")
    arguments.add_argument("--list", action="store_true", help="print each wrong answer")
    options = arguments.parse_args()
    heading("Manual", "Questions", "Stage", "Result")
    with tempfile.TemporaryDirectory() as temporary:
        home = options.home or Path(temporary)
        for name in options.set or MANUALS:
            folder = options.data / "manual_questions" if name == "postgresql" else QUESTIONS
            questions = records(folder / f"{name}.jsonl")
            docs = copied((options.root / "usr/share").glob(MANUALS[name]), home / re.sub(r"\W", "-", MANUALS[name]))
            for stage in options.stage or ALL_STAGES:
                with at_stage(stage, home, docs) as researcher:
                    measure = (
                        keyless_scores(researcher, questions, listing=options.list)
                        if stage == "no-key"
                        else found(researcher, questions)
                    )
                    row(name, len(questions), stage, asyncio.run(measure))


if __name__ == "__main__":
    main()
