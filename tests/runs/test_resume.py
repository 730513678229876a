"""Runs that are killed, stopped or starved, and go on."""

import json
import random
import signal
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import quoth
from quoth.models.caller import REPLY
from quoth.runs.entries import Entries
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.settings import Settings
from quoth.sources.page_store import PAGE
from quoth.sources.searching import SEARCH
from tests.support.commands import Command
from tests.support.crew import REQUEST, role_of, staff_up
from tests.support.mediawiki import running_wiki
from tests.support.model import Say, call, refusal
from tests.support.served import until
from tests.support.server import Response
from tests.support.world import GROWTH, QUESTION, cli

LOCAL = "--allow-host", "127.0.0.1"
ANSWER = "Revenue grew 3.1 % {{3.1}}."
KILLS = 5


def start(*arguments):
    return Command(*arguments, "--events")


def gist(result):
    """Ids depend on which agent is quickest, so compare what they stand for."""
    texts = {passage["id"]: passage["text"] for passage in result["passages"]}
    claims = [
        (each["text"], each["verdict"], [texts[cited] for cited in each["passages"]]) for each in result["claims"]
    ]
    return (
        result["status"],
        claims,
        result["gaps"],
        *(result["usage"][name] for name in ("model_calls", "steps", "searches")),
    )


@pytest.fixture(
    params=["standard", "deep", "team", "wiki", pytest.param("deep on Postgres", marks=pytest.mark.postgres)]
)
def command(request, world, monkeypatch):
    staff_up(world)
    mode, _, database = request.param.partition(" on ")
    if database:
        request.getfixturevalue("on_postgres")
        monkeypatch.setenv("QUOTH_LEASE_SECONDS", "1")
    if mode != "wiki":
        yield "How did Norwind grow?" if mode == "standard" else REQUEST, "--mode", mode, *LOCAL
        return
    actions = "Search[Skerry Light]", "Lookup[storm]", "Search[Ansel Quill]", "Lookup[born]", "Finish[Port Wren]"
    world.model.will(lambda asked: f"Action: {actions[len(asked.messages) // 2 - 1]}")
    with running_wiki() as wiki:
        monkeypatch.setenv("WIKIPEDIA_API_URL", wiki.api_url)
        yield "Where was its designer born?", "--mode", "wiki"


def test_a_run_killed_again_and_again_ends_the_same_and_repeats_no_finished_call(world, command, request):
    whole = world.follow(quoth.Researcher().stream(command[0], mode=command[2], allow_hosts=["127.0.0.1"]))
    length, calls = len(world.events), Counter(request.path for request in world.server.requests)
    request.addfinalizer((journal := Journal(Settings.load())).close)
    history = History(journal)
    chance = random.Random(command[2])
    arguments, finished = command, {}
    for _ in range(KILLS):
        with start(*arguments) as process:
            for _ in range(chance.randint(2, max(4, length // KILLS))):
                process.stdout.readline()
            process.kill()
        arguments = "resume", "last"
        until(lambda: history.find("last").status != "running")
        entries = journal.load(history.find("last").run).entries.rows
        assert finished.items() <= entries.items()
        finished = entries

    world.server.requests.clear()
    result = world.follow(quoth.Researcher().resume("last"))
    assert gist(result.model_dump()) == gist(whole.model_dump())
    done = {
        name: len(Entries(finished).all(kind)) for name, kind in (("model", REPLY), ("search", SEARCH), ("page", PAGE))
    }
    made = Counter(request.path for request in world.server.requests)
    assert made["/v1/chat/completions"] == calls["/v1/chat/completions"] - done["model"]
    assert made["/search"] == calls["/search"] - done["search"]
    assert (
        sum(made[path] for path in made if "page" in path)
        == sum(calls[path] for path in calls if "page" in path) - done["page"]
    )
    seqs = [event.seq for event in history.events(result.run)]
    assert seqs == list(range(1, len(seqs) + 1))


def test_eight_processes_share_one_new_home(world):
    world.page("report", GROWTH)
    world.model.will(call("search", queries=["more"]), ANSWER)
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda number: cli(f"{QUESTION} {number}", "--json", *LOCAL), range(8)))
    assert [run.returncode for run in runs] == [0] * 8
    listed = [json.loads(line) for line in cli("history", "--json").stdout.splitlines()]
    assert {(each["run"], each["status"]) for each in listed} == {
        (json.loads(run.stdout)["run"], "answered") for run in runs
    }
    assert json.loads(cli("usage", "--json").stdout.splitlines()[0])["model_calls"] == len(world.model.asked)


@pytest.mark.parametrize("how", ["stop", "ctrl-c"])
def test_a_live_run_cannot_be_advanced_twice_and_stops_with_no_further_request(world, how):
    staff_up(world)
    world.model.gate = lambda asked: asked.kind == "step" and Say("Late.", delay=60)
    with start(REQUEST, "--mode", "deep", *LOCAL) as process:
        next(line for line in process.stdout if '"observation"' in line)
        second = cli("resume", "last")
        assert (second.returncode, "still going" in second.stderr, cli("forget", "last").returncode) == (2, True, 2)
        before = len(world.server.requests)
        if how == "stop":
            assert "stopped" in cli("stop", "last").stdout
        else:
            process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=20)
    assert (process.returncode, errors, len(world.server.requests)) == (130, "", before)
    world.model.gate = lambda asked: None
    assert world.follow(quoth.Researcher().resume("last")).status == "answered"


def test_a_run_goes_on_after_an_outage_and_a_finished_one_is_not_run_again(world, either_database):
    world.page("report", GROWTH)
    world.model.will(call("search", queries=["more"]), refusal(402, "No credit"), ANSWER)
    assert world.ask().status == "failed"
    result = world.follow(quoth.Researcher().resume("last"))
    assert (result.status, world.queries, len(world.model.steps)) == ("answered", [QUESTION, "more"], 3)
    assert world.follow(quoth.Researcher().resume(result.run[:5])) == result
    assert len(world.model.steps) == 3


def test_a_run_goes_on_after_a_spent_budget(world, either_database):
    world.page("report", GROWTH)
    world.model.will(call("search", queries=["one"]), "So far: it grew {{3.1}}.", ANSWER)
    assert world.ask(max_steps=1).status == "partial"
    result = world.follow(quoth.Researcher().resume("last"))
    assert (result.status, result.gaps, result.usage.steps) == ("answered", (), 2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_full_disk_is_a_clear_error_and_earlier_runs_are_intact(world):
    import resource

    world.page("report", GROWTH)
    world.model.will(ANSWER)
    earlier = world.ask()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    done = cli(QUESTION, *LOCAL, preexec_fn=fill_disk)
    assert (done.returncode, "Traceback" in done.stderr, "disk space" in done.stderr) == (1, False, True)
    assert json.loads(cli("show", earlier.run, "--json").stdout) == earlier.model_dump(mode="json")
    assert cli("resume", "last").returncode == 0


def test_a_resume_that_gets_nowhere_keeps_the_answer_and_limits_grow_evenly(world):
    world.page("report", GROWTH)
    world.model.will(call("search", queries=["one"]), ANSWER, refusal(402, "No credit"))
    first = world.ask(max_steps=1)
    with pytest.raises(quoth.ConfigError):
        world.follow(quoth.Researcher().resume("last", model="anthropic:x"))
    assert json.loads(cli("show", "last", "--json").stdout) == first.model_dump(mode="json")
    failed = world.follow(quoth.Researcher().resume("last"))
    assert (failed.status, failed.answer, failed.claims) == ("failed", first.answer, first.claims)
    world.model.will(lambda asked: call("search", queries=[str(len(asked.text))]) if asked.tools else ANSWER)
    assert [world.follow(quoth.Researcher().resume("last")).usage.steps for _ in range(2)] == [2, 3]


def test_a_run_goes_on_after_its_search_or_its_judge_was_down(world, server):
    world.page("report", GROWTH)
    working = server.routes["/search"]
    server.add("/search", Response("No", 403))
    world.model.will(lambda asked: ANSWER if GROWTH in asked.text else "I found nothing.")
    assert world.ask().status == "no_evidence"
    server.add("/search", working)
    world.model.gate = lambda asked: asked.kind == "verdicts" and refusal(402, "No credit")
    assert world.follow(quoth.Researcher().resume("last")).claims[0].verdict == "unchecked"
    world.model.gate, steps = lambda asked: None, len(world.model.steps)
    result = world.follow(quoth.Researcher().resume("last"))
    assert (result.claims[0].verdict, result.gaps, len(world.model.steps)) == ("supported", (), steps)


@pytest.mark.parametrize("late_reply", [Say("Too late {{3.1}}.", delay=60), "I found nothing."], ids=["slow", "empty"])
def test_a_resume_never_leaves_less_than_there_was(world, late_reply):
    staff_up(world, "It grew 3.1 % {{3.1}}.\n\nIda Lund leads it {{Ida}}.")
    world.model.gate = lambda asked: (
        asked.kind == "step" and not asked.tools and role_of(asked) != "writer" and "Cut off."
    )
    first = world.ask(REQUEST, mode="deep", max_steps=2)
    assert (first.status, len(first.claims)) == ("partial", 2)
    world.model.gate = lambda asked: asked.kind == "step" and role_of(asked) == "writer" and late_reply
    kept = world.follow(quoth.Researcher().resume("last", max_seconds=first.usage.seconds * 2 + 2, max_steps=30))
    assert (kept.status, kept.answer, kept.claims, kept.passages) == (
        "partial",
        first.answer,
        first.claims,
        first.passages,
    )
    assert kept.usage.model_calls > first.usage.model_calls and "earlier answer is kept" in world.texts("notice")
    if isinstance(late_reply, Say):
        world.model.gate = lambda asked: None
        assert world.follow(quoth.Researcher().resume("last", max_seconds=600)).status == "answered"
