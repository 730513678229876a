import pytest

from tests.support.model import Say, call, refusal
from tests.support.world import GROWTH

ANSWER = "Revenue grew 3.1 % {{3.1}}."


@pytest.fixture(autouse=True)
def tireless(world):
    """A model that would search for ever, and always finds more."""
    world.page("report", GROWTH)
    world.page("long", *(f"On topic{n // 8}, part {n}. " + "Filler goes here. " * 20 for n in range(200)))
    world.model.will(
        lambda asked: call("search", queries=[f"topic{len(asked.messages) // 2}"]) if asked.tools else ANSWER
    )


def test_each_mode_has_a_finite_default(world):
    assert world.ask().usage.steps == 15


@pytest.mark.parametrize("limit", [3000, 20_000])
def test_a_token_limit_is_kept_with_enough_left_to_answer(world, limit):
    result = world.ask(max_tokens=limit)
    assert (result.status, result.claims[0].verdict) == ("partial", "supported")
    assert result.usage.tokens <= limit


def test_a_cost_limit_is_kept_where_the_price_is_known_and_said_not_to_be_where_it_is_not(world, monkeypatch):
    world.ask(max_cost=0.02, max_steps=1)
    assert "price of openai:scripted is unknown" in world.texts("notice")
    monkeypatch.setenv("MODEL_PRICE", "1, 4")
    result = world.ask(max_cost=0.02)
    assert (result.status, result.claims[0].verdict) == ("partial", "supported")
    assert 0.005 < result.usage.cost <= 0.02


def test_a_time_limit_cuts_off_a_call_that_hangs_and_still_gives_an_answer(world):
    world.model.will(lambda asked: Say("Late.", delay=120) if asked.tools else ANSWER)
    result = world.ask(max_seconds=10)
    assert (result.status, result.claims[0].has_failed) == ("partial", False)
    assert "limit of 10 seconds" in result.gaps[-1].reason


def test_a_limit_too_small_for_any_call_makes_none_and_shows_the_closest_passages(world):
    result = world.ask(max_tokens=10)
    assert (result.status, world.model.asked, result.passages[0].text) == ("partial", [], GROWTH)


def test_listed_models_take_over_in_order_when_a_quota_is_spent(world, monkeypatch):
    monkeypatch.setenv("FALLBACK_MODELS", "second, third")
    world.model.gate = lambda asked: (
        asked.body["model"] != "third" and refusal(429, "Limit of requests per day reached")
    )
    world.model.will(ANSWER)
    result = world.ask()
    assert (result.status, result.model) == ("answered", "openai:third")
    assert [asked.body["model"] for asked in world.model.asked] == ["scripted", "second", "third", "third"]
    assert "Going on with openai:second" in world.texts("notice")
