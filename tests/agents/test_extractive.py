"""Answers with no key, from the real small models."""

import json
import re
import shlex
from pathlib import Path

import pytest

from quoth.agents.extractive.questions import self_contained
from tests.support.server import Response
from tests.support.world import cli, html

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "port": "The TCP port on which the server listens; 5432 by default.",
    "idle_session_timeout": "Ends a session that has been idle for this long. The default is 90 seconds.",
    "shared_buffers": "Sets how much memory the server uses for its cache. The default is 128 megabytes.",
    "log_file": "Names the file to which errors are written.",
}


@pytest.fixture
def keyless(world, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("MODEL_NAME")
    return world


@pytest.fixture
def manual(tmp_path):
    entries = "".join(f"<dt>{name}</dt><dd>{text}</dd>" for name, text in SETTINGS.items())
    (path := tmp_path / "manual.html").write_text(html("Server settings", f"<dl>{entries}</dl>"))
    return path


def quoted(result):
    return [re.sub(r"\*\*| \[\d+\]$|\\", "", line[2:]) for line in result.answer.splitlines() if line.startswith("> ")]


def test_a_sure_answer_is_stated_above_its_sentence(keyless, manual, small_models):
    result = keyless.ask("Which port does the server listen on?", docs=[manual])
    assert (result.status, result.usage.model_calls, result.answer.partition("\n")[0]) == (
        "answered",
        0,
        "**5432** [1]",
    )
    assert "> The TCP port on which the server listens; **5432** by default. [1]" in result.answer
    assert [each.type for each in keyless.events if each.type in ("thought", "action")] == [
        "thought",
        "action",
        "thought",
    ]


@pytest.mark.parametrize(
    "question",
    [
        "What is the default of innodb_buffer_pool_size?",
        "What is the default session_timeout?",
        "Which port does the MySQL server listen on?",
        "Does the server listen on port 5432?",
        "Is the cache larger than 100 megabytes?",
    ],
)
def test_an_answer_that_is_not_sure_is_only_quoted(keyless, manual, small_models, question):
    result = keyless.ask(question, docs=[manual])
    assert (result.status, "**" in result.answer) == ("partial", False)
    assert "closest sentences are quoted" in result.reason
    assert quoted(result)
    assert all(any(line in each.text for each in result.passages) for line in quoted(result))
    assert not any(claim.has_failed for claim in result.claims)


@pytest.fixture
def office(tmp_path):
    (folder := tmp_path / "office").mkdir()
    files = {
        "travel_2022.md": "# Travel Policy\n\n## Meals\n\nThe daily meal allowance is $50.",
        "travel_2025.md": "# Travel Policy\n\n## Meals\n\nEmployees may claim up to $70 a day for food.",
        "handbook.md": "# Handbook\n\n## Leave\n\nMaternity leave is 16 weeks.\n\n## Home\n\n"
        "Staff in the London office may work from home two days a week.\n\n## Sites\n\nThere is a shop in Paris too.",
        "january.txt": "Minutes, January 14, 2025\n\nThe product launch is scheduled for May 12.",
        "march.txt": "Minutes, March 14, 2025\n\nThe launch was postponed to September 9.",
        "prices.csv": "product,price,weight\nOak desk,$390,40 kg\nOffice chair,$120,9 kg",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("question", "both"),
    [("what is the meal allowance", ("$50", "$70")), ("when is the product launch", ("May 12", "September 9"))],
)
def test_where_a_later_version_differs_both_are_quoted(keyless, office, small_models, question, both):
    result = keyless.ask(question, docs=[office])
    assert (result.status, [each in result.answer for each in both], "**" in result.answer) == (
        "partial",
        [True, True],
        False,
    )


@pytest.mark.parametrize(
    ("question", "stated"),
    [
        ("how long is maternity leave", "16 weeks"),
        ("how long is paternity leave", None),
        ("how many days may paris staff work from home", None),
        ("what is the price of the oak desk", "$390"),
    ],
)
def test_only_what_was_asked_for_is_stated(keyless, office, small_models, question, stated):
    result = keyless.ask(question, docs=[office])
    assert (result.claims[0].text if result.status == "answered" else None) == stated


@pytest.mark.parametrize(
    ("follow_up", "asked"),
    [
        ("And for Green Leaf?", "What was the rent of Green Leaf in 2022?"),
        ("what about 2023", "What was the rent of Miller Books in 2023?"),
        ("Who cleans the main stairs?", "Who cleans the main stairs?"),
        ("When is it due?", "What was the rent of Miller Books in 2022? $900. When is it due?"),
    ],
)
def test_a_follow_up_becomes_one_question(follow_up, asked):
    assert self_contained(follow_up, "What was the rent of Miller Books in 2022?", "**$900** [1]") == asked


def test_a_question_on_another_subject_gets_no_quotes(keyless, manual, small_models):
    assert keyless.ask("Who won the 1998 World Cup final?", docs=[manual]).status == "no_evidence"


def test_in_a_language_that_the_readers_lack_it_quotes(keyless, tmp_path, small_models):
    text = "灯塔位于哈罗岛北端。它于1874年首次点亮。渡轮每天两班。岛上有三百名居民。学校建于1950年。"
    (path := tmp_path / "岛.md").write_text(f"# 哈罗岛\n\n{text}\n\n## 气候\n\n冬季多风暴。")
    result = keyless.ask("灯塔是哪一年开始使用的？", docs=[path])
    assert (result.status, "它于1874年首次点亮。" in quoted(result), len(quoted(result)) <= 3) == (
        "partial",
        True,
        True,
    )


def test_it_searches_again_for_a_name_that_its_first_passages_give(keyless, small_models):
    question = "In which town was the author of the novel Saltwind born?"
    keyless.page("Saltwind", "Saltwind is a novel of 1961, written by Mara Venn.", query=question)
    keyless.page("Venn", "Mara Venn was born in the town of Oakhaven in 1920.")
    result = keyless.ask(question)
    assert keyless.queries[1].startswith("Mara Venn ")
    assert any("Oakhaven" in line for line in quoted(result))
    assert not result.answer.startswith("**Mara Venn")


def test_markup_in_a_source_stays_text(keyless, tmp_path, small_models):
    text = "The fee is *not* due [2] before <b>May</b>, see [this](x) and `that`."
    (path := tmp_path / "fees.html").write_text(html("Fees [7]", text.replace("<", "&lt;"), "Nothing else is due."))
    result = keyless.ask("Why is the fee due?", docs=[path])
    assert text in quoted(result)
    assert {each for claim in result.claims for each in claim.passages} == {1}


def test_with_no_models_to_be_had_keywords_pick_the_sentences_and_the_run_says_so(
    server, manual, monkeypatch, tmp_path
):
    server.add("*", Response({"error": "Down"}, 400))
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.delenv("EMBEDDINGS")
    done = cli("Which port does the server listen on?", "--docs", manual)
    assert (done.returncode, done.stderr.count("Going on by keywords alone")) == (3, 1)
    assert SETTINGS["port"] in done.stdout
    assert "connect a model" in done.stdout


@pytest.mark.model
def test_the_readmes_first_command_answers_and_needs_no_network_after_that(server, monkeypatch):
    monkeypatch.delenv("EMBEDDINGS")
    line = re.search(r"^scripts/run (.*)", (ROOT / "README.md").read_text(), re.MULTILINE)[1]
    result = json.loads(cli(*shlex.split(line, comments=True), "--json", cwd=ROOT, timeout=3600).stdout)
    assert (result["status"], result["confidence"]) == ("answered", "low")
    assert {claim["verdict"] for claim in result["claims"]} == {"unchecked"}
    answer, passages = result["claims"][0], {each["id"]: each["text"] for each in result["passages"]}
    assert answer["text"] in passages[answer["passages"][0]]

    monkeypatch.setenv("HTTPS_PROXY", server.url)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    done = cli("Who holds the copyright?", "--docs", ROOT / "LICENSE")
    assert ("The quoth authors" in done.stdout, server.requests) == (True, [])
