import csv
import gzip
import io
import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.cli.app import app
from quoth.cli.output import complain
from quoth.errors import ConfigError
from quoth.evaluation.matching import Match, match, own_sentences
from quoth.evaluation.questions import Columns, Question, read_questions, sample
from quoth.evaluation.scores import Proportion
from quoth.runs.result import Claim, Result
from tests.support.model import refusal
from tests.support.world import GROWTH

RIGHT, WRONG, SILENT, BROKEN = (f"Revenue at Norwind, {word} task?" for word in ("one", "two", "three", "four"))
GOLD = {RIGHT: "3.1 %", WRONG: "Zanzibar", SILENT: "Quagga", BROKEN: "Xylophone"}


def read(data, name="questions.csv", **columns):
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    file.name = name
    return [(each.text, *each.gold) for each in read_questions(file, Columns(**columns), complain)]


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "metadata,problem,answer\n\"{'urls': ['a', 'b']}\",\"Who, then?\",Zoë\n{},When?,1.10\n"),
        ("a.tsv", "\tPrompt\tAnswer\tlink_1\tlink_2\n0\tWho, then?\tZoë\tx\t\n1\tWhen?\t1.10\ty\tz\n"),
        ("a.csv", "Our quiz\r\n\r\nAnswers;Question *\r\nZoë;Who, then?\r\n;\r\n1.10;When?\r\n".encode("utf-16")),
        ("a.txt", "question\tanswer\tground_truth\nWho, then?\tAl\tZoë\nWhen?\t2\t1.10\n"),
        ("a.json", '[{"answer": "Zoë", "question": "Who, then?", "x": [[1]]}, {"question": "When?", "answer": 1.10}]'),
        ("a.json", '{"v": 1, "data": [{"q": "Who, then?", "a": ["Zoë"]}, {"q": "When?", "a": "1.10"}]}'),
        ("a.jsonl.gz", gzip.compress(b'{"q": "Who, then?", "a": "Zo\\u00eb"}\n\n{"q": "When?", "a": "1.10"}')),
    ],
    ids=range(7),
)
def test_questions_are_read_however_they_were_saved(name, data):
    assert read(data, name) == [("Who, then?", "Zoë"), ("When?", "1.10")]


def test_a_workbook_gives_the_questions_of_every_sheet_that_has_some():
    book = openpyxl.Workbook()
    book.active.append(["Notes", "for readers"])
    for rows in ([["Year?", 1999], [], ["Who?", "Al"], ["Count?", 4]], [["A | B?", "B"]]):
        sheet = book.create_sheet()
        for row in (["Question", "Answer"], *rows):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    assert read(saved.getvalue(), "a.xlsx") == [("Year?", "1999"), ("Who?", "Al"), ("Count?", "4"), ("A | B?", "B")]


CELLS = st.text('ab1,;"|\\ \n', min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@settings(max_examples=40)
@given(st.lists(st.tuples(CELLS.map("Is it {}?".format), CELLS), min_size=1), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_saves_is_read_back(rows, delimiter):
    assert read(as_csv([("question", "answer"), *rows], delimiter=delimiter)) == rows


def test_several_answers_and_truth_values():
    lines = '{"question": "A?", "answers": ["x", "y"]}\n{"question": "B?", "answers": false}'
    assert read(lines, "a.jsonl") == [("A?", "x", "y"), ("B?", "no")]


def test_other_columns_can_be_named_and_half_a_row_is_told_of(capsys):
    assert read("Ask,Key\nA?,x\nB?,\n", question="ask", answer="KEY") == [("A?", "x")]
    assert "1, first “B?”" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "data", "problem"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "Ask,Key\nA?,x\n", "it has: Ask, Key.*--question-column"),
        ("a.csv", "question,answer\n", "No row"),
        ("a.csv", "question,answer\nA?,x\nB?,y\nWho, then?,z\n", "more cells than the header"),
        ("a.jsonl", '{"question": "A?", "answer": "x"}\n{"question": "B', "line 2 is not valid JSON"),
        ("a.json", '[{"a":' * 100_000, "nests too deeply"),
        ("a.parquet", "PAR1\0\0", "save it as CSV"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_used_says_why(name, data, problem):
    with pytest.raises(ConfigError, match=problem):
        read(data, name)


def test_a_larger_sample_holds_the_smaller_whatever_the_order_of_the_file():
    questions = [Question(number, f"{number}?", ("x",)) for number in range(100)]
    few = sample(questions, 5, 0)
    assert few == sample(questions[::-1], 5, 0) != sample(questions, 5, 1)
    assert set(few) < set(sample(questions, 20, 0)) and few != questions[:5]


@pytest.mark.parametrize(
    ("answer", "gold", "holds"),
    [
        ("It was Emile Zola's.", "Émile Zola", True),
        ("He died on June 20, 1837.", "20 June 1837", True),
        ("He died on June 21, 1837.", "20 June 1837", False),
        ("Four people had.", "4", True),
        ("It had 1200.", "1,200", True),
        ("It grew 3.1 % in 2014.", "1", False),
        ("Parisian", "Paris", False),
        ("No, they are not.", "no", True),
        ("Yes, there is no doubt.", "no", False),
        ("首都是北京。", "北京", True),
    ],
)
def test_plain_matching(answer, gold, holds):
    assert match([answer], [gold]).contains_gold is holds


def test_exact_match_and_f1_take_the_first_sentence_and_the_best_gold():
    assert match(["The Eiffel Tower.", "It is tall."], ["Louvre", "eiffel tower"]) == Match(True, True, 1)
    assert match(["Tower Bridge"], ["Eiffel Tower"]) == Match(False, False, 0.5)


def test_quoted_passages_and_marks_are_not_the_answers_own_words():
    answer = "**Oslo** [4] [⚠ unsupported]\n\n> Oslo is larger than Bergen. [4]"
    claims = (Claim(text="Oslo", verdict="unsupported"),)
    assert own_sentences(Result(run="", question="", mode="", status="partial", answer=answer, claims=claims)) == [
        "Oslo"
    ]


def test_the_interval_is_wilsons():
    assert [(each.low, each.high) for each in (Proportion.of(8, 10), Proportion.of(0, 10))] == [
        (0.4902, 0.9433),
        (0, 0.2775),
    ]


@pytest.fixture
def model(world, monkeypatch):
    def answer(asked):
        return "I could not find that." if SILENT in asked.text else "Revenue grew 3.1 % {{3.1}}."

    monkeypatch.setenv("MODEL_PRICE", "1,1")
    world.page("growth", GROWTH)
    world.model.will(answer)
    judge = world.model.shapes["verdicts"]
    nothing = {"verdicts": [{"claim": 1, "verdict": "no_claim"}]}
    world.model.shapes["verdicts"] = lambda asked: nothing if SILENT in asked.text else judge(asked)
    world.model.shapes["reason"] = lambda asked: {"grade": "Correct" if RIGHT in asked.text else "incorrect"}
    return world.model


def evaluate(questions, *options):
    Path("quiz.csv").write_text(as_csv([("question", "answer"), *((each, GOLD[each]) for each in questions)]))
    done = CliRunner().invoke(app, ["eval", "quiz.csv", "--allow-host", "127.0.0.1", *options], catch_exceptions=False)
    return done.exit_code, json.loads(done.stdout) if "--json" in options else done.output


def test_every_question_counts_and_a_second_try_pays_only_for_what_failed(model):
    model.gate = lambda asked: BROKEN in asked.text and refusal(400, "No")
    status, figures = evaluate(GOLD, "--json")
    assert figures["outcomes"] == {"correct": 1, "incorrect": 1, "not_attempted": 1, "failed": 1, "ungraded": 0}
    assert (status, figures["accuracy"]["share"], figures["judge"]) == (1, 0.25, "openai:scripted")
    assert (figures["matched"]["count"], figures["claims_supported"], figures["unfinished"]) == (1, 1, 1)
    assert figures["grading"]["model_calls"] == 2
    assert 0 < figures["grading"]["cost"] < figures["research"]["cost"]
    with Path(figures["scores"]).open(encoding="utf-8-sig", newline="") as file:
        rows = {row["question"]: row for row in csv.DictReader(file)}
    assert [row["outcome"] for row in rows.values()] == ["correct", "incorrect", "not_attempted", "failed"]
    assert "HTTP 400" in rows[BROKEN]["reason"]
    assert GROWTH in Path("quiz-eval", rows[RIGHT]["report"]).read_text("utf-8")

    model.gate, before = lambda asked: None, len(model.asked)
    status, figures = evaluate(GOLD, "--json")
    assert (status, figures["outcomes"]["incorrect"], figures["grading"]["model_calls"]) == (0, 2, 3)
    assert all(BROKEN in asked.text for asked in model.asked[before:])
    assert {asked.kind for asked in model.asked if "Zanzibar" in asked.text or "Xylophone" in asked.text} == {"reason"}


def test_an_answer_that_the_judge_fails_on_is_ungraded_until_it_does_not(model):
    model.gate = lambda asked: asked.kind == "reason" and "Hmm."
    status, text = evaluate([RIGHT])
    assert status == 1
    assert all(words in text for words in ("Not graded", "Accuracy   0.0 %", "1 ungraded", "Matching   100.0 %"))
    model.gate = lambda asked: None
    status, figures = evaluate([RIGHT], "--json")
    assert (status, figures["accuracy"]["count"], figures["grading"]["model_calls"]) == (0, 1, 3)


def test_the_embedded_model_never_grades_and_another_model_starts_afresh(model, monkeypatch):
    monkeypatch.setenv("JUDGE_MODEL_NAME", "local:")
    status, text = evaluate([RIGHT, WRONG], "--limit", "1")
    assert (status, len(model.asked)) == (0, 1)
    assert "by plain matching" in text and "only a judge" in text
    monkeypatch.setenv("MODEL_NAME", "other")
    assert evaluate([RIGHT, WRONG], "--limit", "1", "--json")[1]["models"] == ["openai:other"]


@pytest.mark.parametrize("options", [("--docs", "."), ("--docs", "notes", "--out", "notes/scores")])
def test_the_correct_answers_may_not_be_among_the_documents(model, options):
    Path("notes").mkdir()
    status, text = evaluate([RIGHT], *options)
    assert (status, model.asked) == (2, [])
    assert "holds the correct answers" in text
