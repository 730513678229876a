import openai
import pytest
from markdown_it import MarkdownIt

from tests.support.model import call, refusal
from tests.support.served import until
from tests.support.world import GROWTH, QUESTION

ASKED = [{"role": "user", "content": QUESTION}]


@pytest.fixture
def client(world, served):
    world.page("report", GROWTH)
    world.model.will("Revenue grew 3.1 % in 2023 {{3.1}}.")
    with openai.OpenAI(base_url=f"{served.url}/v1", api_key="none") as opened:
        yield opened


def test_each_mode_is_a_model_that_answers_with_its_sources_and_follows_a_conversation(world, client):
    assert [each.id for each in client.models.list()] == ["quoth-standard", "quoth-deep", "quoth-team", "quoth-wiki"]
    reply = client.chat.completions.create(model="quoth-standard", messages=ASKED, temperature=0.3)
    text = reply.choices[0].message.content
    assert text.startswith("Revenue grew 3.1 % in 2023 [1].") and GROWTH in text and world.hits[0]["url"] in text
    assert (reply.usage.total_tokens > 0, reply.quoth["claims"][0]["verdict"]) == (True, "supported")

    world.model.will(call("search", queries=["Norwind revenue year"]), "That was in 2023 {{3.1}}.")
    messages = [
        {"role": "system", "content": "Answer in one line."},
        *ASKED,
        {"role": "assistant", "content": text},
        {"role": "user", "content": [{"type": "text", "text": "When was that?"}]},
    ]
    assert (
        "2023 [1]"
        in client.chat.completions.create(model="quoth-standard", messages=messages).choices[0].message.content
    )
    prompt = world.model.steps[1].text
    assert all(words in prompt for words in (QUESTION, "Revenue grew 3.1 %", "Answer in one line."))
    assert "2023 [1]" not in prompt and GROWTH not in prompt


def test_a_stream_gives_steps_and_then_only_checked_text(world, client):
    world.model.will("Revenue grew 13 % in 2023 {{3.1}}.")
    chunks = list(
        client.chat.completions.create(
            model="quoth-standard", messages=ASKED, stream=True, stream_options={"include_usage": True}
        )
    )
    deltas = [chunk.choices[0].delta for chunk in chunks[:-1]]
    assert "".join(delta.content or "" for delta in deltas).startswith(
        "> This answer is partial. 1 of 1 claims failed their check.\n\nRevenue grew 13 % in 2023 [1]. [⚠ contradicted]"
    )
    assert QUESTION in "".join(getattr(delta, "reasoning_content", "") for delta in deltas)
    assert (deltas[0].role, chunks[-2].choices[0].finish_reason, chunks[-1].usage.total_tokens > 0) == (
        "assistant",
        "stop",
        True,
    )


def test_errors_are_errors_and_a_failed_run_is_not_tried_again(world, served, client):
    with pytest.raises(openai.NotFoundError, match="quoth-standard"):
        client.chat.completions.create(model="gpt", messages=ASKED)
    with pytest.raises(openai.BadRequestError, match="Only text"):
        picture = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "data:,"}}]
        client.chat.completions.create(model="quoth-standard", messages=[{"role": "user", "content": picture}])
    world.model.will(refusal(401, "bad key"))
    for stream in (False, True):
        with pytest.raises(openai.APIError, match="OPENAI_API_KEY"):
            list(client.chat.completions.create(model="quoth-standard", messages=ASKED, stream=stream))
    assert len(served.http.get("/api/runs").json()) == 2


def test_hanging_up_stops_the_run(world, served, client):
    gate = world.model.hold()
    with client.chat.completions.create(model="quoth-standard", messages=ASKED, stream=True) as stream:
        next(stream)
    until(lambda: served.status("last") == "stopped")
    with pytest.raises(openai.APITimeoutError):
        client.with_options(timeout=1, max_retries=0).chat.completions.create(model="quoth-standard", messages=ASKED)
    until(lambda: [each["status"] for each in served.http.get("/api/runs").json()] == ["stopped"] * 2)
    gate.set()


def test_the_models_words_are_never_markup_in_a_reply(world, client):
    world.model.will("It grew \\\\<img src=x.png> 3.1 % {{3.1}}. It grew \\\\` a ` ![a](x.png) ` b ` 3.1 % {{3.1}}.")
    messages = [*ASKED, {"role": "system", "content": "Be brief."}, {"role": "assistant", "content": ""}]
    text = client.chat.completions.create(model="quoth-standard", messages=messages).choices[0].message.content
    assert "x.png" in text and "<img" not in MarkdownIt().render(text)
