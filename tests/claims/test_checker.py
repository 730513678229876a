"""Verdicts in whole runs. Unless a test says otherwise, the judge agrees to everything."""

import time

import pytest

from tests.support.model import Say, judge_by, refusal, verdicts
from tests.support.server import Response
from tests.support.world import GROWTH


@pytest.fixture(autouse=True)
def pages(world):
    world.page("report", GROWTH)
    world.page("plants", "Revenue at Norwind comes from plants in Esbjerg, Aalborg and Odense.")


@pytest.mark.parametrize(
    ("answer", "verdict", "reason"),
    [
        ("Revenue grew 13 % {{3.1}}.", "contradicted", "says 13 % where the cited passage says 3.1 %"),
        ("The board called it “steady but remarkable” {{3.1}}.", "unsupported", "not word for word"),
        ("Revenue grew {{3.1}}[77].", "unsupported", "[77], and there is no such passage"),
        ("It has 800 staff {{3.1}}.", "unsupported", "do not hold 800"),
    ],
)
def test_what_code_fails_no_judge_can_pass_and_it_stays_marked(world, answer, verdict, reason):
    world.model.will(answer)
    result = world.ask()
    assert [claim.verdict for claim in result.claims] == [verdict]
    assert reason in result.claims[0].reason
    assert result.answer.endswith(f"[⚠ {verdict}]")
    assert (result.status, result.confidence) == ("partial", "low")
    assert len(world.model.of_kind("repairs")) == 1


def test_a_failed_claim_gets_one_repair(world):
    world.model.will("Revenue grew 13 % {{3.1}}. It builds in Odense {{Odense}}.")
    world.model.shapes["repairs"] = {"repairs": [{"claim": 1, "sentence": "Revenue grew 3.1 % {{3.1}}."}]}
    result = world.ask()
    assert result.answer.startswith("Revenue grew 3.1 % [")
    assert [claim.verdict for claim in result.claims] == ["supported", "supported"]
    assert "13 %" in world.said("revised")[0].old


def test_a_repair_that_fails_too_leaves_the_original_marked(world):
    world.model.will("Revenue grew 13 % {{3.1}}.")
    world.model.shapes["repairs"] = {"repairs": [{"claim": 1, "sentence": "Revenue grew 31 % {{3.1}}."}]}
    assert "13 %" in world.ask().answer
    assert not world.said("revised")


@pytest.mark.parametrize(
    ("quote", "verdict"), [("Esbjerg, Aalborg and Odense", "supported"), ("a, b and c", "unsupported")]
)
def test_an_absent_value_passes_only_on_words_that_code_finds(world, quote, verdict):
    world.model.will("It has 3 plants {{Odense}}.")
    world.model.shapes["verdicts"] = verdicts("supported", quote=quote)
    assert world.ask().claims[0].verdict == verdict


def test_the_judge_can_fail_a_claim_name_an_inference_or_pass_over_a_sentence(world):
    world.model.will("It grew 3.1 % {{3.1}}. It shrank {{3.1}}. So it is stable. So it has 77 ships. I found no more.")
    world.model.shapes["verdicts"] = judge_by({"shrank": "contradicted", "So it": "inference", "no more": "no_claim"})
    result = world.ask()
    assert [claim.verdict for claim in result.claims] == ["supported", "contradicted", "inference", "uncited"]
    assert "So it is stable. [inference]" in result.answer
    assert result.answer.endswith("I found no more.")


def test_table_rows_and_figures_in_headings_are_checked(world):
    world.model.will("# Up 45 %\n\n| Year | Growth |\n|---|---|\n| 2023 | 3.1 % {{3.1}} |\n| 2023 | 8 % {{3.1}} |")
    result = world.ask()
    assert [claim.has_failed for claim in result.claims] == [True, False, True]
    assert result.answer.endswith("[⚠ unsupported] |")


def test_verdicts_in_a_fence_with_prose_are_accepted(world):
    world.model.will("It grew 3.1 % {{3.1}}.")
    world.model.shapes["verdicts"] = (
        'Sure [1]!\n```json\n{"verdicts": [{"claim": "1", "verdict": "Supported"}]}\n```\nBye.'
    )
    assert world.ask().claims[0].verdict == "supported"


def test_a_judge_that_gives_no_json_is_asked_again_with_the_error(world):
    world.model.will("It grew 3.1 % {{3.1}}.")
    world.model.shapes["verdicts"] = lambda asked: (
        verdicts("supported")(asked) if "no JSON" in asked.last else "1. Fine"
    )
    assert world.ask().claims[0].verdict == "supported"


def test_the_judge_can_be_another_model(world, monkeypatch):
    monkeypatch.setenv("JUDGE_MODEL_NAME", "cheap")
    world.model.will("It grew 3.1 % {{3.1}}.")
    world.ask()
    assert [asked.body["model"] for asked in world.model.asked] == ["scripted", "cheap"]


def test_finished_paragraphs_are_judged_while_the_rest_is_written(world, server):
    paragraph = " ".join(f"Revenue grew, says voice {name} {{{{3.1}}}}." for name in "abcde")
    world.model.will(Say(f"{paragraph}\n\nIt builds in Odense, as it has always done {{{{Odense}}}}."))
    answer = server.routes["/v1/chat/completions"]
    judged_meanwhile = []

    def held_back(pieces):
        *early, finish, done = pieces
        yield from early
        for _ in range(500):
            if world.model.of_kind("verdicts"):
                break
            time.sleep(0.02)
        judged_meanwhile.append(len(world.model.of_kind("verdicts")))
        yield from (finish, done)

    def slowly(request):
        reply = answer(request)
        return reply if "verdicts" in str(request.body) else Response(held_back(reply.body), headers=reply.headers)

    server.add("/v1/chat/completions", slowly)
    assert len(world.ask().claims) == 6
    assert judged_meanwhile == [1]
    assert len(world.model.of_kind("verdicts")) == 2


def test_a_citation_at_a_paragraphs_end_covers_the_sentences_that_could_rest_on_it(world):
    world.model.will("Revenue grew 3.1 %. Penguins are birds. The board called the year steady {{3.1}}.")
    assert [claim.verdict for claim in world.ask().claims] == ["supported", "uncited", "supported"]


def test_a_heading_that_makes_a_claim_does_not_escape_the_judge(world):
    world.model.will("## Norwind is bankrupt and its chief was arrested\n\nIt grew 3.1 % {{3.1}}.")
    world.model.shapes["verdicts"] = verdicts("unsupported", "supported")
    assert "arrested [⚠ uncited]" in world.ask().answer


def test_claims_that_do_not_fit_the_judges_context_together_are_judged_apart(world):
    world.model.will("It grew 3.1 % {{3.1}}. It builds in Odense {{Odense}}.")
    world.model.gate = lambda asked: (
        asked.kind == "verdicts" and len(asked.claims) > 1 and refusal(400, "Prompt too long")
    )
    assert [claim.verdict for claim in world.ask().claims] == ["supported", "supported"]


def test_a_model_that_never_cites_gets_the_passage_that_its_sentence_is_checked_against(world):
    world.model.will(sentence := "Revenue at Norwind grew 3.1 %.")
    world.model.shapes["repairs"] = {"repairs": [{"claim": 1, "sentence": sentence}]}
    result = world.ask()
    assert (result.claims[0].verdict, result.passages[0].text, len(world.said("revised"))) == ("supported", GROWTH, 1)
