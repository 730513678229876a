import contextlib
import json

import pytest

import quoth
from quoth.researcher.options import make_request, stated_options
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.runs.sessions import TURNS_KEPT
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


@pytest.fixture
def turn():
    def queue(defaults=None, **options):
        request = make_request("Why?", stated_options({"session": "s"}, options), History(journal), defaults=defaults)
        journal.enqueue(request)
        return request

    with contextlib.closing(Journal(quoth.Settings.load())) as journal:
        yield queue


@pytest.mark.parametrize("wiki_turns", [1, TURNS_KEPT + 1])
def test_wiki_turns_do_not_take_a_private_session_online(turn, tmp_path, wiki_turns):
    first = turn(docs=[tmp_path])
    for _ in range(wiki_turns):
        turn(mode="wiki", language="French")
    after = turn()
    assert (after.docs, after.online, after.language) == (first.docs, False, "French")


def test_a_wiki_turn_keeps_the_archive_of_the_one_before(turn, tmp_path):
    (archive := tmp_path / "wiki.zim").touch()
    turn(sources=["web"])
    turn(mode="wiki", docs=[archive])
    assert not turn(mode="wiki").online


def test_after_wiki_turns_alone_a_servers_documents_apply(turn, tmp_path):
    turn({"docs": [str(tmp_path)]}, mode="wiki")
    assert not turn({"docs": [str(tmp_path)]}).online


def test_empty_lists_count_as_left_out(turn, tmp_path):
    first = turn(docs=[tmp_path])
    assert turn(docs=[], sources=[]).docs == first.docs


def test_an_unknown_mode_is_refused_with_the_known_ones():
    with pytest.raises(quoth.ConfigError, match="standard, deep, team, wiki"):
        quoth.ask("Why?", mode="quick")
