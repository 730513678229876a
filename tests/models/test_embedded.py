"""The embedded model, for real, and the rules that keep a small model honest."""

import json
from pathlib import Path

import pytest

from quoth.claims.locate import locate
from quoth.evidence.document import Block, Document
from quoth.evidence.splitting import split
from quoth.models.embedded.model import DEFAULT, FALLBACK
from quoth.models.hub import language_model_files
from tests.support.model import refusal
from tests.support.server import Response
from tests.support.world import GROWTH, QUESTION, cli

ROOT = Path(__file__).parents[2]
TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.model
def test_the_default_model_is_stated_only_where_the_gate_passes(small_models, tmp_path):
    (path := tmp_path / "manual.md").write_text("The server listens on port 5432.\n\nIts cache holds 128 megabytes.")

    def ask(question):
        return json.loads(cli(question, "--docs", path, "--model", "local:", "--json", timeout=3600).stdout)

    sure = ask("Which port does the server listen on?")
    assert (sure["status"], sure["claims"][0]["text"], sure["usage"]["model_calls"]) == ("answered", "5432", 1)
    assert ask("How large is the cache of innodb_buffer_pool_size?")["status"] == "partial"


@pytest.mark.model
def test_the_embedded_model_can_be_listed_as_a_fallback_and_is_never_judged(world, monkeypatch, small_models):
    monkeypatch.setenv("FALLBACK_MODELS", TINY)
    world.page("report", GROWTH)
    world.model.will(refusal(402, "No credit"))
    result = json.loads(cli(QUESTION, "--allow-host", "127.0.0.1", "--json").stdout)
    assert (result["model"], result["error"], result["passages"][0]["text"]) == (TINY, None, GROWTH)
    assert len(world.model.asked) == 1


@pytest.mark.parametrize(("status", "falls_back"), [(403, True), (404, True), (400, False)])
def test_only_a_refusal_of_the_default_changes_the_model_and_the_change_is_remembered(
    server, monkeypatch, status, falls_back
):
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    server.add("*", Response({"error": "No"}, status))
    first = cli("Why?", "--docs", ROOT / "LICENSE", "--mode", "deep")
    assert (first.returncode, f"Using {FALLBACK}" in first.stderr, "Traceback" in first.stderr) == (
        1,
        falls_back,
        False,
    )
    server.requests.clear()
    cli("Why?", "--docs", ROOT / "LICENSE", "--mode", "deep")
    assert (FALLBACK if falls_back else DEFAULT) in " ".join(request.path for request in server.requests)


def test_ready_quantised_weights_are_preferred():
    assert language_model_files(["m-Q8_0.gguf", "m-Q4_K_M.gguf", "m.safetensors"]) == ["m-Q4_K_M.gguf"]
    assert language_model_files(["onnx/x.json", "config.json", "m.safetensors"]) == ["config.json", "m.safetensors"]


PASSAGES = {
    number: split(Document(title, title, (Block(text),))).passages[0]
    for number, (title, text) in enumerate(
        [
            ("Soup", "The canteen has 4 soups. No soup is cold."),
            ("Norwind", "It is old. Norwind has 4 plants, in Odense and Ribe."),
        ],
        1,
    )
}


@pytest.mark.parametrize(
    ("question", "answer", "found"),
    [
        ("How many plants has Norwind?", "4", (2, ["Norwind has 4 plants, in Odense and Ribe."])),
        ("How many plants has Norwind?", "Norwind has 5 plants", None),
        ("How many plants has Norwind?", "Norwind", None),
        (
            "What about Norwind?",
            "old, with 4 plants in Ribe",
            (2, ["It is old.", "Norwind has 4 plants, in Odense and Ribe."]),
        ),
        ("Which colour have the plants of the Norwind firm?", "The colour of the firm's plants is old", None),
        ("Is the canteen soup hot?", "No", None),
        ("How many moons has Jupiter?", "4", None),
        ("Has Norwind plants in Odense or Oslo?", "Odense", (2, ["Norwind has 4 plants, in Odense and Ribe."])),
    ],
)
def test_code_finds_the_sentence_that_holds_an_answer_or_none(question, answer, found):
    assert locate(answer, question, PASSAGES) == found
