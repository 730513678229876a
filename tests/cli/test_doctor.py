import json
from pathlib import Path

import pytest

from tests.support.model import refusal
from tests.support.server import Response
from tests.support.world import GROWTH, cli
from tests.tools.test_mcp import STAFF

KEY = "sk-a-key-that-stays-hidden"


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path, server):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", server.url + "/hub")
    yield tmp_path / "hub"
    assert not any(request.path.startswith("/hub") for request in server.requests)


def doctor():
    done = cli("doctor", "--json")
    assert KEY not in done.stdout + done.stderr
    return done.returncode, {line["service"]: line for line in map(json.loads, done.stdout.splitlines())}


def test_what_is_only_absent_is_no_failure(world):
    world.page("growth", GROWTH)
    world.model.will("OK")
    status, checks = doctor()
    assert (status, list(checks)) == (0, ["model", "searxng", "history", "browser", "embedded"])
    assert [checks[name]["state"] for name in ("model", "searxng", "history", "embedded")] == [*["ok"] * 3, "absent"]
    assert len(world.model.asked) == len(world.queries) == 1


def test_an_untrusted_env_file_is_reported_and_not_used(world, tmp_path):
    world.page("growth", GROWTH)
    world.model.will("OK")
    (tmp_path / ".env").write_text(f"SERPER_API_KEY={KEY}\nSERPER_URL={world.server.url}/serper\n")
    status, checks = doctor()
    assert (status, checks["model"]["state"], "serper" in checks) == (0, "ok", False)
    assert "quoth trust" in checks[".env"]["detail"]


def test_each_failure_says_how_to_mend_it(world, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    settings = {
        "OPENAI_API_KEY": KEY, "JUDGE_MODEL_NAME": "other", "FALLBACK_MODELS": "anthropic:claude",
        "SERPER_API_KEY": KEY, "SERPER_URL": world.server.url + "/serper",
        "QUOTH_DATABASE_URL": f"sqlite:///{tmp_path}/file/journal",
    }  # fmt: skip
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    world.server.add("/serper/search", Response(f"Bad key {KEY}", 400))
    world.model.will(lambda asked: refusal(401, f"Bad key {KEY}") if asked.body["model"] == "other" else "OK")
    status, checks = doctor()
    assert (status, checks["model"]["state"], checks["searxng"]["state"]) == (1, "ok", "ok")
    advice = {"judge": "OPENAI_API_KEY", "fallback": "ANTHROPIC_API_KEY", "serper": "SERPER_API_KEY", "history": "disk"}
    for service, words in advice.items():
        assert (checks[service]["state"], words in checks[service]["detail"]) == ("failed", True)


@pytest.mark.parametrize(
    ("servers", "state", "words"),
    [
        ({"staff": STAFF, "off": {"command": "no-such-program", "disabled": True}}, "ok", "offer 1 tool."),
        ({"broken": {"command": "no-such-program", "args": [], "env": {"KEY": KEY}}}, "failed", "server broken failed"),
        ({"staff": {"args": []}}, "failed", "either a command or a url"),
    ],
)
def test_the_mcp_servers_are_tried(world, monkeypatch, servers, state, words):
    Path("mcp.json").write_text(json.dumps({"mcpServers": servers}))
    monkeypatch.setenv("MCP_CONFIG", "mcp.json")
    world.model.will("OK")
    status, checks = doctor()
    assert (checks["mcp"]["state"], status) == (state, int(state == "failed"))
    assert words in checks["mcp"]["detail"]
    assert ("MCP_CONFIG" in checks["mcp"]["detail"]) == (state == "failed")


def test_a_downloaded_model_is_found_without_loading_it(world, monkeypatch, hub):
    (snapshot := hub / "models--someone--tiny/snapshots" / ("a" * 40)).mkdir(parents=True)
    (snapshot / "tiny.gguf").write_text("weights")
    monkeypatch.setenv("MODEL_NAME", "local:someone/tiny")
    assert doctor()[1]["model"]["detail"] == "local:someone/tiny is downloaded."


def test_a_setting_that_is_not_valid_is_a_failure(monkeypatch):
    monkeypatch.setenv("TEMPERATURE", "warm")
    done = cli("doctor")
    assert (done.returncode, done.stdout.split()[:2], "TEMPERATURE" in done.stdout) == (1, ["failed", "settings"], True)
