"""Whole wiki-mode runs on HotpotQA.

The wiki is a real MediaWiki behind a proxy that adds 0.3 s. It holds the questions' paragraphs, with each mention of a
title made a link: far fewer links than Wikipedia has, which flatters prefetch. The scripted model thinks for 0.5 s and
follows the gold titles; for a comparison it asks for both at once. A look-up's time is what the model waits between its
reply and its next prompt, shared among that reply's look-ups.
"""

import asyncio
import contextlib
import re
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from itertools import pairwise
from statistics import mean

from bench.common import count, heading, parser, records, row, sample
from bench.world import timing
from bench.world.instant import instant
from quoth import Researcher
from tests.support.mediawiki import running_wiki
from tests.support.model import Say
from tests.support.server import Response, Server

NOT_IN_A_TITLE = re.compile(r"[#<>\[\]|{}]|&\w+;")


@dataclass(frozen=True)
class Case:
    question: str
    steps: list[list[str]]
    """The titles that each of the model's replies asks for."""
    answer: str

    def reply(self, asked):
        done = sum(message["role"] == "assistant" for message in asked.messages)
        actions = [f"Search[{title}]" for title in self.steps[done]] if done < len(self.steps) else []
        lines = (f"Action {done + 1}: {action}" for action in actions or [f"Finish[{self.answer}]"])
        return Say("\n".join([f"Thought {done + 1}: This comes next.", *lines]), delay=timing.FIRST_TOKEN)


def name_of(title):
    return title.partition(" (")[0]


def case_of(record):
    """A bridge starts at the page that mentions the other or, failing that, the one that the question names."""
    gold = [each for each in record["paragraphs"] if each["is_supporting"]]

    def leads(page):
        mentions = any(name_of(other["title"]) in page["text"] for other in gold if other is not page)
        return mentions, name_of(page["title"]) in record["question"]

    titles = [each["title"] for each in sorted(gold, key=leads, reverse=True)]
    steps = [titles] if record["type"] == "comparison" else [[title] for title in titles]
    return Case(record["question"], steps, record["answer"])


def linked_pages(questions):
    texts = {each["title"]: each["text"] for question in questions for each in question["paragraphs"]}
    titles = {name_of(title): title for title in texts}
    mention = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, sorted(titles, key=len, reverse=True)))})(?!\w)")

    def wikitext(title, text):
        return "".join(
            f"[[{titles[piece]}|{piece}]]" if place % 2 and piece != name_of(title) else f"<nowiki>{piece}</nowiki>"
            for place, piece in enumerate(mention.split(text))
        )

    return {title: wikitext(title, text) for title, text in texts.items()}


def forward(wiki, request):
    with contextlib.closing(HTTPConnection(wiki.url.removeprefix("http://"))) as connection:
        connection.request("GET", request.target)
        reply = connection.getresponse()
        return Response(reply.read(), reply.status, {"Content-Type": reply.headers["Content-Type"]}, timing.PAGE)


async def seconds_a_look_up(researcher, model, case):
    model.will(case.reply)
    model.asked.clear()
    events = [event async for event in researcher.stream(case.question, mode="wiki")]
    summaries = [event.summary for event in events if event.type == "observation"]
    wanted = sum(map(len, case.steps))
    if sum(each.startswith("Opened") for each in summaries) != wanted:
        raise SystemExit(f"FAILED: {case.steps} gave {summaries} {events[-1].result.error or ''}")
    waits = (after.at - before.at - timing.FIRST_TOKEN for before, after in pairwise(model.steps))
    return sum(waits) / wanted


async def measure(cases, proxy):
    """Seconds a look-up and requests made: for new questions, and then for the same ones again."""
    figures = []
    with instant(wikipedia_api_url=f"{proxy.url}/api.php") as world:
        async with Researcher(settings=world.settings) as researcher:
            for _ in ("new", "repeated"):
                proxy.requests.clear()
                seconds = mean([await seconds_a_look_up(researcher, world.model, case) for case in cases])
                figures += seconds, len(proxy.requests)
    return figures


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--questions", type=count, default=20, help="default: %(default)s")
    options = arguments.parse_args()
    print(__doc__)
    usable = [
        question
        for question in records(options.data / "hotpotqa/questions.jsonl")
        if not any(NOT_IN_A_TITLE.search(each["title"]) for each in question["paragraphs"])
    ]
    questions = sample(usable, options.questions)
    cases = list(map(case_of, questions))
    print(f"{len(cases)} questions, {sum(len(case.steps) == 1 for case in cases)} of them comparisons.")
    with running_wiki(linked_pages(questions)) as wiki, Server() as proxy:
        proxy.add("*", partial(forward, wiki))
        asyncio.run(measure(cases, proxy))  # Not counted: it fills the wiki's own caches.
        new, new_requests, again, again_requests = asyncio.run(measure(cases, proxy))
    heading("Questions", "Seconds a look-up", "Requests")
    row("New", f"{new:.3f}", new_requests)
    row("Repeated", f"{again:.3f}", again_requests)


if __name__ == "__main__":
    main()
