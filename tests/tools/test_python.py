import pytest
from reportlab.platypus import Paragraph, Table

from quoth.claims.provenance import inputs_of
from quoth.errors import ToolError
from quoth.evidence.document import Document
from quoth.evidence.passage import Passage
from quoth.evidence.records import table_of
from quoth.evidence.splitting import split
from quoth.readers.tables import table_blocks
from tests.support.documents import STYLES, typeset
from tests.support.model import call

STAFF = {
    1: Passage("Staff rose from 800 in 2021 to 1,000 in 2023.", "a"),
    2: Passage("Sales were $1.2 million, up 5 %.", "b"),
}


def run_code(code):
    """The model runs `code`, in which {{words}} is the id of the passage that holds them."""
    return lambda asked: call("python", code=asked.cite(code).replace("([", "(").replace("])\n", ")\n"))


def test_a_percentage_comes_from_a_pdf_table_through_the_sandbox_to_a_cited_figure(world, tmp_path):
    rows = [
        ["Emissions (tCO2e)", "2021", "2022", "2023"],
        ["Scope 1", "41,200", "38,900", "33,100"],
        ["Scope 2", "18,800", "15,400", "12,800"],
        ["Scope 3", "410,000", "402,500", "398,000"],
    ]
    (pdf := tmp_path / "norwind.pdf").write_bytes(
        typeset([Paragraph("Norwind emissions report", STYLES["Title"]), Table(rows)])
    )
    code = (
        "rows = table({{Scope 1}})\n"
        "old, new = (sum(row[year] for row in rows[:2]) for year in ('2021', '2023'))\n"
        "print((old - new) / old * 100)"
    )
    world.model.will(run_code(code), "It cut Scope 1 and 2 emissions by 23.5 % from 2021 to 2023 {{Output}}.")
    result = world.ask("By what percentage did Norwind cut its Scope 1 and 2 emissions from 2021 to 2023?", docs=[pdf])
    table, calculation = result.passages
    assert (result.claims[0].verdict, set(result.claims[0].passages)) == ("supported", {table.id, calculation.id})
    assert (table.page, calculation.inputs, calculation.text.startswith("rows = table(")) == (1, (table.id,), True)


@pytest.mark.parametrize(
    "cell", [lambda n: f"{n}.25", lambda n: f'"{n:,}.25"', lambda n: '"' + f"{n:,}".replace(",", ".") + ',25"']
)
def test_a_large_table_is_summed_without_passing_through_the_prompt(world, tmp_path, cell):
    count = 100_000 if cell(1000) == "1000.25" else 2000
    (path := tmp_path / "sales.csv").write_text("order,amount\n" + "".join(f"o{n},{cell(n)}\n" for n in range(count)))
    total = sum(range(count)) + count // 4
    world.model.will(
        run_code("rows = table({{amount}})\nsum(row['amount'] for row in rows)"), f"It is {total:,} {{{{Output}}}}."
    )
    assert world.ask("What is the total amount?", docs=[path]).claims[0].verdict == "supported"
    assert len(world.model.steps[-1].text) < 20_000


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("print(open('/etc/passwd').read())", "failed"),
        ("import os\nprint(os.environ)", "failed"),
        ("import socket", "failed"),
        ("while True: pass", "time"),
        ("x = 'a' * 10**10", "emory"),
        ("print('a' * 10**5)", "Print only the results"),
        ("1 +", "failed"),
        ("table(99)", "no passage 99"),
        ("table(1)", "not part of a table"),
        ("print(1234)", "cannot be cited"),
    ],
)
def test_the_sandbox_has_limits_and_says_which_was_met(world, monkeypatch, code, complaint):
    monkeypatch.setenv("CODE_EXECUTION_TIMEOUT", "1")
    world.page("staff", "Norwind has 800 staff.")
    world.model.will(call("python", code=code), "It has 800 staff [1]. It has 1234 ships [2].")
    assert [claim.has_failed for claim in world.ask().claims] == [False, True]
    assert complaint in world.model.steps[1].last


@pytest.mark.parametrize(
    ("code", "inputs"),
    [
        ("print(round((1000 - 800) / 800 * 100, 1))", {1}),
        ("a, b = 800, 1.2\nprint(f'In 2021: {b * 1e6 / a:.2f}')", {1, 2}),
        ("1200000 / 1.05", {2}),
        ("a = 800\nprint('-' * 40)\nprint('Step 3:', '{:>15.2f}'.format(a / 2).ljust(20))", {1}),
        ("total = 0\nfor each in (800, 1000):\n    total += each\nprint(total)", {1}),
    ],
)
def test_a_programs_inputs_are_found_in_the_passages(code, inputs):
    assert set(inputs_of(code, (), STAFF, "")) == inputs


@pytest.mark.parametrize(
    "code",
    [
        "print(25)",
        "print(800)",
        "x = 7\nprint(x)",
        "y = 800\nprint('It grew 12 %', y * 2)",
        "print(800 * 1.37)",
        "y = 800\nprint(3 + 10)",
        "print(6 * 7)",
        "a = 800\nx = 7 * 11\nprint(f'Cut: {x}%')",
        "a = 800\nr = {'cut': 12}\nprint(r)",
    ],
)
def test_a_number_that_was_typed_in_supports_nothing(code):
    with pytest.raises(ToolError):
        inputs_of(code, (), STAFF, "")


@pytest.mark.parametrize(
    ("cells", "numbers", "assumed"),
    [
        (["1,200", "3,400", "950"], [1200, 3400, 950], True),
        (["1.200", "3.400", "950"], [1200, 3400, 950], True),
        (["1.200", "0.950"], [1.2, 0.95], False),
        (["1.200,5", "3"], [1200.5, 3], False),
        (["$(1,200.5)", "+7", ".5", "20[a]", "1.5万", "n/a", "007"], [-1200.5, 7, 0.5, 20, 15000, None, "007"], False),
    ],
)
def test_cells_become_numbers_and_a_guess_is_declared(cells, numbers, assumed):
    document = Document("u", "t", tuple(table_blocks(["City", "Sales"], [["Los Angeles", cell] for cell in cells])))
    table = table_of(document, split(document).passages[0])
    assert ([row["Sales"] for row in table.rows], bool(table.assumptions)) == (numbers, assumed)
