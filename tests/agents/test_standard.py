"""Whole runs in standard mode, against a model that behaves well or badly."""

import asyncio
from datetime import date

import pytest

import quoth
from tests.support.model import Say, call, refusal, verdicts
from tests.support.world import GROWTH, QUESTION

ANSWER = "Revenue grew 3.1 % in 2023 {{grew 3.1}}."


@pytest.fixture(autouse=True)
def report(world):
    return world.page("report", GROWTH)


def test_a_short_question_is_searched_before_the_first_step_and_answered_with_its_passage(world, report):
    world.model.will(ANSWER)
    result = world.ask()
    assert (result.status, result.confidence, result.answer) == ("answered", "high", "Revenue grew 3.1 % in 2023 [1].")
    assert [(claim.verdict, claim.passages) for claim in result.claims] == [("supported", (1,))]
    (passage,) = result.passages
    assert (passage.text, passage.url) == (GROWTH, report)
    assert passage.link.startswith(f"{report}#:~:text=Revenue%20at%20Norwind")
    assert (result.usage.model_calls, result.usage.searches, result.usage.pages, result.usage.cost) == (2, 1, 1, None)
    assert world.queries == [QUESTION]
    assert str(date.today()) in world.model.steps[0].text


def test_events_are_consecutive_and_the_draft_streams(world):
    world.model.will(ANSWER)
    result = world.ask()
    assert [event.seq for event in world.events] == list(range(1, len(world.events) + 1))
    assert all(event.run == result.run and event.agent for event in world.events)
    kinds = list(dict.fromkeys(event.type for event in world.events))
    assert kinds == ["started", "thought", "action", "observation", "text", "claim", "finished"]
    assert "".join(event.text for event in world.said("text")) == result.answer


@pytest.mark.parametrize("question", ["My notes:\nprivate\nHow did Norwind do?", "Norwind " * 60])
def test_pasted_text_is_not_sent_to_a_search_service_as_it_is(world, question):
    world.model.will(call("search", queries=["Norwind revenue"]), ANSWER)
    assert world.ask(question).status == "answered"
    assert world.queries == ["Norwind revenue"]


def test_calls_of_one_step_run_at_once_and_each_shows_a_reason(world):
    world.page("ceo", "Ida Lund has led Norwind since 2019.", delay=0.3, query="Norwind chief")
    world.page("plant", "The Norwind plant stands in Esbjerg.", delay=0.3, query="Norwind plant")
    calls = [
        ("search", {"queries": ["Norwind chief"], "why": "Who leads it?"}),
        ("search", {"queries": ["Norwind plant"]}),
    ]
    world.model.will(Say(calls=calls), "Ida Lund leads it {{Ida}}. It builds in Esbjerg {{Esbjerg}}.")
    assert len(world.ask().claims) == 2
    assert world.said("thought")[1].text == "Who leads it? I need to search Norwind plant."
    assert [event.type for event in world.events[5:9]] == ["action", "action", "observation", "observation"]


def test_with_no_evidence_an_invented_url_is_no_source_and_no_link(world):
    world.hits.clear()
    world.model.will(call("search", queries=["Norwind growth"]), "It grew 9 %, see [this](https://made.up/report).")
    result = world.ask()
    assert (result.status, result.passages, result.confidence) == ("no_evidence", (), "low")
    assert [gap.target for gap in result.gaps] == [QUESTION, "Norwind growth"]
    assert result.answer == "It grew 9 %, see [this]\\(`https://made.up/report`). [⚠ uncited]"


def test_an_answer_from_memory_is_sent_back_once(world):
    world.model.will("Revenue grew strongly.")
    result = world.ask()
    assert [claim.verdict for claim in result.claims] == ["uncited"]
    assert result.status == "no_evidence"
    assert len(world.model.steps) == 2
    assert "cites no passage" in world.model.steps[1].last


def test_an_answer_that_was_sent_back_can_find_its_support(world):
    world.model.will("Revenue grew strongly. " + "It was a year like many another one. " * 2 + "x" * 300, ANSWER)
    assert world.ask().status == "answered"
    after = world.events[world.said("retracted")[0].seq :]
    assert "".join(event.text for event in after if event.type == "text") == "Revenue grew 3.1 % in 2023 [1]."


@pytest.mark.parametrize(
    "reply",
    [
        Say(calls=[("web_search", {"query": "Norwind chief"})]),
        Say(calls=[("Search", {"queries": "Norwind chief"})]),
        Say(calls=[("functions.search", {"queries": '["Norwind chief"]', "since": "", "sites": None})]),
        Say(calls=[("search", "Norwind chief")]),
        Say('<tool_call>{"name": "search", "arguments": {"queries": ["Norwind chief"]}}</tool_call>'),
    ],
)
def test_a_sloppy_call_is_understood(world, reply):
    world.page("ceo", "Ida Lund is chief of Norwind.", query="Norwind chief")
    world.model.will(reply, "Ida Lund leads it {{Ida}}.")
    assert world.ask().status == "answered"
    assert world.said("action")[1].arguments["queries"] == ["Norwind chief"]


def test_a_call_that_makes_no_sense_is_told_the_valid_form(world):
    world.model.will(call("teleport", to="Mars"), call("read", start="soon"), ANSWER)
    assert world.ask().status == "answered"
    assert "The tools are: search, read" in world.model.steps[1].last
    assert "read takes" in world.model.steps[2].last


@pytest.mark.parametrize("stuck", [call("search", queries=["Norwind revenue"]), call("teleport")])
def test_a_model_that_repeats_its_action_is_made_to_conclude(world, stuck):
    world.page("long", *(f"Norwind revenue note {number}. " + "Filler goes here. " * 30 for number in range(200)))
    world.model.will(lambda asked: stuck if asked.tools else ANSWER)
    assert world.ask().claims[0].verdict == "supported"
    assert len(world.model.steps) <= 6
    assert world.queries.count("Norwind revenue") <= 1


def test_a_model_that_repeats_its_text_is_cut_off(world):
    world.model.will((ANSWER + " ") * 3000)
    result = world.ask()
    assert result.answer == "Revenue grew 3.1 % in 2023 [1]."
    assert len(world.texts("text")) < 1000


@pytest.mark.parametrize(
    "reply",
    [
        Say(f"<think>Let me muse [1].</think>{ANSWER}"),
        Say(f"<thinking>Let me muse [1].</thinking>\n{ANSWER}"),
        Say(f"Let me muse [1].</think>\n\n{ANSWER}"),
        Say(f"Thought: Let me muse [1].\nFinal Answer: {ANSWER}"),
        Say(ANSWER, reasoning="Let me muse [1]."),
    ],
)
def test_reasoning_is_a_thought_and_never_part_of_the_answer(world, reply):
    world.model.will(reply)
    assert world.ask().answer == "Revenue grew 3.1 % in 2023 [1]."
    assert world.said("thought")[-1].text == "Let me muse [1]."


def test_at_the_step_limit_the_best_cited_answer_is_partial(world):
    world.model.will(call("search", queries=["one"]), call("search", queries=["two"]), ANSWER)
    result = world.ask(max_steps=2)
    assert (result.status, result.claims[0].verdict) == ("partial", "supported")
    assert "limit of 2 steps" in result.gaps[-1].reason
    assert [bool(asked.tools) for asked in world.model.steps] == [True, True, False]


def test_an_answer_that_misses_the_question_is_partial(world):
    world.model.will(ANSWER)
    world.model.shapes["verdicts"] = verdicts("supported", answered=False)
    assert world.ask().status == "partial"


def test_a_short_context_trims_old_observations_and_keeps_their_ids(world):
    for topic in ("alpha", "beta", "gamma"):
        world.page(
            topic, *(f"On {topic}, part {part}. " + "Filler goes here. " * 40 for part in range(40)), query=topic
        )
    world.model.gate = lambda asked: len(asked.text) > 16_000 and refusal(400, "maximum context length is 8000 tokens")
    searches = (call("search", queries=[topic]) for topic in ("alpha", "beta", "gamma"))
    world.model.will(*searches, "Revenue grew 3.1 % [1]. There is a note on gamma {{On gamma}}.")
    result = world.ask()
    assert [claim.verdict for claim in result.claims] == ["supported", "supported"]
    assert "left out to save room" in world.model.steps[-1].text


def test_the_text_dialect_needs_no_tool_calling(world):
    world.page("ceo", "Ida Lund is chief of Norwind.", query="Norwind chief")
    world.model.gate = lambda asked: asked.tools and refusal(400, "scripted does not support tools")
    world.model.will("Thought 1: Who?\nAction 1: Search[Norwind chief]", "Action 2: Finish[Ida Lund leads it {{Ida}}.]")
    result = world.ask()
    assert (result.status, result.answer) == ("answered", "Ida Lund leads it [2].")
    assert "state its actions in text" in world.texts("notice")


def test_a_chinese_answer_is_checked_against_english_sources(world):
    world.page("staff", "Norwind employs 12,000 people.", query="Norwind employees")
    world.model.will(call("search", queries=["Norwind 员工", "Norwind employees"]), "Norwind 有1.2万名员工{{12,000}}。")
    result = world.ask("Norwind 有多少员工？")
    assert [claim.verdict for claim in result.claims] == ["supported"]


def test_debug_shows_each_prompt_and_reply(world):
    world.model.will(ANSWER)
    world.ask(debug=True)
    assert [event.kind for event in world.said("debug")] == ["prompt", "reply", "prompt", "reply"]
    assert GROWTH in world.said("debug")[0].text


def test_half_an_emoji_from_a_service_or_a_model_does_no_harm(world):
    world.hits[0] |= {"title": "Report \ud83d", "content": "Cut \ud83d"}
    world.model.will(call("search", queries=["more \ud83d"]), "\ud83d " + ANSWER)
    assert world.ask().status == "answered"


async def test_a_message_that_comes_while_the_answer_is_written_is_not_lost(world):
    world.model.will(Say(ANSWER, delay=2), "It was steady {{3.1}}.")
    researcher = quoth.Researcher(allow_hosts=["127.0.0.1"])
    async for event in researcher.stream(QUESTION):
        if event.type == "observation":
            while not world.model.steps:
                await asyncio.sleep(0.02)
            await researcher.steer(event.run, "In words, please.")
    assert event.result.answer == "It was steady [1]."
    assert "The user adds: In words, please." in world.model.steps[1].last
