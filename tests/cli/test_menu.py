import contextlib
import json
import re
import stat
import time
from pathlib import Path

import pytest

from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.runs.request import RunRequest
from quoth.settings import Settings
from tests.cli.terminal import CTRL_C, DOWN, ENTER, Terminal
from tests.support.crew import REQUEST, staff_up
from tests.support.model import Say, refusal
from tests.support.world import GROWTH, QUESTION, cli

ANSWER = "Revenue grew 3.1 % {{3.1}}."
KEY = "sk-a-key-that-stays-hidden"
MAIN_MENU = "Clear session memory"
ASK, TASKS, HISTORY, LOGS, KEYS, CLEAR, EXIT = range(7)


@pytest.fixture
def menu(world):
    world.page("growth", GROWTH)
    world.model.will(ANSWER)
    with Terminal("menu", "--allow-host", "127.0.0.1") as terminal:
        yield terminal


def ask(menu, question, mode=0):
    menu.choose(MAIN_MENU, ASK)
    menu.choose("Wikipedia only", mode)
    menu.enter("Documents")
    menu.enter("Question:", question)


def leave(menu):
    menu.choose(MAIN_MENU, EXIT)
    assert menu.exit_status() == 0


def runs():
    with contextlib.closing(Journal(Settings.load())) as journal:
        return History(journal).recent()[::-1]


def test_without_a_terminal_nothing_prompts():
    bare = cli()
    assert (bare.returncode, "Commands:" in bare.stderr) == (2, True)
    for command in ("menu", "setup"):
        done = cli(command)
        assert (done.returncode, "needs a terminal" in done.stderr) == (2, True)


def test_first_use_takes_a_key_tries_it_and_stores_it_privately(world, monkeypatch, tmp_path):
    for name in ("OPENAI_BASE_URL", "MODEL_NAME"):
        monkeypatch.delenv(name)
    world.model.will(refusal(401, "Incorrect API key"), "OK")
    with Terminal() as terminal:
        terminal.choose("No key")
        terminal.choose("Own endpoint", 6)
        terminal.enter("URL:", "localhost")
        terminal.see("must start with")
        for key in ("sk-mistyped-key", KEY):
            terminal.enter("URL:", world.model.url)
            terminal.enter("Key (", key)
            terminal.enter("Model (", "scripted")
            if key != KEY:
                terminal.choose("Store it anyway")
        terminal.see("answers.", "Stored")
        leave(terminal)
    assert KEY not in terminal.output
    assert world.server.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    assert stat.S_IMODE((tmp_path / "home/config.env").stat().st_mode) == 0o600
    assert (Settings.load().openai_api_key.get_secret_value(), Settings.load().model_name) == (KEY, "openai:scripted")


def test_the_choice_of_the_embedded_model_is_remembered():
    with Terminal() as first:
        first.choose("No key", 1)
        leave(first)
    with Terminal(NO_COLOR="1") as second:
        leave(second)
    assert "No model is set up" not in second.output
    assert not re.search(r"\x1b\[(\d+;)*(3[0-8]|9[0-7])[;m]", second.output)


def test_follow_ups_share_a_session_until_it_is_cleared(menu, world):
    ask(menu, QUESTION)
    menu.enter("Follow-up", "And was that revenue steady?")
    menu.see("supported")
    menu.enter("Follow-up")
    assert QUESTION in world.model.steps[-1].text
    menu.choose(MAIN_MENU, CLEAR)
    menu.see("Cleared 2 questions")
    ask(menu, "What of Norwind's revenue?")
    menu.enter("Follow-up")
    assert QUESTION not in world.model.steps[-1].text
    leave(menu)


def test_ctrl_c_stops_one_run_after_another_and_the_history_resumes_one(menu, world):
    world.model.will(Say(ANSWER, delay=60))
    for number in (1, 2):
        ask(menu, f"{QUESTION} Try {number}.")
        menu.see("Observation")
        while len(world.model.steps) < number:
            time.sleep(0.01)
        menu.press(CTRL_C)
        menu.see("To go on")
    world.model.will(ANSWER)
    menu.choose(MAIN_MENU, HISTORY)
    menu.enter("1 of 2", DOWN)
    menu.choose("Resume", 3)
    menu.see("supported")
    leave(menu)
    assert [run.status for run in runs()] == ["answered", "stopped"]


def test_errors_are_shown_and_the_menu_goes_on(menu, world):
    menu.choose(MAIN_MENU, ASK)
    menu.see("Wikipedia only")
    menu.press(CTRL_C)
    Path("empty.txt").touch()
    menu.choose(MAIN_MENU, TASKS)
    menu.enter("Task file:", "empty")
    menu.enter("no such file", ".txt")
    menu.choose("Wikipedia only")
    menu.see("is empty")
    world.model.will(refusal(401, "Bad \x1b]0;title\x07key"))
    ask(menu, QUESTION)
    menu.see("Check OPENAI_API_KEY")
    menu.choose(MAIN_MENU, LOGS)
    menu.enter("1 of 1")
    menu.see("Observation", "Check OPENAI_API_KEY")
    leave(menu)
    assert "\x1b]0;" not in menu.output


def test_tasks_from_a_file_can_be_opened_and_run_again(menu):
    Path("tasks.txt").write_text(f"{QUESTION}\n\nNorwind 的收入增长了多少？ revenue", "utf-8")
    menu.choose(MAIN_MENU, TASKS)
    menu.enter("Task file:", "'tasks.txt'")
    menu.choose("Wikipedia only")
    menu.see("2 answered")
    menu.choose(MAIN_MENU, HISTORY)
    menu.enter("1 of 2", "收入")
    menu.choose("Run again")
    menu.see("Sources")
    menu.choose("Run again", 2)
    menu.see("Observation", "supported")
    leave(menu)
    assert ["收入" in run.question for run in runs()].count(True) == 2


def test_a_deep_run_waits_for_its_plan_to_be_approved(world):
    staff_up(world)
    with Terminal("menu", "--allow-host", "127.0.0.1", columns=40) as menu:
        ask(menu, REQUEST, mode=1)
        menu.see("Edit the questions")
        assert not world.model.steps
        menu.press(ENTER)
        menu.enter("Follow-up")
        leave(menu)
    assert json.loads(cli("show", "last", "--json").stdout)["status"] == "answered"


def test_the_history_draws_only_a_page_of_its_runs(world):
    with contextlib.closing(Journal(Settings.load())) as journal:
        for number in range(60):
            journal.create(RunRequest(question=f"\x1b[5mQuestion-{number} 风力发电" * 5))
    with Terminal(columns=40) as menu:
        menu.choose(MAIN_MENU, HISTORY)
        menu.see("1 of 60")
        assert "Question-59" in menu.output
        assert "Question-7" not in menu.output
        menu.press("QUESTION-7" + ENTER)
        menu.see("Question-7 ", "Run again")
    assert "\x1b[5m" not in menu.output


def test_a_changed_key_is_used_at_once_and_overrides_are_named(world, monkeypatch, tmp_path):
    monkeypatch.delenv("MODEL_NAME")
    monkeypatch.setenv("DASHSCOPE_BASE_URL", world.model.url)
    monkeypatch.setenv("SERPER_URL", world.server.url + "/serper")
    world.server.add("/serper/search", {"organic": [{"link": world.page("growth", GROWTH), "title": "Growth"}]})
    Path(".env").write_text("SERPER_API_KEY=the-old-serper-key\n")
    Settings.env_file(Path()).trust()
    (config := tmp_path / "home/config.env").parent.mkdir(exist_ok=True)
    config.write_text("# Mine\nMAX_ITERATIONS=7")
    world.model.will("OK", ANSWER)
    with Terminal("menu", "--allow-host", "127.0.0.1") as menu:
        menu.choose(MAIN_MENU, KEYS)
        menu.choose("SearXNG", 3)
        menu.enter("Key:", f" {KEY} ")
        menu.see("MODEL_NAME is set too", "Stored")
        menu.choose("SearXNG", 7)
        menu.enter("Key:", "the-new-serper-key")
        menu.see("SERPER_API_KEY is also set in ./.env", "SearXNG")
        menu.press(CTRL_C)
        ask(menu, QUESTION)
        menu.enter("Follow-up")
        leave(menu)
    assert world.server.requests_to("/serper/search")[0].headers["x-api-key"] == "the-new-serper-key"
    assert world.server.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    assert config.read_text().startswith("# Mine\nMAX_ITERATIONS=7\nDASHSCOPE_API_KEY=")
    assert stat.S_IMODE(config.stat().st_mode) == 0o600
