import json

import quoth
from tests.support.server import Response
from tests.support.world import GROWTH, cli


def test_each_claim_of_a_strangers_report_gets_a_verdict_and_its_passage(world, server, tmp_path):
    page, wall = world.page("report", GROWTH), server.add("/wall", Response("Pay", 402))
    (folder := tmp_path / "inbox").mkdir()
    (folder / "notes.txt").write_text("Ida Lund leads Norwind.")
    (tmp_path / "secret.txt").write_text("The password is swordfish.")
    (folder / "report.md").write_text(
        f"# Norwind\n\nRevenue [grew 3.1 %]({page}). Revenue at Norwind grew 13 %.[^a] It has a moat [1]. "
        f"It is [doomed]({server.url}/dead). It treats staff well. [Ida Lund](notes.txt) leads it. "
        f"The [password](../secret.txt) is long.\n\n[^a]: {page}\n\n## References\n\n1. The Daily, {wall}\n"
    )
    done = cli("verify", folder / "report.md", "--allow-host", "127.0.0.1", "--json")
    result = json.loads(done.stdout)
    verdicts = [claim["verdict"] for claim in result["claims"]]
    assert verdicts == [
        "supported",
        "contradicted",
        "unreachable",
        "unreachable",
        "uncited",
        "supported",
        "unreachable",
    ]
    assert (done.returncode, result["passages"][0]["text"]) == (3, GROWTH)
    assert "paywall" in result["claims"][2]["reason"]
    assert not world.model.of_kind("repairs")
    assert "swordfish" not in done.stdout + "".join(asked.text for asked in world.model.asked)


def test_a_report_that_holds_exits_0_and_a_missing_one_2(world, tmp_path):
    (tmp_path / "report.html").write_text(f'<p>Revenue <a href="{world.page("report", GROWTH)}">grew 3.1 %</a>.</p>')
    assert cli("verify", "report.html", "--allow-host", "127.0.0.1").returncode == 0
    assert cli("verify", "other.html").returncode == 2


def test_equal_calls_in_flight_are_one_call(world, tmp_path):
    paragraph = f"Revenue [grew 3.1 %]({world.page('report', GROWTH)}). " * 5
    (tmp_path / "report.md").write_text(f"{paragraph}\n\n" * 3)
    result = world.follow(quoth.Researcher(allow_hosts=["127.0.0.1"]).verify("report.md"))
    assert (result.status, len(result.claims), len(world.model.asked)) == ("answered", 15, 2)


def test_a_correction_below_the_sources_is_checked(world, tmp_path):
    (tmp_path / "source.md").write_text("Revenue was $48.2 million. The company has 310 employees.")
    (tmp_path / "report.md").write_text(
        "Revenue was $48.2 million [1].\n\n## Sources\n\n1. [Annual report](source.md)\n\n"
        "Correction: the company has 900 employees [1]."
    )
    result = world.follow(quoth.Researcher().verify("report.md"))
    assert [claim.verdict for claim in result.claims] == ["supported", "contradicted"]


def test_a_dead_link_does_not_excuse_what_another_source_contradicts(world, server, tmp_path):
    page = world.page("report", GROWTH)
    (tmp_path / "report.md").write_text(
        f"Revenue at Norwind grew 13 % [4][7].\n\n[4] {server.url}/dead\n\n[7] {page}\n"
    )
    result = world.follow(quoth.Researcher(allow_hosts=["127.0.0.1"]).verify("report.md"))
    assert (result.claims[0].verdict, result.source_numbers) == ("contradicted", {page: 7})
