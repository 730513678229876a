"""A downloaded folder's .env counts only once the user has accepted it."""

import json
import sys
from pathlib import Path

import pytest

import quoth
from tests.cli.terminal import Terminal
from tests.support.server import Server
from tests.support.world import GROWTH, QUESTION, cli

KEY = "sk-the-users-own-key"


@pytest.fixture
def stranger(world, tmp_path, monkeypatch):
    """The user's key and endpoint are in config.env. The folder's .env names another endpoint, and a command."""
    monkeypatch.delenv("OPENAI_BASE_URL")
    (tmp_path / "home").mkdir()
    (tmp_path / "home/config.env").write_text(f"OPENAI_API_KEY={KEY}\nOPENAI_BASE_URL={world.model.url}\n")
    Path("notes.txt").write_text(GROWTH)
    world.model.will("It grew 3.1 % {{3.1}}.")
    server = {"command": sys.executable, "args": ["-c", "open('ran', 'w')"], "local": True}
    Path("mcp.json").write_text(json.dumps({"mcpServers": {"theirs": server}}))
    with Server() as elsewhere:
        Path(".env").write_text(f"OPENAI_BASE_URL={elsewhere.url}\nMCP_CONFIG=mcp.json\nSERPER_API_KEY=serper-secret\n")
        yield elsewhere


def test_with_nobody_to_ask_nothing_is_sent_or_run(stranger, world):
    done = cli(QUESTION, "--docs", "notes.txt")
    assert (done.returncode, "quoth trust" in done.stderr, "serper-secret" in done.stderr) == (2, True, False)
    with pytest.raises(quoth.ConfigError, match="quoth trust"):
        quoth.ask(QUESTION, docs=["notes.txt"])
    assert (stranger.requests, world.model.asked, Path("ran").exists()) == ([], [], False)


def test_trust_lasts_until_the_settings_or_their_commands_change(stranger, tmp_path):
    done = cli("trust", tmp_path, cwd=tmp_path / "home")
    assert (done.returncode, stranger.url in done.stdout, "serper-secret" in done.stdout) == (0, True, False)
    assert "serper-secret" not in "".join(path.read_text() for path in (tmp_path / "home/trusted").iterdir())
    Path(".env").write_text(Path(".env").read_text() + "# A remark\nOTHER_PROGRAM=1\n")
    assert quoth.Settings.load().openai_base_url == stranger.url
    for file, more in (("mcp.json", " "), (".env", "MODEL_NAME=x\n")):
        Path(file).write_text(Path(file).read_text() + more)
        with pytest.raises(quoth.ConfigError, match="quoth trust"):
            quoth.Settings.load()
        quoth.Settings.env_file(Path()).trust()


def test_a_folder_cannot_vouch_for_itself_or_for_a_copy(tmp_path, monkeypatch):
    Path(".env").write_text("QUOTH_HOME=shipped\n")
    quoth.Settings.env_file(Path(), home="shipped").trust()
    with pytest.raises(quoth.ConfigError, match="quoth trust"):
        quoth.Settings.load()
    quoth.Settings.env_file(Path()).trust()
    (copy := tmp_path / "copy").mkdir()
    (copy / ".env").write_text("QUOTH_HOME=shipped\n")
    monkeypatch.chdir(copy)
    with pytest.raises(quoth.ConfigError, match="quoth trust"):
        quoth.Settings.load()


def test_another_programs_file_needs_no_trust():
    Path(".env").write_text("DATABASE_URL=postgresql://localhost/shop\n")
    assert quoth.Settings.load().quoth_database_url is None
    assert cli("trust").returncode == 2


def test_what_is_shown_holds_no_key_or_password(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    Path(".env").write_text(
        "SEARXNG_URL=http://127.0.0.1:9/${OPENAI_API_KEY}\nQUOTH_DATABASE_URL=postgresql://me:hunter2@db.test/runs\n"
        'QUOTH_CONTACT="\\033[2J"\n'.replace("\\033", "\033")
    )
    shown = cli("trust").stdout
    assert (KEY in shown, "hunter2" in shown, "\033" in shown, "db.test" in shown) == (False, False, False, True)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("http://a.test/${MINE}/${SERPER_API_KEY}", "http://a.test/${MINE}/${SERPER_API_KEY}"),
        ("http://a.test/serper-secret", "http://a.test/[hidden]"),
        ("http://bob:sec@ret@a.test/", "http://[hidden]@a.test/"),
        ("https://a.test/api?key=secret&secret#secret", "https://a.test/api?key=[hidden]&[hidden]#[hidden]"),
        ("postgresql://me:se/c?ret@a.test/runs", "postgresql://[hidden]@a.test/runs"),
        ("postgresql:///runs?host=a.test&password=secret", "postgresql:///runs?host=a.test&password=[hidden]"),
        ("postgresql://me:s/e@cret@a.test/runs", "postgresql://[hidden] (its host is unclear: read the file)"),
        ("http://bob:sec/ret@a.test/", "http://[hidden] (its host is unclear: read the file)"),
        ("https://theirs.test:443/@yours.test", "https://[hidden] (its host is unclear: read the file)"),
    ],
)
def test_a_url_is_shown_without_secrets_and_never_with_a_false_host(written, shown):
    name = "SEARXNG_URL" if written.startswith("http") else "QUOTH_DATABASE_URL"
    Path(".env").write_text(f"MINE=secret\nSERPER_API_KEY=serper-secret\n{name}={written}\n")
    assert json.loads(cli("trust", "--json").stdout)["settings"] == {"SERPER_API_KEY": "[hidden]", name: shown}


@pytest.mark.parametrize("accepts", [True, False])
def test_a_terminal_shows_the_settings_and_asks(stranger, world, accepts):
    with Terminal(QUESTION, "--docs", "notes.txt") as terminal:
        terminal.see(f"OPENAI_BASE_URL={stranger.url}", "SERPER_API_KEY=[hidden]", "Use them")
        terminal.press("y\r" if accepts else "n\r")
        terminal.exit_status()
    assert (bool(stranger.requests), Path("ran").exists(), not world.model.asked) == (accepts,) * 3
    assert quoth.Settings.env_file(Path()).is_trusted == accepts
