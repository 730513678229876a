"""What the benchmarks of a library's ranking share."""

import asyncio
import contextlib
import re
import shutil
import sqlite3
import time

from filelock import FileLock

from quoth import Researcher
from quoth.settings import Settings
from quoth.sources.library.index_files import index_path

STAGES = ("keywords", "first", "indexed")
"""With EMBEDDINGS=off; with the reranker, as at a library's first question; and with vectors too."""


def copied(files, folder, name=lambda file: file.name):
    if not folder.exists():
        folder.mkdir(parents=True)
        for file in sorted(files):
            shutil.copy(file, folder / name(file))
    return folder


@contextlib.contextmanager
def at_stage(stage, home, docs):
    """A researcher. The lock of the process that embeds in the background is held, so that the stage lasts."""
    settings = Settings(quoth_home=home, embeddings="off" if stage == "keywords" else "auto")
    researcher = Researcher(settings=settings, docs=docs)
    (path := index_path(settings.cache_dir, [str(docs.resolve())])).parent.mkdir(parents=True, exist_ok=True)
    if stage == "indexed":
        asyncio.run(researcher.index())
    if stage == "first" and path.exists():
        with contextlib.closing(sqlite3.connect(path)) as index:
            if index.execute("SELECT count(*) FROM vectors").fetchone()[0]:
                raise SystemExit(f"{docs} is embedded already. Use another --home.")
    with FileLock(f"{path}.embedding"):
        yield researcher


async def ranked(researcher, queries, top):
    """Each query's passages, and the milliseconds that one takes after the first."""

    def no_fallback(event):
        if event.type == "notice" and ("keywords alone" in event.text or "no semantic search" in event.text):
            raise SystemExit(f"FAILED: {event.text}")

    found = [
        (each.passages, time.monotonic()) async for each in researcher.find(queries, top=top, on_event=no_fallback)
    ]
    return [passages for passages, _ in found], 1000 * (found[-1][1] - found[0][1]) / max(1, len(found) - 1)


def matches(pattern, text):
    return bool(pattern and re.search(pattern, text, re.IGNORECASE | re.DOTALL))


async def keyless_scores(
    researcher, questions, *, listing, is_right=lambda asked, said: matches(asked["answer"], said)
):
    """Each question's `answer` is a regular expression, or None if the library has none."""
    stated = right = quoted = 0
    began = time.monotonic()
    async with researcher:
        for each in questions:
            result = await researcher.run(each["question"])
            quoted += matches(
                each["answer"], " ".join(re.findall(r"(?m)^> (.*) \[\d+\]$", re.sub(r"\*\*|\\", "", result.answer)))
            )
            if result.status == "answered":
                stated += 1
                right += (was_right := is_right(each, result.claims[0].text))
                if listing and not was_right:
                    print(f"Wrong: {each['question']} {result.claims[0].text} ({each['answer']})")
    answerable, seconds = sum(bool(each["answer"]) for each in questions), (time.monotonic() - began) / len(questions)
    return f"{right} right of {stated} stated; {quoted} in the quotations; {answerable} answerable; {seconds:.1f} s"
