"""Deep and team mode."""

import json
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest

import quoth
from tests.support.crew import FACTS, LATE, REPORT, REQUEST, role_of, staff_up
from tests.support.model import Say, call, refusal
from tests.support.world import cli

both_modes = pytest.mark.parametrize("mode", ["deep", "team"])


def by_role(world, role):
    return [asked for asked in world.model.steps if role_of(asked) == role]


@both_modes
def test_a_report_is_planned_researched_in_parallel_followed_up_and_checked(world, mode):
    staff_up(world)
    all_at_once = threading.Barrier(len(FACTS), timeout=20)

    def meet(asked):
        if (
            asked.kind == "step"
            and len(asked.messages) == 2
            and any(f"Question: {each}" in asked.text for each in FACTS)
        ):
            all_at_once.wait()

    world.model.gate = meet
    result = world.ask(REQUEST, mode=mode, words=300, language="Danish")
    assert (result.status, [claim.verdict for claim in result.claims]) == ("answered", ["supported"] * 4)
    assert world.said("plan")[0].questions == tuple(FACTS)
    last_status = {event.agent: event.status for event in world.said("status")}
    assert set(last_status.values()) == {"done"}
    assert {"researcher-1", "researcher-4", "writer"} <= last_status.keys()
    assert {event.agent for event in world.said("text")} == {"writer"}
    assert "In Danish, in Markdown, about 300 words" in by_role(world, "writer")[0].text
    assert len(world.model.of_kind("missing")) == 1


def test_each_member_of_the_team_tells_its_status_and_output(world):
    staff_up(world)
    world.ask(REQUEST, mode="team")
    analyst = [event for event in world.said("status") if event.agent == "analyst"]
    assert [event.status for event in analyst] == ["waiting", "working", "done", "working", "done"]
    assert analyst[2].output.startswith("Staff rose [")
    assert LATE[1] in by_role(world, "analyst")[1].text


def test_the_report_is_checked_against_sources_and_not_against_a_colleagues_note(world):
    staff_up(
        world, "It had 950 staff in 2021 {{800}}.", analyst=lambda asked, steps: "It had 950 staff in 2021 {{800}}."
    )
    assert world.ask(REQUEST, mode="team").claims[0].verdict == "contradicted"
    assert all("analyst" not in asked.text for asked in world.model.of_kind("verdicts"))


@both_modes
def test_a_point_made_twice_stands_once(world, mode):
    staff_up(world, REPORT.replace("\n", " Notably, Norwind grew 3.1% in 2023 {{3.1}}.\n", 1))
    assert world.ask(REQUEST, mode=mode).answer.count("3.1") == 1


@pytest.mark.parametrize(
    "plan",
    [
        "Here is my plan:\n" + "\n".join(f"{number}. {each}" for number, each in enumerate(FACTS, 1)),
        f"```json\n{json.dumps({'questions': list(FACTS)})}\n```\nI hope that helps [1].",
        [{"question": each} for each in FACTS],
    ],
)
def test_a_sloppy_plan_is_understood(world, plan):
    staff_up(world)
    world.model.shapes["questions"] = plan
    world.ask(REQUEST, mode="deep")
    assert world.said("plan")[0].questions == tuple(FACTS)


def test_with_no_usable_plan_the_question_is_researched_as_it_stands(world):
    staff_up(world, "It grew 3.1 % {{3.1}}.")
    world.model.shapes["questions"] = "I would rather not."
    assert world.ask(next(iter(FACTS)), mode="deep").status == "answered"
    assert "no JSON" in world.model.of_kind("questions")[1].last


@both_modes
def test_one_failed_branch_is_a_gap_that_a_resume_fills(world, mode):
    staff_up(world, "Norwind grew 3.1 % {{3.1}}.")
    world.model.gate = lambda asked: "Question: Who leads" in asked.text and refusal(400, "No")
    result = world.ask(REQUEST, mode=mode)
    assert (result.status, result.reason) == ("partial", "Parts of the research failed (1); the gaps say which.")
    assert [gap.target for gap in result.gaps] == ["Who leads Norwind?"]
    world.model.gate = lambda asked: None
    assert world.follow(quoth.Researcher().resume("last")).gaps == ()


@both_modes
def test_with_no_evidence_a_report_from_memory_is_uncited(world, mode):
    staff_up(world)
    world.hits_for.clear()
    world.model.will("Norwind is large, see https://made.up/x.")
    result = world.ask(REQUEST, mode=mode)
    assert (result.status, result.passages, result.claims[0].verdict) == ("no_evidence", (), "uncited")
    assert set(FACTS) <= {gap.target for gap in result.gaps}


@both_modes
def test_one_step_limit_binds_all_agents_together(world, mode):
    staff_up(world)
    result = world.ask(REQUEST, mode=mode, max_steps=2)
    assert (result.status, result.usage.steps, sum(bool(asked.tools) for asked in world.model.steps)) == (
        "partial",
        2,
        2,
    )
    assert not any(claim.has_failed for claim in result.claims)


@both_modes
def test_agents_that_are_throttled_together_wait_once(world, mode):
    staff_up(world)
    model = world.model
    model.gate = lambda asked: (
        asked.kind == "step" and asked.at < model.steps[0].at + 0.9 and refusal(429, "Wait", Retry_After="1")
    )
    assert world.ask(REQUEST, mode=mode).status == "answered"
    assert world.texts("notice").count("Trying again") == 1


async def test_nothing_is_researched_until_the_plan_is_approved_and_steering_reaches_the_agents(world):
    staff_up(world, "Ida Lund leads it {{Ida}}.")
    world.model.shapes |= {
        "questions": {"questions": list(FACTS), "clarification": "Which Norwind?"},
        "missing": {"missing": []},
    }
    researcher = quoth.Researcher(allow_hosts=["127.0.0.1"], mode="deep", review_plan=True)
    async for event in researcher.stream(REQUEST):
        if event.type == "plan" and event.awaiting_approval:
            assert (event.clarification, world.queries) == ("Which Norwind?", [])
            await quoth.Researcher().steer(event.run, "Mind the dates.")
            await researcher.approve(event.run, ["Who leads Norwind?"])
    assert event.result.status == "answered"
    assert world.queries[0] == "Who leads Norwind?"
    assert all(asked.text.count("The user adds: Mind the dates.") == 1 for asked in world.model.steps)


def test_a_role_is_added_or_changed_in_a_file(world, tmp_path):
    staff_up(world)
    roles = '[skeptic]\ninstructions = "Doubt everything."\ntools = ["search"]\n\n[writer]\ninstructions = "Rhyme."'
    (tmp_path / "roles.toml").write_text(roles)
    assert cli(REQUEST, "--mode", "team", "--roles", "roles.toml", "--allow-host", "127.0.0.1").returncode == 0
    (skeptic,), (writer,) = by_role(world, "skeptic"), by_role(world, "writer")
    assert ("Doubt everything." in skeptic.text, skeptic.tools) == (True, ["search"])
    assert "Rhyme." in writer.text
    assert "## skeptic" in writer.text


def test_a_role_with_an_unknown_tool_is_refused(world):
    with pytest.raises(quoth.ConfigError, match="The tools are: search"):
        quoth.ask(REQUEST, mode="team", roles=[quoth.Role(name="critic", instructions="x", tools=["rm"])])


def test_a_chart_draws_only_the_values_that_hold(world):
    def analyst(asked, steps):
        source = int(asked.mark("800")[1:-1])
        points = [
            {"label": label, "value": value, "passage": source}
            for label, value in (("2021", 800), ("2023", 1000), ("<b>", 7000))
        ]
        return "Staff rose {{800}}." if steps else call("chart", title="Staff & more", unit="staff", points=points)

    staff_up(world, "It grew 3.1 % {{3.1}}.", analyst)
    world.model.shapes["missing"] = {"missing": []}
    result = world.ask(REQUEST, mode="team")
    (chart,) = result.charts
    assert [point.value for point in chart.points] == [800, 1000]
    assert "7,000" in next(claim.text for claim in result.claims if claim.has_failed)
    assert result.files == (chart.file,)
    texts = "".join(ElementTree.fromstring(Path(chart.file).read_text()).itertext())
    assert "Staff & more" in texts
    assert "1 more failed" in texts


@both_modes
def test_a_sloppy_model_on_a_short_context_and_a_bad_line_still_gives_a_whole_checked_report(world, mode):
    staff_up(world, "<think>Hm.</think>" + REPORT + " Norwind grew 13 % {{3.1}}.")
    world.page("long", *(f"Norwind note {n}. " + "Filler goes here. " * 40 for n in range(40)), query=next(iter(FACTS)))
    tried = set()

    def trouble(asked):
        if len(asked.text) > 9000:
            return refusal(400, "maximum context length exceeded")
        if role_of(asked) == "writer" and "writer" not in tried:
            tried.add("writer")
            return Say("Norwind grew and " * 30, hang_up_after=400)
        return None

    world.model.gate = trouble
    result = world.ask(REQUEST, mode=mode)
    assert [claim.verdict for claim in result.claims] == [*["supported"] * 4, "contradicted"]
    assert result.answer.startswith("Norwind grew 3.1 % in 2023")
