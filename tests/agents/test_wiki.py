"""Wiki mode, on a real MediaWiki."""

import pytest

from tests.support.mediawiki import running_wiki
from tests.support.model import verdicts

QUESTION = "Where was the designer of Skerry Point Lighthouse born?"


@pytest.fixture(scope="module")
def wiki():
    with running_wiki() as running:
        yield running


@pytest.fixture
def play(world, wiki, monkeypatch):
    """Has the model give these replies, and returns the result with what it observed after each."""
    monkeypatch.setenv("WIKIPEDIA_API_URL", wiki.api_url)

    def run(*replies, question=QUESTION, **options):
        world.model.will(*replies)
        result = world.ask(question, mode="wiki", **options)
        return result, [asked.last for asked in world.model.steps[1:]]

    return run


def test_two_hops_through_a_redirect_end_in_a_checked_answer(play, world):
    result, seen = play(
        "Thought 1: Who designed it?\nAction 1: Search[Skerry Light]\nObservation 1: It was I.",
        "Thought 2: Now him.\nAction 2: Search[ansel quill]",
        "Thought 3: Found.\nAction 3: Finish[Port Wren]",
    )
    assert (result.status, result.confidence, result.claims[0].text) == ("answered", "high", "Port Wren")
    assert {passage.title for passage in result.passages} == {"Skerry Point Lighthouse", "Ansel Quill"}
    for part in ("Observation 1: Opened Skerry Point Lighthouse", "Height | 41 m", "1874. It"):
        assert part in seen[0]
    assert "It was I" not in world.model.steps[1].text
    assert (world.model.steps[0].tools, world.model.steps[0].body["stop"][0]) == ([], "\nObservation")
    assert world.texts("thought") == "Who designed it?\nNow him.\nFound."


def test_no_page_gives_near_titles_and_a_disambiguation_gives_options(play):
    _, seen = play("Action 1: Search[Skerry Lighthouse]", "Action 2: Search[Harrow]", "Action 3: Finish[no idea]")
    assert "Similar: Skerry Point Lighthouse" in seen[0]
    assert "- Harrow Island: an island in the Bay of Teal" in seen[1]


def test_lookup_walks_the_page_and_resets_with_the_keyword_or_page(play):
    actions = [
        "Search[Skerry Light]\nAction 1: Lookup[a]",
        "Lookup[a]",
        "Lookup[storm]",
        "Lookup[storm]",
        "Search[Port Wren]",
        "Lookup[storm]",
    ]
    _, seen = play(*(f"Action: {each}" for each in actions), "Action: Finish[1912]")
    assert "Result 1 of" in seen[0]
    assert "Result 2 of" in seen[1]
    assert "Result 1 of 1" in seen[2]
    assert "No more results" in seen[3]
    assert "Port Wren does not contain the word" in seen[5]


def test_a_malformed_reply_gets_a_new_try_and_searches_can_run_at_once(play):
    result, seen = play(
        "I shall ponder.", "Action 1: Search[Ansel Quill]\nAction 1: Search[Port Wren]", "Finish[Port Wren]"
    )
    assert "held no action" in seen[0]
    assert seen[1].count("Opened") == 2
    assert result.status == "answered"


def test_finish_is_checked_for_support_and_for_answering(play, world):
    result, _ = play("Action 1: Search[Port Wren]", "Action 2: Finish[1799]", question="When was Port Wren founded?")
    assert (result.claims[0].has_failed, result.status) == (True, "partial")
    world.model.shapes["verdicts"] = verdicts("supported", answered=False)
    result, _ = play(
        "Action 1: Search[Port Wren]", "Action 2: Finish[a fishing town]", question="When was Port Wren founded?"
    )
    assert (result.status, result.confidence) == ("partial", "low")


def test_a_finish_from_memory_is_sent_back_and_stays_uncited(play):
    result, seen = play("Action 1: Finish[Paris]")
    assert (result.status, result.claims[0].verdict, len(seen)) == ("no_evidence", "uncited", 1)


def test_the_protocol_in_chinese(play, world):
    result, _ = play(
        "思考 1：先查灯塔。\n行动 1：搜索[灯塔]", "行动 2：完成【为船只导航】", question="灯塔是做什么用的？"
    )
    assert (result.status, result.claims[0].text) == ("answered", "为船只导航")
    assert "维基百科" in world.model.steps[0].text


def test_standard_mode_can_search_the_users_own_wiki(world, wiki, monkeypatch):
    monkeypatch.setenv("WIKIPEDIA_API_URL", wiki.api_url)
    world.model.will("He was born in Port Wren {{was an engineer}}.")
    assert world.ask(QUESTION, sources=["wikipedia"], allow_hosts=["none.example"]).status == "answered"


def test_a_comparison_that_the_judge_draws_from_its_pages_is_an_answer(play, world):
    world.model.shapes["verdicts"] = verdicts("inference")
    result, seen = play("Action 1: Search[Ansel Quill]\nSearch[Skerry Light]", "Action 2: Finish[yes]")
    assert (result.status, result.confidence) == ("answered", "medium")
    assert ("That is the whole page." in seen[0], "Lookup reaches" in seen[0]) == (True, True)
