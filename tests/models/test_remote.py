import asyncio
import json
from dataclasses import replace

import pytest

import quoth
from quoth.models import providers
from quoth.models.embedders import ProviderEmbedder
from quoth.settings import Settings
from tests.support.model import Say, refusal
from tests.support.server import Response
from tests.support.world import GROWTH, QUESTION, cli

ANSWER = "Revenue grew 3.1 % in 2023 {{grew 3.1}}. The board called the year steady {{grew 3.1}}."


@pytest.fixture(autouse=True)
def report(world):
    world.page("report", GROWTH)
    world.model.will(ANSWER)


async def test_throttled_runs_share_one_wait_and_lose_nothing(world):
    model = world.model
    model.gate = lambda asked: asked.at < model.asked[0].at + 1.9 and refusal(429, "Slow down", Retry_After="2")
    researcher = quoth.Researcher(allow_hosts=["127.0.0.1"])

    async def run():
        return [event async for event in researcher.stream(QUESTION)]

    runs = await asyncio.gather(*(run() for _ in range(4)))
    assert [events[-1].result.status for events in runs] == ["answered"] * 4
    assert len(model.steps) <= 8
    (notice,) = (event.text for events in runs for event in events if event.type == "notice")
    assert "again in 2 s" in notice


def test_parameters_are_sent_only_when_set_and_dropped_when_refused(world, monkeypatch):
    world.ask()
    assert not {"temperature", "stop", "reasoning_effort"} & world.model.steps[0].body.keys()
    monkeypatch.setenv("TEMPERATURE", "0.2")
    monkeypatch.setenv("REASONING_EFFORT", "low")

    def picky(asked):
        name = next(
            (name for name in ("temperature", "stop", "reasoning_effort", "response_format") if name in asked.body),
            None,
        )
        return name and refusal(400, f"Unsupported parameter: '{name}'")

    world.model.gate = picky
    world.model.asked.clear()
    assert world.ask(dialect="text").claims[0].verdict == "supported"
    assert len(world.model.asked) == 6


@pytest.mark.parametrize(
    "fault",
    [
        Say(ANSWER, hang_up_after=0),
        Say(ANSWER, hang_up_after=48),
        Say("Revenue grew 3.1 % in 2023 [1]. The boa", finish=""),
        Say(""),
        refusal(503, "Overloaded"),
        Response({"error": {"code": "insufficient_quota", "message": "See /model-studio/error-code#token-limit"}}, 429),
        Response(iter([b"data: {not json\n\n"]), headers={"Content-Type": "text/event-stream"}),
    ],
)
def test_a_broken_reply_is_asked_for_again_and_the_answer_is_whole(world, fault):
    world.model.will(fault, ANSWER)
    result = world.ask()
    assert result.answer == "Revenue grew 3.1 % in 2023 [1]. The board called the year steady [1]."
    draft = ""
    for event in world.events:
        draft = draft + event.text if event.type == "text" else "" if event.type == "retracted" else draft
    assert draft == result.answer
    assert len(world.model.steps) == 2


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (refusal(401, "Bad key"), "Check OPENAI_API_KEY"),
        (refusal(404, "The model does not exist"), "offers: scripted, other"),
        (refusal(429, "You exceeded your requests per day"), "quota or credit is used up"),
        (refusal(429, "You have exceeded today's quota for model x"), "quota or credit is used up"),
        (refusal(400, "You have reached your specified API usage limits."), "quota or credit is used up"),
        (Response({"error": {"code": "AllocationQuota.FreeTierOnly"}}, 403), "quota or credit is used up"),
        (Response({"errors": {"message": "Bind your account"}}, 401), "HTTP 401: Bind your account"),
        (Say("", finish="content_filter"), "safety filter"),
        (refusal(400, "Content Exists Risk"), "safety filter"),
        (Response({"error": {"code": "data_inspection_failed", "message": "No"}}, 400), "safety filter"),
    ],
)
def test_what_waiting_cannot_mend_fails_at_once_with_the_way_out(world, fault, advice):
    world.model.will(fault)
    result = world.ask()
    assert (result.status, result.answer, len(world.model.asked)) == ("failed", "", 1)
    assert advice in result.error


def test_a_key_reaches_no_output_or_journal(world, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-very-secret-key")
    world.model.will(refusal(500, f"Oops {key}"), refusal(401, f"Incorrect key {key}"))
    done = cli(QUESTION, "--debug", "--allow-host", "127.0.0.1")
    assert done.returncode == 1
    assert "[hidden]" in done.stderr
    stored = b"".join(path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())
    assert key not in done.stdout + done.stderr + stored.decode("latin-1")


def test_an_endpoint_with_one_model_needs_no_name(world, server, monkeypatch):
    monkeypatch.delenv("MODEL_NAME")
    assert "offers: scripted, other" in world.ask().error
    server.add("/v1/models", {"data": [{"id": "only"}]})
    assert world.ask().model == "openai:only"


def events(*bodies):
    lines = (f"event: {body.get('type', 'message')}\ndata: {json.dumps(body)}\n\n".encode() for body in bodies)
    return Response(lines, headers={"Content-Type": "text/event-stream"})


VERDICTS = json.dumps({"verdicts": [{"claim": 1, "verdict": "supported"}], "answered": True})


def test_gemini_gets_its_thought_signature_back(world, server, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "gemini-key")
    monkeypatch.setenv("GEMINI_BASE_URL", server.url)
    look = {"functionCall": {"name": "search", "args": {"queries": ["more"]}}, "thoughtSignature": "c2lnbmVk"}
    replies = iter(
        [
            [look, {"functionCall": {"name": "search", "args": {"queries": ["yet more"]}}}],
            [{"text": "It grew 3.1 % [1]."}],
            [{"text": VERDICTS}],
        ]
    )

    def gemini(request):
        candidate = {"content": {"role": "model", "parts": next(replies)}, "finishReason": "STOP"}
        body = {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 2}}
        return Response(f"data: {json.dumps(body)}\n\n".encode(), headers={"Content-Type": "text/event-stream"})

    server.add(path := "/v1beta/models/gemini-flash-latest:streamGenerateContent", gemini)
    result = world.ask(model="gemini:")
    assert (result.claims[0].verdict, result.usage.input_tokens) == ("supported", 27)
    _, calls, results = server.requests_to(path)[1].json["contents"]
    assert calls["parts"][0]["thoughtSignature"] == "c2lnbmVk"
    assert len(results["parts"]) == 2


def test_openai_itself_is_asked_through_responses_and_told_to_store_nothing(world, server, monkeypatch):
    monkeypatch.setitem(providers.VENDORS, "127.0.0.1", "openai")
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    look = {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "search", "arguments": '{"queries": ["a"]}'}

    def item(index, fields):
        return [
            {"type": f"response.output_item.{at}", "output_index": index, "item": fields} for at in ("added", "done")
        ]

    def text(words):
        place = {"item_id": "msg_1", "output_index": 0, "content_index": 0, "logprobs": []}
        return [{"type": "response.output_text.delta", "delta": words, **place}]

    replies = iter([item(0, thought) + item(1, look), text("It grew 3.1 % [1]."), text(VERDICTS)])

    def openai(request):
        begun = {"id": "r", "created_at": 1, "model": "gpt-6.1-terra", "output": [], "status": "in_progress"}
        ended = begun | {"status": "completed", "usage": {"input_tokens": 9, "output_tokens": 2}}
        start, end = {"type": "response.created", "response": begun}, {"type": "response.completed", "response": ended}
        return events(start, *next(replies), end)

    server.add("/v1/responses", openai)
    result = world.ask(model=f"openai:{providers.PROVIDERS['openai'].default_model}")
    assert (result.error, result.claims[0].verdict, result.usage.input_tokens) == (None, "supported", 27)
    sent = server.requests_to("/v1/responses")[1].json
    sealed, called, returned = sent["input"][-3:]
    assert (sealed["encrypted_content"], called["call_id"], returned["call_id"]) == ("sealed", "c1", "c1")
    assert sent["store"] is False


def test_ollama_at_its_usual_address_is_told_how_hard_to_think(world, monkeypatch):
    monkeypatch.setitem(providers.PROVIDERS, "ollama", replace(providers.PROVIDERS["ollama"], url=world.model.url))
    monkeypatch.setenv("REASONING_EFFORT", "none")
    world.ask(model="ollama:qwen3:8b")
    assert world.model.steps[0].body["reasoning_effort"] == "none"


async def test_dashscope_gets_ten_texts_to_embed_at_a_time(server, http):
    server.add("/embeddings", lambda request: {"data": [{"embedding": [1, 0]} for _ in request.json["input"]]})
    embedder = ProviderEmbedder(providers.locate("dashscope:x", Settings(dashscope_base_url=server.url)), http)
    assert (await embedder.embed(["text"] * 23)).shape == (23, 2)
    assert [len(request.json["input"]) for request in server.requests] == [10, 10, 3]


def test_anthropic_calls_tools_and_gets_its_thinking_back(world, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "anthropic-key")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)

    def text(words):
        return [({"type": "text", "text": ""}, {"type": "text_delta", "text": words})]

    thinking = (
        {"type": "thinking", "thinking": "Look again.", "signature": ""},
        {"type": "signature_delta", "signature": "sig"},
    )
    look = (
        {"type": "tool_use", "id": "t1", "name": "search", "input": {}},
        {"type": "input_json_delta", "partial_json": '{"queries": ["more"]}'},
    )
    replies = iter([[thinking, look], text("It grew 3.1 % [1]."), text(VERDICTS)])

    def anthropic(request):
        usage = {"input_tokens": 9, "output_tokens": 2}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "claude", "content": [], "usage": usage}
        blocks = [
            {"type": f"content_block_{stage}", "index": index, **fields}
            for index, (block, delta) in enumerate(next(replies))
            for stage, fields in (("start", {"content_block": block}), ("delta", {"delta": delta}), ("stop", {}))
        ]
        end = {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage}
        return events({"type": "message_start", "message": message}, *blocks, end, {"type": "message_stop"})

    server.add("/v1/messages", anthropic)
    assert world.ask(model="anthropic:").claims[0].verdict == "supported"
    assert "Look again." in world.texts("thought")
    assert server.requests_to("/v1/messages")[1].json["messages"][1]["content"][0]["signature"] == "sig"


def test_a_server_that_never_gives_a_finish_reason_is_believed_in_the_end(world):
    world.model.will(Say(ANSWER, finish=""))
    assert world.ask().status == "answered"
