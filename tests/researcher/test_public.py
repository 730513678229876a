import asyncio
import json
import sqlite3
from typing import Literal

import pytest

import quoth
from tests.support.model import Say, call
from tests.support.world import GROWTH, QUESTION

ANSWER = "Revenue grew 3.1 % {{3.1}}."


async def test_ask_blocks_even_where_a_loop_is_running(world):
    world.page("report", GROWTH)
    world.model.will(ANSWER)
    assert quoth.ask(QUESTION, allow_hosts="127.0.0.1").status == "answered"


def test_typed_functions_are_tools_and_their_output_is_evidence(world):
    def headcount(company: str, year: int = 2023) -> dict:
        """How many people a company employs."""
        return {"company": company, "year": year + 0, "staff": 812}

    async def rating(company: str, agency: Literal["a", "b"]) -> str:
        raise LookupError("no rating")

    calls = [("headcount", {"company": "Norwind", "year": "2021"}), ("rating", {"company": "Norwind", "agency": "a"})]
    world.model.will(Say(calls=calls), "It had 812 staff in 2021 {{812}}.")
    result = world.ask(tools=[headcount, rating])
    assert (result.claims[0].verdict, result.passages[0].kind) == ("supported", "tool")
    assert "LookupError: no rating" in world.model.steps[1].last
    offered = {tool["function"]["name"]: tool["function"] for tool in world.model.steps[0].body["tools"]}
    assert offered["headcount"]["description"] == "How many people a company employs."
    assert offered["headcount"]["parameters"]["required"] == ["company"]


@pytest.mark.parametrize(
    ("question", "options", "advice"),
    [
        (" ", {}, "question is empty"),
        ("x" * 60_000, {}, "pass it with --docs"),
        ("q", {"docs": ["nowhere"]}, "no file or folder nowhere"),
        ("q", {"docs": ["."]}, "holds no document"),
        ("q", {"sources": ["gopher"]}, "Choose from: web"),
        ("q", {"mode": "turbo"}, "mode"),
        ("q", {"max_step": 3}, "max_step"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_starts(world, question, options, advice):
    with pytest.raises(quoth.ConfigError, match=advice):
        quoth.ask(question, **options)
    assert not world.server.requests


def test_with_documents_nothing_goes_online(world, tmp_path):
    (notes := tmp_path / "notes.md").write_text(f"# Notes\n\n{GROWTH}")
    page = world.page("report", GROWTH)
    world.model.will(Say(calls=[("read", {"url": page}), ("search", {"queries": ["Norwind revenue"]})]), ANSWER)
    result = world.ask(f"{QUESTION} See {page}", docs=[notes])
    assert [passage.url for passage in result.passages] == [notes.as_uri()]
    assert {request.path for request in world.server.requests} == {"/v1/chat/completions"}


async def test_two_runs_in_one_process_share_no_evidence(world):
    world.page("cats", "Cats sleep 15 hours a day.", query="How long do cats sleep?")
    world.page("dogs", "Dogs sleep 12 hours a day.", query="How long do dogs sleep?")
    world.model.will(lambda asked: "They sleep 15 hours [1]." if "Cats" in asked.text else "They sleep 12 hours [1].")
    async with quoth.Researcher(allow_hosts=["127.0.0.1"]) as researcher:
        results = await asyncio.gather(*(researcher.run(f"How long do {pets} sleep?") for pets in ("cats", "dogs")))
    assert [(each.passages[0].title, each.status, each.usage.pages) for each in results] == [
        ("cats", "answered", 1),
        ("dogs", "answered", 1),
    ]
    assert not any("Cats" in asked.text and "Dogs" in asked.text for asked in world.model.asked)


async def test_each_event_is_in_the_journal_before_it_is_seen_and_leaving_stops_the_run(world, tmp_path):
    world.page("report", GROWTH)
    world.model.will(call("search", queries=["more"]), Say(ANSWER, delay=30))
    stream = quoth.Researcher(allow_hosts=["127.0.0.1"]).stream(QUESTION)
    async for event in stream:
        journal = sqlite3.connect(tmp_path / "home/journal.sqlite")
        (body,) = journal.execute("SELECT body FROM events WHERE seq = ?", (event.seq,)).fetchone()
        assert json.loads(body) == event.model_dump(mode="json")
        if event.type == "observation" and world.model.steps:
            break
    await stream.aclose()
    assert journal.execute("SELECT status FROM runs").fetchall() == [("stopped",)]
    assert journal.execute("SELECT count(*) FROM entries WHERE key LIKE '%/researcher:%'").fetchone() == (3,)
    assert GROWTH in journal.execute("SELECT body FROM passages").fetchone()[0]
