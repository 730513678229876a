"""How often `Researcher.find` ranks the gold paragraphs first, in a folder that holds one file for each paragraph.

All of a set's paragraphs are pooled, and a paragraph counts once however many passages it is cut into. The baseline is
bm25s with each language's stemmer, and bigrams for Chinese. Times leave out indexing and the first query.
"""

import asyncio
import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import bm25s
import Stemmer

from bench.common import at_least, count, heading, parser, records, row, sample
from bench.libraries import STAGES, at_stage, ranked

LANGUAGES = ("en", "zh", "de", "ru", "ar", "es")
SETS = ("hotpotqa", "xquad", "musique")
PASSAGES = 40


@dataclass(frozen=True)
class Question:
    text: str
    gold: set[int]
    kind: str = ""


@dataclass(frozen=True)
class Task:
    name: str
    language: str
    documents: list[str]
    questions: list[Question]
    top: int
    target: float | None


def multi_hop(name, rows, top, target):
    numbers = {}

    def gold(paragraphs):
        placed = [numbers.setdefault(f"# {each['title']}\n\n{each['text']}", len(numbers)) for each in paragraphs]
        return {number for number, each in zip(placed, paragraphs, strict=True) if each["is_supporting"]}

    questions = [Question(each["question"], gold(each["paragraphs"]), each["type"]) for each in rows]
    return Task(name, "en", list(numbers), questions, top, target)


def xquad(language, rows):
    numbers = {}
    questions = [Question(each["question"], {numbers.setdefault(each["paragraph"], len(numbers))}) for each in rows]
    return Task(f"xquad {language}", language, list(numbers), questions, 3, 0.98)


def tasks(data, names, size):
    if "hotpotqa" in names:
        yield multi_hop("hotpotqa", sample(records(data / "hotpotqa/questions.jsonl"), size), 5, 0.90)
    for language in LANGUAGES if "xquad" in names else ():
        yield xquad(language, sample(records(data / f"xquad/{language}.jsonl"), size))
    if "musique" in names:
        yield multi_hop("musique", sample(records(data / "musique/questions.jsonl"), size), 10, 0.6)


def by_bm25(task):
    """For each question, the documents' numbers in order, and the milliseconds that one takes."""
    stemmer = None if task.language == "zh" else Stemmer.Stemmer(task.language)

    def tokens(text):
        if stemmer:
            stopwords = "en" if task.language == "en" else None
            return bm25s.tokenize(text, stopwords=stopwords, stemmer=stemmer, return_ids=False, show_progress=False)[0]
        return re.findall(r"(?=([\u4e00-\u9fff]{2}))", text) + re.findall(r"[a-z0-9]+", text.lower())

    index = bm25s.BM25()
    index.index(list(map(tokens, task.documents)), show_progress=False)
    top = min(task.top, len(task.documents))
    began = time.monotonic()
    found = [index.retrieve([tokens(each.text)], k=top, show_progress=False) for each in task.questions]
    return [each.documents[0].tolist() for each in found], 1000 * (time.monotonic() - began) / len(found)


def by_quoth(task, home, stage):
    with at_stage(stage, home, home / "docs") as researcher:
        rankings, milliseconds = asyncio.run(ranked(researcher, [each.text for each in task.questions], PASSAGES))
    return [list(dict.fromkeys(int(Path(each.url).stem[1:]) for each in found)) for found in rankings], milliseconds


def print_rows(task, method, results, milliseconds, target):
    kinds = sorted({each.kind for each in task.questions})
    for kind in [*(kinds if len(kinds) > 1 else ()), None]:
        recalls = [
            len(question.gold & set(ranking[: task.top])) / len(question.gold)
            for question, ranking in zip(task.questions, results, strict=True)
            if kind in (None, question.kind)
        ]
        complete = mean(recall == 1 for recall in recalls)
        figure = at_least(complete, target) if target else f"{complete:.3f}"
        name = f"{task.name}, {kind}" if kind else task.name
        sizes = len(recalls), len(task.documents), task.top
        row(name, method, *sizes, figure, f"{mean(recalls):.3f}", "" if kind else f"{milliseconds:.1f}")


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--questions", type=count, help="of each set; fewer also make the pool smaller and easier")
    arguments.add_argument("--set", action="append", choices=SETS, help="only this one; repeatable")
    arguments.add_argument("--stage", action="append", choices=STAGES, help="only this one; repeatable")
    options = arguments.parse_args()
    print(__doc__)
    heading("Set", "Method", "Questions", "Paragraphs", "Top", "All gold in the top (target)", "Recall", "ms a query")
    for task in tasks(options.data, options.set or SETS, options.questions):
        print_rows(task, "BM25", *by_bm25(task), None)
        with tempfile.TemporaryDirectory() as name:
            (docs := Path(name, "docs")).mkdir()
            for number, text in enumerate(task.documents):
                (docs / f"p{number}.md").write_text(text, encoding="utf-8")
            for stage in options.stage or STAGES:
                print_rows(task, stage, *by_quoth(task, Path(name), stage), task.target)


if __name__ == "__main__":
    main()
