"""Libraries of Markdown, HTML and text files, recombined from HotpotQA's paragraphs, through the command line.

The first `quoth find` builds the keyword index, and starts the embedding, which goes on behind the later questions.
Their times run from the start of the process, and are medians.
Memory is the peak PSS of all quoth's processes together, sampled, so this needs Linux.
"""

import json
import random
from html import escape
from statistics import median

from bench.common import at_most, count, heading, parser, records, row, sample
from bench.world.instant import QUOTH, instant
from tests.support.world import html

PARAGRAPHS = 6
FOLDER_SIZE = 100
CHANGED = 10
REPEATS = 5
MAX_SECONDS = 2
FORMATS = (
    ("md", lambda title, paragraphs: "\n\n".join([f"# {title}", *paragraphs])),
    ("html", lambda title, paragraphs: html(escape(title), *map(escape, paragraphs))),
    ("txt", lambda title, paragraphs: "\n\n".join([title, *paragraphs])),
)


def write_documents(folder, size, paragraphs, seed):
    chance = random.Random(seed)
    for number in range(size):
        chosen, (suffix, render) = chance.sample(paragraphs, PARAGRAPHS), FORMATS[number % len(FORMATS)]
        path = folder / str(number // FOLDER_SIZE) / f"{number}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(render(chosen[0]["title"], [each["text"] for each in chosen]), encoding="utf-8")


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def measure(world, size, questions, embed):
    docs, paragraphs = world.home / "docs", [each for question in questions for each in question["paragraphs"]]
    first, *later = (each["question"] for each in sample(questions, 1 + REPEATS))

    def events(question, kind):
        lines = world.timed(*QUOTH, "ask", question, "--docs", docs, "--events").lines
        return [(seconds, event) for seconds, line in lines if (event := json.loads(line))["type"] == kind]

    write_documents(docs, size, paragraphs, seed=1)
    yield "Documents, MB", f"{megabytes(docs):.1f}"
    built = world.timed(*QUOTH, "find", first, "--docs", docs, watch_memory=True)
    yield "First index, s", f"{built.seconds:.1f}"
    yield "First index, peak MB", f"{built.megabytes:.0f}"
    if embed:
        embedded = world.timed(*QUOTH, "index", docs, watch_memory=True)
        yield "Embedding, s", f"{embedded.seconds:.1f}"
        yield "Embedding, peak MB", f"{embedded.megabytes:.0f}"
    yield "Index, MB", f"{megabytes(world.settings.cache_dir / 'libraries'):.1f}"
    finds = (world.timed(*QUOTH, "find", each, "--docs", docs).lines[0][0] for each in later)
    yield "A later `find`, s to its output", at_most(median(finds), MAX_SECONDS)
    asks = (events(each, "observation")[0][0] for each in later)
    yield "A later `ask`, s to its first observation", at_most(median(asks), MAX_SECONDS)
    write_documents(docs, min(CHANGED, size), paragraphs, seed=2)
    read = max(event["done"] for _, event in events(first, "progress") if event["unit"] == "files")
    yield f"Files read again after {CHANGED} changed", at_most(read, CHANGED, "d")


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=count, nargs="+", default=[1000, 10_000], help="the libraries' sizes")
    arguments.add_argument("--embed", action="store_true", help="run `quoth index` too, so later questions are hybrid")
    options = arguments.parse_args()
    print(__doc__)
    questions, columns = records(options.data / "hotpotqa/questions.jsonl"), []
    for size in options.documents:
        with instant() as world:
            columns.append(dict(measure(world, size, questions, options.embed)))
    heading("Figure (target)", *(f"{size:,} documents" for size in options.documents))
    for label in columns[0]:
        row(label, *(column[label] for column in columns))


if __name__ == "__main__":
    main()
