import json
import signal

import pytest

from tests.support.commands import Command
from tests.support.model import Say
from tests.support.world import GROWTH, QUESTION, cli

LOCAL = "--allow-host", "127.0.0.1"


@pytest.fixture(autouse=True)
def report(world):
    world.model.will("Revenue grew 3.1 % {{3.1}}. It doubled to 44 ships {{3.1}}.")
    return world.page("report", GROWTH + "\x1b]0;owned\x07\x9b2J")


def test_a_pipe_gets_plain_checked_text_and_progress_goes_to_standard_error(report):
    done = cli(QUESTION, *LOCAL)
    assert done.returncode == 3
    assert done.stdout.startswith(
        "This answer is partial. 1 of 2 claims failed their check.\n\n"
        "Revenue grew 3.1 % [1]. It doubled to 44 ships [1]. [⚠ unsupported]\n\nSources:\n[1] report"
    )
    assert all(part in done.stdout for part in (GROWTH, f"{report}#:~:text=", "Not supported:", "4 model calls"))
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == ["Thought", "Action", "Observation"]
    assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout + done.stderr)


def test_json_and_events_agree_and_the_question_can_come_on_standard_input():
    result = json.loads(cli("ask", "-", "--json", *LOCAL, input=QUESTION + "\r\n").stdout)
    events = [json.loads(line) for line in cli(QUESTION, "--events", *LOCAL).stdout.splitlines()]
    assert result["question"] == QUESTION
    assert events[-1]["result"]["claims"] == result["claims"]


def test_exit_statuses(world):
    world.model.will("No page could be read.")
    assert cli(QUESTION).returncode == 3
    wrong = cli(QUESTION, "--docs", "nowhere")
    assert (wrong.returncode, wrong.stderr) == (
        2,
        "quoth: There is no file or folder nowhere. Check the path given as --docs.\n",
    )
    assert "Did you mean 'find'" in cli("findd", "x").stderr


def test_ctrl_c_stops_the_run_with_no_traceback(world):
    world.model.will(Say("Late [1].", delay=60))
    with Command(QUESTION, "--events", *LOCAL) as process:
        next(line for line in process.stdout if "observation" in line)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, err) == (130, "")
    assert json.loads(out.splitlines()[-1])["result"]["status"] == "stopped"
