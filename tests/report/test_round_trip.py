"""`quoth verify` on quoth's own exports."""

import re
from pathlib import Path

import pytest

import quoth
from quoth.answer.exported import without_export_parts
from quoth.answer.parsing import parse
from quoth.answer.statements import statements
from quoth.readers.cited import read_cited
from quoth.report.export import export
from quoth.runs.result import Revision
from tests.report.opening import DOCUMENTS
from tests.report.samples import CHINESE, ENGLISH, claim, passage, result
from tests.support.server import Response
from tests.support.world import GROWTH

REGIONS = (
    "<table><tr><th>Region</th><th>Staff</th><th>Sites</th></tr><tr><td>Europe</td><td>3,100</td><td>12</td></tr>"
    "<tr><td>Asia</td><td>1,100</td><td>7</td></tr></table>"
)
ANSWER = """\
Revenue at Norwind grew **3.1 %** in 2023 {{3.1}}. Norwind employs 9,000 people {{4,200}}. \
So the firm will probably keep growing. Ida Lund has led Norwind since 2019 {{Ida}}.

## By region

| Region | Staff | Sites |
|---|--:|--:|
| Europe | 3,100 {{Europe}} | 12 {{Europe}} |
| Asia | 1,900 {{Europe}} | 7 {{Europe}} |

## Not supported

- The turbines cannot run below 30 degrees of frost {{frost}}.
- Steel is its main cost.
- I suggest asking for 2 offers."""


def judge(asked):
    def verdict(text):
        labels = {"probably": "inference", "suggest": "advice", "Steel": "unsupported"}
        is_label = not re.search(r"[\d.]", text)
        return next((label for word, label in labels.items() if word in text), "no_claim" if is_label else "supported")

    listed = [{"claim": place, "verdict": verdict(text)} for place, text in enumerate(asked.claims, 1)]
    return {"verdicts": listed, "answered": True}


def verdicts(result):
    return [(each.text, each.verdict) for each in result.claims]


def read_back(result, format):
    report = read_cited(export(result, format), f"file:///reports/norwind.{format}")
    return [each.text for each in statements(without_export_parts(parse(report.markdown, is_draft=True)))]


@pytest.mark.parametrize("format", DOCUMENTS)
def test_an_export_of_a_web_run_gets_the_same_verdicts(world, format):
    world.page("growth", GROWTH, "Norwind employs 4,200 people.")
    world.page("regions", "Norwind by region.", REGIONS)
    world.page("chief", "Ida Lund has led Norwind since 2019. Its turbines cannot run below 30 degrees of frost.")
    world.hit("wall", Response("Pay", 402))
    world.model.will(ANSWER)
    world.model.shapes["verdicts"] = judge
    first = world.ask("Revenue, staff by region, leader and turbines of Norwind?")
    assert {verdict for _, verdict in verdicts(first)} >= {
        "supported",
        "contradicted",
        "inference",
        "advice",
        "uncited",
    }
    assert first.reason and first.gaps
    (file := Path(f"report.{format}")).write_bytes(export(first, format))
    second = world.follow(quoth.Researcher(allow_hosts=["127.0.0.1"]).verify(file))
    assert verdicts(second) == verdicts(first)
    assert sorted(second.source_numbers.values()) == [1, 2, 3] and not second.gaps


@pytest.mark.parametrize("format", DOCUMENTS)
@pytest.mark.parametrize("sample", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_notices_charts_revisions_and_files_make_no_claims(sample, format):
    more = {
        "status": "partial",
        "reason": "The research was cut off by the limit of 30 steps. " * 4,
        "revisions": (Revision(old="It grew 5 % [1].", new="It grew 3.1 % [1].", reason="it says 5 %"),),
        "files": ("/home/ann/notes.md",),
    }
    said = [each.text for each in statements(parse(sample.answer))]
    assert ["".join(each.split()) for each in read_back(sample.model_copy(update=more), format)] == [
        "".join(each.split()) for each in said
    ]


@pytest.mark.parametrize("format", DOCUMENTS)
def test_an_answers_own_sections_are_checked_whatever_their_headings(format):
    answer = "It runs on Linux [1].\n\n## Files\n\nIt reads CSV [1].\n\n## Not supported\n\n- It cannot read XLS [1]."
    texts = "It runs on Linux.", "It reads CSV.", "It cannot read XLS."
    stored = result(answer, claims=[claim(text, (1,)) for text in texts], passages=[passage(1, " ".join(texts))])
    assert set(texts) <= set(read_back(stored, format))


def cited_urls(stored, format):
    report = read_cited(export(stored, format), f"file:///reports/norwind.{format}")
    said = statements(without_export_parts(parse(report.markdown, is_draft=True)))
    return [(each.text, *(report.sources[number].url for number in each.ids)) for each in said]


@pytest.mark.parametrize("format", DOCUMENTS)
def test_quoted_words_that_open_with_a_number_are_no_entries(format):
    texts = "2. Install it from https://other.example/x now.", "Year | Sales\n3 | 310\n4 | 90", "Three."
    passages = [passage(number, text, f"https://a.example/{number}") for number, text in enumerate(texts, 1)]
    claims = [claim("Install it now.", (1,)), claim("Sales were 310.", (2,)), claim("It is three.", (3,))]
    stored = result("Install it now [1]. Sales were 310 [2]. It is three [3].", claims=claims, passages=passages)
    assert cited_urls(stored, format) == [(each.text, f"https://a.example/{each.passages[0]}") for each in claims]


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_large_pop_up_is_no_part_of_its_claim(format):
    table = passage(1, "Region | Staff | Sites | Ships | Docks\nEurope | 310 | 12 | 5 | 2\nAsia | 90 | 7 | 4 | 1")
    text = "Europe has 310 staff and Asia 90."
    stored = result(f"{text[:-1]} [1].", claims=[claim(text, (1,))], passages=[table])
    assert cited_urls(stored, format) == [(text, table.url)]


@pytest.mark.parametrize("format", DOCUMENTS)
def test_many_quotations_from_one_source_make_no_claims(format):
    texts = [f"The plant in {town} makes blades." for town in ("Esbjerg", "Aalborg", "Hull", "Cuxhaven", "Brest")]
    passages = [passage(number, text, page=number) for number, text in enumerate(texts, 1)]
    answer = " ".join(f"{each.text[:-1]} [{each.id}]." for each in passages)
    stored = result(answer, claims=[claim(each.text, (each.id,)) for each in passages], passages=passages)
    assert cited_urls(stored, format) == [(each.text, each.url) for each in passages]
