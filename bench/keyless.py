"""Runs with no key on XQuAD, in a folder of its paragraphs from which every fifth is left out.

A question on a paragraph that is left out has no answer. The gate was fitted on every third English question, and
those are not asked here. A stated answer is right if its words have an F1 of 0.5 or more with the set's.
"""

import asyncio
import re
import tempfile
from pathlib import Path

from bench.common import count, heading, parser, records, row, sample
from bench.libraries import at_stage, keyless_scores
from quoth.evaluation.matching import match


def overlaps(question, said):
    return bool(question["answer"]) and match([said], [question["gold"]]).f1 >= 0.5


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--questions", type=count, default=150, help="of each language; default: %(default)s")
    arguments.add_argument("--language", action="append", help="default: en and zh")
    arguments.add_argument("--list", action="store_true", help="print each wrong answer")
    options = arguments.parse_args()
    heading("Language", "Questions", "Result")
    for language in options.language or ("en", "zh"):
        rows = records(options.data / f"xquad/{language}.jsonl")
        paragraphs = list(dict.fromkeys(each["paragraph"] for each in rows))
        kept = [text for number, text in enumerate(paragraphs) if number % 5]
        questions = [
            each
            | {
                "gold": each["answer"],
                "answer": re.escape(each["answer"].strip(" .。")) if each["paragraph"] in kept else None,
            }
            for each in sample([each for number, each in enumerate(rows) if number % 3], options.questions)
        ]
        with tempfile.TemporaryDirectory() as name:
            (docs := Path(name, "docs")).mkdir()
            for number, text in enumerate(kept):
                (docs / f"p{number}.md").write_text(text, encoding="utf-8")
            with at_stage("first", Path(name), docs) as researcher:
                scores = keyless_scores(researcher, questions, listing=options.list, is_right=overlaps)
                row(language, len(questions), asyncio.run(scores))


if __name__ == "__main__":
    main()
