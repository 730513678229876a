import json

import pytest

from tests.support.server import Response
from tests.support.world import GROWTH, cli, html


@pytest.fixture
def result(world):
    world.page("growth", GROWTH + " The canteen serves soup.")
    world.page("chief", "Ida Lund leads Norwind.")
    world.page("plant", "Norwind builds in Esbjerg.")
    world.model.will("Revenue grew 3.1 % {{3.1}}. Ida Lund leads it {{Ida}}. It builds in Esbjerg {{Esbjerg}}.")
    return world.ask("Tell me of Norwind 100%")


def states(done):
    return [claim["state"] for claim in json.loads(done.stdout)["claims"]]


def test_refresh_tells_holding_from_changed_gone_and_unreachable(result, server):
    server.add("/growth", html("growth", GROWTH + " The canteen is shut."))
    done = cli("refresh", "last", "--json")
    assert (done.returncode, states(done)) == (0, ["holding"] * 3)
    server.add("/growth", html("growth", GROWTH.replace("3.1", "2.4")))
    server.add("/chief", Response("", 404))
    server.add("/plant", Response("", 503))
    done = cli("refresh", "last", "--json")
    assert (done.returncode, states(done)) == (3, ["changed", "gone", "unreachable"])
    assert any("3.1" in line and "2.4" in line for line in cli("refresh", "last").stdout.splitlines())


def test_history_lists_and_searches_and_show_repeats_the_result(result):
    assert result.run in cli("history", "norwind", "100%").stdout
    assert "No run matches" in cli("history", "1_0").stderr
    assert cli("show", "last").stdout.startswith(
        "Revenue grew 3.1 % [1]. Ida Lund leads it [2]. It builds in Esbjerg [3]."
    )
    assert json.loads(cli("show", result.run, "--events").stdout.splitlines()[-1])["type"] == "finished"
    assert (cli("show", "nothing").returncode, cli("steer", "last", "hello").returncode) == (2, 2)


def test_forget_leaves_no_trace_of_the_evidence_and_keeps_the_totals(result, tmp_path):
    cli("refresh", result.run)
    assert cli("forget", result.run).returncode == 0
    assert not any(b"Esbjerg" in path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())
    assert cli("history", "--json").stdout == ""
    assert "searxng" in cli("usage").stdout
