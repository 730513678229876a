"""Nothing unchecked looks checked, and nothing true is failed: whole runs, with prose as models really write it."""

import pytest

import quoth
from tests.support.model import call, judge_by, refusal, verdicts
from tests.support.world import GROWTH, cli

LEASE = (
    "Acme Ltd rents the office in Leeds. The rent is 2,450 euros a month. Either side may end it with 30 days' notice."
)
TRUE = "The rent is 2,450 euros {{2,450}}."


@pytest.fixture(autouse=True)
def pages(world):
    world.page("lease", LEASE)
    world.page("report", GROWTH)


def ask(world, answer, opinions=None, **options):
    world.model.will(answer)
    if opinions:
        world.model.shapes["verdicts"] = judge_by(opinions)
    return world.ask("What is the rent at Acme, and how did Norwind's revenue grow?", **options)


def verdicts_of(result):
    return [claim.verdict for claim in result.claims]


@pytest.mark.parametrize(
    "line",
    ["**Acme is based in Paris**", "**Yes, 60 days**", "## Notice period: six months", "**Source: Smith's Handbook**"],
)
def test_bold_lines_and_headings_reach_the_judge(world, line):
    result = ask(world, f"{line}\n\n{TRUE}", {line.strip("#* "): "unsupported"})
    assert (verdicts_of(result), result.status, result.confidence) == (["uncited", "supported"], "partial", "low")
    assert "[⚠ uncited]" in result.answer.splitlines()[0]


def test_a_false_figure_in_a_bold_line_fails_whatever_the_judge_says(world):
    for label in ("supported", "inference", "no_claim"):
        assert ask(world, f"**Rent: 7,350 euros**\n\n{TRUE}", {"7,350": label}).claims[0].has_failed


def test_code_is_checked_or_shown_as_the_writers_own(world):
    assert ask(world, TRUE + "\n\n```\nrent = 7350 euros {{2,450}}\n```").claims[1].has_failed
    own = ask(world, TRUE + "\n\n```\nremind --days 20\n```", {"remind": "no_claim"})
    assert own.answer.endswith("```\n[advice]")


def test_an_answer_in_a_fence_is_unwrapped(world):
    result = ask(world, f"```markdown\n{TRUE}\n```")
    assert (verdicts_of(result), result.status) == (["supported"], "answered")


@pytest.mark.parametrize("reply", ["No records", "No records for profit 47.3 million"])
def test_what_the_model_sent_to_a_tool_is_no_evidence(world, reply):
    def records(query: str) -> str:
        """Look up company records."""
        return reply

    world.model.will(call("records", query="profit 47.3 million"), "Profit was 47.3 million {{No records}}.")
    assert world.ask(tools=[records]).claims[0].has_failed


def test_each_cell_stands_on_its_own_citations(world):
    table = "| Firm | Rent | Growth |\n|---|---|---|\n| Acme | 2,450 euros {{%s}} | 3.1 %% {{%s}} |"
    right = ask(world, table % ("2,450", "3.1"))
    assert [(each.text, each.verdict) for each in right.claims] == [
        ("Acme › Rent: 2,450 euros", "supported"),
        ("Acme › Growth: 3.1 %", "supported"),
    ]
    assert all(claim.has_failed for claim in ask(world, table % ("3.1", "2,450")).claims)


def test_a_file_that_the_model_wrote_is_listed_as_unchecked(world):
    world.model.will(call("write_file", path="summary.md", text="The rent is 9,999 euros [7]."), TRUE)
    result = world.ask("What is the rent?")
    assert [path.rpartition("/")[2] for path in result.unchecked_files] == ["summary.md"]


@pytest.mark.parametrize(
    "broken",
    [
        refusal(401, "no"),
        "1. Fine",
        {"verdicts": []},
        {"verdicts": [{"claim": 1, "verdict": "fine"}]},
        {"verdicts": [{"claim": 0, "verdict": "supported"}]},
    ],
)
def test_an_answer_whose_judge_fails_is_partial_and_can_be_resumed(world, broken):
    world.model.shapes["verdicts"] = broken
    result = ask(world, TRUE)
    assert (verdicts_of(result), result.status, result.confidence) == (["unchecked"], "partial", "low")
    assert result.reason.startswith("1 of 1 claims were not judged")
    world.model.shapes["verdicts"] = verdicts("supported")
    resumed = world.follow(quoth.Researcher().resume("last"))
    assert (verdicts_of(resumed), resumed.status) == (["supported"], "answered")


def test_verify_does_not_pass_a_report_that_no_judge_saw(world, server, tmp_path):
    (tmp_path / "report.md").write_text(f"Acme [is based in Paris]({server.url}/lease).")
    world.model.shapes["verdicts"] = refusal(401, "no")
    done = cli("verify", "report.md", "--allow-host", "127.0.0.1")
    assert (done.returncode, "not judged" in done.stdout.splitlines()[0]) == (3, True)


@pytest.mark.parametrize(
    ("opinions", "status", "confidence"),
    [
        ({"nothing": "unsupported"}, "answered", "high"),
        ({"fifth": "unsupported"}, "answered", "medium"),
        ({"fifth": "contradicted"}, "partial", "low"),
        ({"first": "unsupported"}, "partial", "low"),
        ({"fourth": "unsupported", "fifth": "unsupported"}, "partial", "low"),
    ],
)
def test_status_and_confidence_follow_from_the_verdicts(world, opinions, status, confidence):
    voices = ("first", "second", "third", "fourth", "fifth")
    result = ask(
        world, " ".join(f"Acme rents an office, says the {each} voice {{{{Acme}}}}." for each in voices), opinions
    )
    assert (result.status, result.confidence, bool(result.reason)) == (status, confidence, status == "partial")


def test_a_leading_yes_rests_on_what_follows(world):
    result = ask(world, f"Yes. {TRUE}")
    assert (result.status, result.confidence) == ("answered", "high")


def test_advice_is_shown_as_advice_and_a_remark_is_no_claim(world):
    answer = f"{TRUE} I suggest starting at 4 hours. Alert when lag exceeds 30 seconds. I could not find PEP 594."
    result = ask(world, answer, {"suggest": "advice", "Alert": "advice", "could not": "no_claim"})
    assert (verdicts_of(result), result.confidence) == (["supported", "advice", "advice"], "high")
    assert result.answer.endswith("30 seconds. [advice] I could not find PEP 594.")
    assert not world.model.of_kind("repairs")


def test_a_repair_corrects_a_value_and_is_listed_but_never_changes_the_subject(world):
    offers = ["The rent is 2,450 euros {{2,450}}.", "Acme Ltd rents the office in Leeds {{Leeds}}."]
    world.model.shapes["repairs"] = {"repairs": [{"claim": n, "sentence": each} for n, each in enumerate(offers, 1)]}
    result = ask(world, "The rent is 2,540 euros {{2,450}}. Acme has 12 desks {{2,450}}.")
    assert [(each.text, each.verdict) for each in result.claims] == [
        ("The rent is 2,450 euros.", "supported"),
        ("Acme has 12 desks.", "unsupported"),
    ]
    assert [("2,540" in each.old, "2,450" in each.new, "2,540" in each.reason) for each in result.revisions] == [
        (True,) * 3
    ]


def test_a_lead_that_sums_up_a_long_table_is_judged_against_all_of_it(world):
    modules = [f"module{letter}" for letter in "abcdefghijkl"]
    versions = dict(zip(modules, ["3.12"] * 5 + ["3.13"] * 7, strict=True))
    world.page("removals", *(f"Acme removes {name} in {version}." for name, version in versions.items()))
    rows = "".join(f"| {name} | {version} {{{{{name}}}}} |\n" for name, version in versions.items())
    result = ask(
        world, f"Five go in 3.12 and seven in 3.13.\n\n| Module | Removed |\n|---|---|\n{rows}", {"Five": "inference"}
    )
    assert (verdicts_of(result), result.status) == (["inference", *["supported"] * 12], "answered")
    lead = next(asked for asked in world.model.of_kind("verdicts") if any("Five" in each for each in asked.claims))
    assert all(f"| {name} |" in lead.text for name in modules)


def test_the_same_clause_of_two_leases_stands_twice(world):
    world.page("other", "Bolt Ltd pays rent in York. Either side may end it with 30 days' notice.")
    clause = "Either side may end the lease with 30 days' notice"
    result = ask(world, f"## Acme\n\n{clause} {{{{Leeds}}}}.\n\n## Bolt\n\n{clause} {{{{York}}}}.")
    assert verdicts_of(result) == ["supported", "supported"]


@pytest.mark.parametrize("wants_summary", [False, True])
def test_only_a_summary_says_how_much_of_a_document_was_read(world, tmp_path, wants_summary):
    filler = "\n\n".join(f"Topic {number} is about matter {number}. " * 20 for number in range(200))
    (tmp_path / "notes.txt").write_text(f"Production will resume in March.\n\n{filler}")
    world.model.will("Production will resume in March {{March}}.")
    world.model.shapes["verdicts"] = lambda asked: verdicts("supported")(asked) | {"wants_summary": wants_summary}
    result = world.ask("When will production resume?", docs=["notes.txt"])
    assert bool(result.gaps) is wants_summary


def test_a_follow_up_can_use_what_was_calculated(world, tmp_path):
    (tmp_path / "sales.csv").write_text("Region,Sales\nNorth,61680\nSouth,100000\n")
    total = lambda asked: call("python", code=f"print(sum(row['Sales'] for row in table({asked.mark('North')[1:-1]})))")  # noqa: E731
    world.model.will(total, "Sales total 161,680 {{Output}}.")
    assert world.ask("What do sales total?", docs=["sales.csv"], session="sums").status == "answered"
    world.model.will(call("python", code="print(161680 / 12)"), "That is 13,473 a month {{13473}}.")
    assert verdicts_of(world.ask("And per month?", session="sums")) == ["supported"]


def test_an_abbreviation_before_a_number_does_not_end_a_claim(world):
    result = ask(world, "Die Miete beträgt gem. § 5 Abs. 1 max. 2.450 Euro {{2,450}}.")
    assert len(result.claims) == 1


def test_a_caption_outside_a_tables_passage_gives_its_scale(world, tmp_path):
    table = "| Item | 2024 |\n|---|---|\n| Revenue | 48,200 |"
    (tmp_path / "results.md").write_text(f"# Results\n(in thousands of USD, except per share data)\n\n{table}")
    world.model.will("Revenue was $48.2 million {{48,200}}. Revenue was $48.2 billion {{48,200}}.")
    assert [each.has_failed for each in world.ask("Revenue?", docs=["results.md"]).claims] == [False, True]


def test_a_repair_is_shown_the_passage_that_has_what_the_cited_one_lacks(world):
    world.page("owner", "Acme pays its rent to Hartwell Estates.")
    world.page("terms", "Acme pays rent for the office in Leeds each month, and the rent is due in advance.")
    ask(world, "Acme pays Hartwell rent for the office in Leeds each month {{2,450}}.", {"Hartwell": "unsupported"})
    assert "Hartwell Estates" in world.model.of_kind("repairs")[0].text
