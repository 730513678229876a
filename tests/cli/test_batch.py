import csv
import json
import signal
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.batch.tasks import named_tasks, split_tasks
from quoth.errors import ConfigError
from tests.support.commands import Command
from tests.support.model import Say, refusal
from tests.support.world import GROWTH, cli

ANSWER = "Revenue grew 3.1 % {{3.1}}."
COMMAND = "batch", "tasks.txt", "--json", "--allow-host", "127.0.0.1"
FIRST, SECOND, THIRD = (f"Revenue at Norwind, {word} task?" for word in ("first", "second", "third"))


@pytest.fixture
def model(world):
    world.page("growth", GROWTH)
    world.model.will(ANSWER)
    return world.model


def write(*tasks, encoding="utf-8"):
    Path("tasks.txt").write_bytes("\r\n \t\r\n".join(tasks).encode(encoding))


def batch(*options):
    done = cli(*COMMAND, *options)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, {line["question"]: line for line in map(json.loads, done.stdout.splitlines())}


def summary():
    with Path("tasks-reports/summary.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@given(
    st.lists(st.lists(st.text("ab 问?", min_size=1).map(str.strip).filter(bool), min_size=1), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.lists(st.text(" \t\xa0\u3000"), min_size=1),
)
def test_tasks_are_split_at_blank_lines(tasks, end, blanks):
    gap = end + end.join(blanks) + end
    assert split_tasks(gap + gap.join(end.join(lines) for lines in tasks) + gap) == list(map("\n".join, tasks))


def test_colour_codes_and_decomposed_accents_do_not_change_a_task():
    assert split_tasks("\x1b[32mCafe\u0301?\x1b[0m\n\x1a") == ["Café?"]


@pytest.mark.parametrize(("text", "problem"), [(" \n\n", "empty"), ("PK\3\4\0\0", "not text")])
def test_a_file_without_tasks_is_refused(text, problem):
    with pytest.raises(ConfigError, match=problem):
        split_tasks(text)


def test_a_name_follows_the_text_and_the_options_and_is_safe_as_a_file_name():
    one, twin, odd = (task.name for task in named_tasks(["Why?", "Why?", "../..\\:*"], "{}"))
    assert one != twin
    assert one == named_tasks(["Other", "Why?"], "{}")[1].name != named_tasks(["Why?"], '{"mode":"deep"}')[0].name
    assert odd.replace("-", "").isalnum()


def test_tasks_run_at_once_and_give_reports_and_a_summary_for_excel(model):
    gather_or_cancel = threading.Barrier(2, timeout=60)
    model.will(lambda asked: (gather_or_cancel.wait(), ANSWER)[1])
    write("=1+1 revenue at Norwind", "Norwind 的 revenue 增长了多少？", encoding="utf-16")
    status, lines = batch()
    assert (status, len(lines)) == (0, 2)
    assert Path("tasks-reports/summary.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = summary()
    assert [row["question"] for row in rows] == [
        "'=1+1 revenue at Norwind",
        "Norwind 的 revenue 增长了多少？",
    ]
    assert all(GROWTH in Path("tasks-reports", row["report"]).read_text("utf-8") for row in rows)


def test_a_failed_task_stops_no_other_and_a_second_try_does_only_what_is_left(model, world):
    model.gate = lambda asked: SECOND in asked.text and refusal(400, "No")
    write(FIRST, SECOND, "x" * 50_001)
    status, before = batch("--jobs", 1)
    assert (status, [line["status"] for line in before.values()]) == (1, ["answered", "failed", "failed"])
    model.gate = lambda asked: None
    write(THIRD, SECOND, FIRST)
    status, after = batch()
    assert (status, [after[task]["skipped"] for task in (FIRST, SECOND, THIRD)]) == (0, [True, False, False])
    assert all(after[task]["run"] == before[task]["run"] for task in (FIRST, SECOND))
    assert sorted(world.queries) == [FIRST, SECOND, THIRD]
    assert "grew 3.1" in Path(after[SECOND]["report"]).read_text("utf-8")


def test_a_wrong_setting_stops_all(model):
    write(FIRST, SECOND)
    assert batch("--source", "nowhere") == (2, {})
    assert not model.asked
    assert not Path("tasks-reports/summary.csv").exists()


def test_a_final_report_replaces_a_failure_and_is_then_left_alone(model):
    model.will(refusal(400, "No"), ANSWER)
    write(FIRST)
    report = Path(batch()[1][FIRST]["report"])
    assert cli("resume", "last").returncode == batch()[0] == 0
    assert "grew 3.1" in report.read_text("utf-8")
    report.write_text("My edit")
    assert (batch()[0], report.read_text()) == (0, "My edit")


def test_no_evidence_exits_with_3(world):
    world.model.will("Nothing was found.")
    write(FIRST)
    assert batch()[0] == 3


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_loses_nothing(model, world, blow):
    stuck = threading.Event()
    model.gate = lambda asked: SECOND in asked.text and (stuck.set() or Say(ANSWER, delay=60))
    write(FIRST, SECOND, THIRD)
    with Command(*COMMAND, "--jobs", "1") as process:
        assert stuck.wait(120)
        process.send_signal(blow)
        assert "Traceback" not in process.communicate()[1]
    if blow == signal.SIGINT:
        assert (process.returncode, [row["status"] for row in summary()]) == (130, ["answered", *["unfinished"] * 2])
    model.gate = lambda asked: None
    assert batch()[0] == 0
    assert sorted(world.queries) == [FIRST, SECOND, THIRD]
    assert len(cli("history", "--json").stdout.splitlines()) == 3
