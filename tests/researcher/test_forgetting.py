"""After `forget`, no file in quoth's home holds what only that run had read."""

import stat
from pathlib import Path

import pytest

import quoth
from tests.support.mediawiki import running_wiki
from tests.support.model import call
from tests.support.server import Response
from tests.support.world import GROWTH, cli, html

CACHEABLE = {"Cache-Control": "max-age=3600", "Content-Type": "text/html"}


def holders(*words):
    files = [path for path in Path("home").rglob("*") if path.is_file()]
    return [path for path in files if any(word.encode() in path.read_bytes().lower() for word in words)]


def forget(run):
    assert cli("forget", run).returncode == 0


@pytest.fixture
def lease(world):
    Path("lease 风.txt").write_text("The tenant is Zyxomma, and the rent is 2,450 euros.")
    world.model.will("The rent is 2,450 euros {{rent}}.")
    return ["lease 风.txt"]


def test_an_index_goes_with_the_last_run_that_used_it(world, lease):
    first, second = (world.ask("What is the rent?", docs=lease) for _ in range(2))
    forget(first.run)
    assert any("libraries" in path.parts for path in holders("zyxomma"))
    forget(second.run)
    assert holders("zyxomma") == []


def test_an_index_that_the_user_built_stays(world, lease, monkeypatch):
    monkeypatch.setenv("EMBEDDINGS", "off")
    assert cli("index", *lease).returncode == 0
    forget(world.ask("What is the rent?", docs=lease).run)
    assert {path.parent.name for path in holders("zyxomma")} == {"libraries"}


def test_a_verified_report_goes_though_it_was_redirected_to_and_other_pages_stay(world, server):
    world.hit("kept", Response(html("Kept", "Revenue at Quibbleton grew."), headers=CACHEABLE))
    world.model.will("It grew {{grew}}.")
    world.ask()
    source = server.add("/source", Response(html("Source", f"{GROWTH} Zyxomma."), headers=CACHEABLE))
    server.add("/report", Response(html("Xanthoria", f'Revenue <a href="{source}">grew 3.1 %</a>.'), headers=CACHEABLE))
    short = server.add("/short", Response("", 302, {"Location": "/report"}))
    result = world.follow(quoth.Researcher(allow_hosts=["127.0.0.1"]).verify(short))
    assert result.status == "answered" and any("pages" in path.parts for path in holders("xanthoria"))
    forget(result.run)
    assert holders("xanthoria", "zyxomma") == []
    assert any("pages" in path.parts for path in holders("quibbleton"))


def test_wiki_pages_go_with_those_that_were_prefetched(world, monkeypatch):
    world.model.will("Action 1: Search[Skerry Light]", "Action 2: Finish[1874]")
    with running_wiki() as wiki:
        monkeypatch.setenv("WIKIPEDIA_API_URL", wiki.api_url)
        result = world.ask("When was it lit?", mode="wiki")
    assert any("wiki" in path.parts for path in holders("skerry"))
    forget(result.run)
    assert holders("skerry", "quill") == []


def test_deleting_over_http_leaves_nothing_either(world, lease, serve):
    served = serve("--docs", *lease)
    run = served.ask("What is the rent?")
    served.result(run)
    assert served.http.delete(f"/api/runs/{run}").status_code == 204
    assert holders("zyxomma") == []


def test_all_that_a_run_stores_is_private_in_a_home_that_is_not(world, lease):
    (home := Path("home")).mkdir()
    (home / "files/older").mkdir(parents=True)
    (home / "files/older/notes.md").write_text("Zyxomma")
    for folder in (home, home / "files"):
        folder.chmod(0o755)
    world.page("rents", "Zyxomma pays rent.")
    world.model.will(call("write_file", path="a/notes.md", text="Zyxomma"), "It is 2,450 euros {{2,450}}.")
    (written,) = world.ask("What is the rent?", docs=lease, sources=["web"]).files

    def is_open(path):
        return all(each.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH) for each in (path, *path.parents[:-1]))

    assert len(holders("zyxomma")) >= 5 and not any(map(is_open, holders("zyxomma")))
    assert (Path(written).parents[1].stat().st_mode & 0o777, home.stat().st_mode & 0o777) == (0o700, 0o755)
