"""Journals that released versions wrote open whole, and their runs go on."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

import quoth
from quoth.answer.nodes import walk
from quoth.cli.plain import print_plain
from quoth.cli.pretty import print_pretty
from quoth.report.export import FORMATS, export
from quoth.report.presentation import present
from quoth.researcher.forgetting import forget
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.runs.spending import monthly_usage
from quoth.runs.workspace import read_written_file
from quoth.settings import Settings
from tests.support.crew import LATE, staff_up
from tests.support.world import GROWTH

DUMPS = sorted(Path(__file__).with_name("released").glob("*.sql"))


@pytest.fixture(params=DUMPS, ids=lambda path: path.stem)
def released(request, tmp_path):
    """Installs the journal, and gives a copy of it as it was."""
    (tmp_path / "home").mkdir()
    with contextlib.closing(sqlite3.connect(":memory:")) as old:
        old.executescript(request.param.read_text("utf-8"))
        with contextlib.closing(sqlite3.connect(tmp_path / "home/journal.sqlite")) as installed:
            old.backup(installed)
        yield old


@pytest.fixture
def journal(released):
    with contextlib.closing(Journal(Settings.load())) as opened:
        yield opened


def includes(new, old):
    """Whether all that was stored is still there. Fields may have been added."""
    if isinstance(old, dict):
        return all(includes(new[name], value) for name, value in old.items())
    return all(includes(*pair) for pair in zip(new, old, strict=True)) if isinstance(old, list) else new == old


def test_it_opens_whole(released, journal):
    history, runs = History(journal), released.execute("SELECT id, request, result FROM runs").fetchall()
    for run, request, result in runs:
        events = released.execute("SELECT body FROM events WHERE run = ? ORDER BY seq", [run])
        new = [history.request(run), history.result(run), *history.events(run)]
        stored = [request, result, *(body for (body,) in events)]
        assert includes([each.model_dump(mode="json") for each in new], list(map(json.loads, stored)))
        for passage, body in released.execute("SELECT id, body FROM passages WHERE run = ?", [run]):
            assert history.passage(run, passage).text == json.loads(body)["text"]
        for (body,) in released.execute("SELECT body FROM entries WHERE run = ? AND key LIKE 'file/%'", [run]):
            assert read_written_file(journal, run, json.loads(body)["name"]).decode() == json.loads(body)["text"]
    calls = sum(json.loads(result)["usage"]["model_calls"] for *_, result in runs)
    assert sum(month.model_calls for month in monthly_usage(journal)) == calls


def test_its_runs_export_with_their_verdicts_and_can_be_forgotten(journal):
    history = History(journal)
    for run in history.recent():
        result = history.result(run.run)
        exported = {format: export(result, format) for format in FORMATS}
        assert all(claim.verdict in exported["csv"].decode() for claim in result.claims)
        assert all(f"⚠ {claim.verdict}" in exported["html"].decode() for claim in result.claims if claim.has_failed)
        forget(journal, Settings.load(), run.run)
    assert history.recent() == []


def test_its_runs_show_each_claim_in_its_place_with_its_verdict(journal, capsys):
    history = History(journal)
    for result in (history.result(each.run) for each in history.recent()):
        shown = present(result)
        placed = {node.claim: node.verdict for node in walk(shown.blocks) if node.kind == "statement" and node.claim}
        assert placed == {claim.id: claim.verdict for claim in result.claims}
        for statement in (node for node in walk(shown.blocks) if node.verdict == "supported"):
            for cite in (node for node in walk([statement]) if node.kind == "cite"):
                assert "highlight" in {node.kind for each in shown.excerpts[cite.excerpt] for node in walk(each.blocks)}
        for show in (print_plain, print_pretty):
            show(result)
            printed = " ".join(capsys.readouterr().out.split())
            assert all(f"[⚠ {claim.verdict}]" in printed for claim in result.claims if claim.has_failed)


def test_its_unfinished_runs_go_on_with_their_evidence_and_spending(journal, world):
    """Their pages have left the cache and their site is gone, so only the journal has the passages."""
    history = History(journal)
    unfinished = [history.result(each.run) for each in history.recent() if each.status in ("stopped", "failed")]
    assert unfinished
    for before in unfinished:
        world.model.will("Revenue grew 3.1 % {{3.1}}.")
        if before.mode == "deep":
            staff_up(world)
        passages = journal.load(before.run).parse_passages()
        result = world.follow(quoth.Researcher().resume(before.run))
        assert (result.status, world.queries, "reasoning starts again" in world.texts("notice")) == (
            "answered",
            [],
            True,
        )
        assert all(passages[each.id].text == each.text for each in result.passages)
        assert {GROWTH, *[LATE[1]] * (before.mode == "deep")} <= {each.text for each in result.passages}
        assert result.usage.model_calls == before.usage.model_calls + len(world.model.asked)
        assert result.usage.searches == before.usage.searches
        world.model.asked.clear()


def test_a_conversation_goes_on(journal, world):
    first = History(journal).recent()[-1]
    world.model.will("Revenue grew 3.1 % {{3.1}}.")
    with journal.transaction() as connection:
        connection.exec_driver_sql("UPDATE runs SET session = 's' WHERE id = ?", (first.run,))
    assert (world.ask("Really?", session="s").status, world.queries) == ("answered", [])
