import json

import pytest

import quoth
from tests.support.world import GROWTH, cli

STATED = {"exclude_sites": ["rumours.test"], "max_cost": 2.0, "language": "German", "since": "2020-01-01"}


@pytest.mark.parametrize("interface", ["python", "terminal", "http"])
def test_a_follow_up_inherits_the_same_everywhere(world, serve, interface, requests):
    world.page("report", GROWTH)
    world.model.will("It grew 3.1 % {{3.1}}.")
    first = world.ask(session="s", **STATED)
    if interface == "python":
        run = world.ask("Really?", session="s").run
    elif interface == "terminal":
        run = json.loads(cli("Really?", "--session", "s", "--json").stdout)["run"]
    else:
        served = serve()
        served.result(run := served.ask("Really?", follows=first.run))
    assert requests(run).model_dump(mode="json", include={*STATED, "earlier"}) == STATED | {"earlier": [first.run]}
    assert "In German" in world.model.steps[-1].text


def test_what_a_follow_up_states_wins_and_a_named_place_replaces_all_others(world, requests, tmp_path):
    (notes := tmp_path / "notes.txt").write_text(GROWTH)
    world.page("report", GROWTH)
    world.model.will("I found nothing.")
    world.ask(session="s", sources=["web"], **STATED)
    private = requests(world.ask(session="s", docs=[notes], language="French").run)
    assert (private.online, private.language, private.max_cost) == (False, "French", 2)
    assert requests(world.ask(session="s", sources=["web"]).run).docs == ()


def test_an_unknown_mode_is_refused_with_the_known_ones():
    with pytest.raises(quoth.ConfigError, match="standard, deep, team, wiki"):
        quoth.ask("Why?", mode="quick")
