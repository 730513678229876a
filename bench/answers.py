"""Exact match and F1 of a real model on HotpotQA: closed book, wiki mode and standard mode.

    python -m bench.answers DATA_DIR [--questions 30] [--model local:] [--only closed|wiki|standard]
    python -m bench.answers DATA_DIR --library FOLDER      (only writes that folder, for `quoth eval --docs`)

Standard mode searches the paragraphs of all the questions, as a folder of files. Wiki mode reads a real MediaWiki
that holds the paragraphs of the sampled questions. The answer that is scored is the result's first sentence.
"""

import argparse
import asyncio
import json
import os
import random
import re
import tempfile
import time
from pathlib import Path
from statistics import mean

from quoth import Researcher
from quoth.evaluation.matching import match, own_sentences
from quoth.models.interface import Prompt, Reply
from tests.support.mediawiki import running_wiki

CLOSED_BOOK = "Answer the question with the exact words that answer it and nothing else."


class Quiet:
    def on_text(self, text):
        return True

    def emit(self, event):
        pass


def paragraphs(questions):
    return {each["title"]: each["text"] for question in questions for each in question["paragraphs"]}


def write_library(folder, by_title):
    for number, (title, text) in enumerate(by_title.items()):
        (folder / f"{number}.md").write_text(f"# {title}\n\n{text}\n", encoding="utf-8")


async def closed_book(researcher, question, model):
    async with researcher.services() as services:
        example = ["Question: Which island is in Lake Orta?", Reply("San Giulio")]
        prompt = Prompt(CLOSED_BOOK, [*example, f"Question: {question}"], stop=["\n"], max_tokens=40)
        return (await services.model(model).reply(prompt, Quiet())).text


async def researched(researcher, question, model, **options):
    result = await researcher.run(question, model=model, **options)
    if result.error:
        raise SystemExit(result.error)
    return next(iter(own_sentences(result)), "")


async def measure(name, answer, sample, model, **options):
    marks, answered, began = [], [], time.monotonic()
    async with Researcher() as researcher:
        for question in sample:
            given = await answer(researcher, question["question"], model, **options)
            marks.append(match([given], [question["answer"]]))
            answered.append(bool(given))
            print(f"  {name}: {given!r} for {question['answer']!r}", flush=True)
    exact, f1 = mean(each.exact for each in marks), mean(each.f1 for each in marks)
    seconds = (time.monotonic() - began) / len(sample)
    print(f"| {name} | {exact:.2f} | {f1:.2f} | {sum(answered)} of {len(sample)} | {seconds:.0f} s |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--questions", type=int, default=30)
    parser.add_argument("--model", default="local:")
    parser.add_argument("--only", choices=["closed", "standard", "wiki"])
    parser.add_argument("--library", type=Path)
    options = parser.parse_args()
    questions = [json.loads(line) for line in (options.data / "hotpotqa/questions.jsonl").open(encoding="utf-8")]
    if options.library:
        options.library.mkdir(parents=True, exist_ok=True)
        write_library(options.library, paragraphs(questions))
        return
    sample = random.Random(1).sample(questions, options.questions)
    print("| Mode | Exact match | F1 | Answers given | A question |\n|---|---|---|---|---|")
    if options.only in (None, "closed"):
        asyncio.run(measure("closed book", closed_book, sample, options.model))
    if options.only in (None, "standard"):
        with tempfile.TemporaryDirectory() as folder:
            write_library(Path(folder), paragraphs(questions))
            asyncio.run(measure("standard", researched, sample, options.model, docs=[folder]))
    if options.only in (None, "wiki"):
        pages = {
            title: f"<nowiki>{text}</nowiki>"
            for title, text in paragraphs(sample).items()
            if not re.search(r"[#<>\[\]|{}]|&\w+;", title)
        }
        with running_wiki(pages) as wiki:
            os.environ["WIKIPEDIA_API_URL"] = wiki.api_url
            asyncio.run(measure("wiki", researched, sample, options.model, mode="wiki"))


if __name__ == "__main__":
    main()
