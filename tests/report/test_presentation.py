import pytest

from quoth.answer.nodes import walk
from quoth.answer.parsing import parse
from quoth.evidence.markdown import escape
from quoth.report.presentation import as_markdown, present
from quoth.report.readable import as_readable
from quoth.runs.result import Claim, Support
from tests.report.samples import ANNUAL, claim, passage, result

PROSE = passage(7, "Revenue grew 3.1 %. The canteen serves soup. Norwind employs 4,200 people.")
TABLE = passage(3, "In thousands\nRegion | Sales | Sites\nEurope | 310 | 12\nAsia | 90 | 7", ANNUAL)


def supported(text, cited, *quotes):
    support = [Support(passage=cited.id, quote=quote, start=cited.text.index(quote)) for quote in quotes]
    return Claim(text=text, passages=(cited.id,), verdict="supported", support=support)


def text_of(excerpts):
    return "\n\n".join(as_markdown(each.blocks) for each in excerpts)


def opened(shown):
    return [text_of(shown.excerpts[node.excerpt]) for node in walk(shown.blocks) if node.kind == "cite"]


def test_each_source_has_one_number_in_the_order_of_the_text():
    passages = [TABLE, PROSE, passage(9, "More news.")]
    shown = present(result("One [9] [7]. Two [3][7]. Three [44].", passages=passages))
    assert as_readable(shown.blocks) == "One [1]. Two [2][1]. Three [?]."
    assert [(each.number, each.passage.url) for each in shown.sources] == [(1, PROSE.url), (2, ANNUAL)]


def test_a_verified_report_keeps_its_numbers_unless_two_sources_share_one():
    def numbered(numbers):
        return as_markdown(present(result("A [7]. B [3].", passages=[PROSE, TABLE], source_numbers=numbers)).blocks)

    assert numbered({PROSE.url: 12, ANNUAL: 4}) == "A [12]. B [4]."
    assert numbered({PROSE.url: 1, ANNUAL: 1}) == "A [1]. B [2]."


def test_each_citation_opens_its_own_sentence_marked_only_if_it_bears_the_claim_out():
    claims = [
        supported("It grew 3.1 %.", PROSE, "Revenue grew 3.1 %."),
        claim("Norwind employs 9,000 people.", (7,), "contradicted"),
    ]
    answer = "It grew 3.1 % [7]. Norwind employs 9,000 people [7]. [⚠ contradicted]"
    shown = present(result(answer, claims=claims, passages=[PROSE]))
    assert opened(shown) == ["**Revenue grew 3.1 %.**", "Norwind employs 4,200 people."]
    assert text_of(shown.sources[0].excerpts) == "**Revenue grew 3.1 %.** … Norwind employs 4,200 people."
    assert [node.claim for node in walk(shown.blocks) if node.kind == "mark"] == [2]


def test_the_writers_own_conclusion_marks_nothing():
    own = claim("The canteen is good.", (7,), "inference")
    shown = present(result("The canteen is good [7]. [inference]", claims=[own], passages=[PROSE]))
    assert opened(shown) == ["The canteen serves soup."]


@pytest.mark.parametrize(
    ("head", "row", "marked"),
    [
        ("Sales | Sites", "310 [3] | 12 [3]", ["**310** | 12", "310 | **12**"]),
        ("Sales | Sites", "310 | 12 [3]", ["**310** | **12**"]),
        ("Sales | Sites | Source", "310 | 12 | [3]", ["**310** | **12**"]),
        ("Sales [3] | Sites [3]", "310 | 12", ["**310** | 12", "310 | **12**"]),
    ],
)
def test_a_cell_opens_its_row_as_a_table_under_the_caption(head, row, marked):
    claims = [supported("Europe › Sales: 310", TABLE, "310"), supported("Europe › Sites: 12", TABLE, "12")]
    shown = present(result(f"| Region | {head} |\n|-|-|\n| Europe | {row} |", claims=claims, passages=[TABLE]))
    table = "In thousands\n\n| Region | Sales | Sites |\n|---|---|---|\n| Europe | {} |"
    assert opened(shown) == list(map(table.format, marked))


def test_a_row_is_shown_under_the_label_of_its_group():
    grouped = passage(1, "Item | 2019\nRetail |\nSales | 170\nCloud |\nCosts | 26\nSales | 35")
    shown = present(result("It is 35 [1].", claims=[supported("It is 35.", grouped, "35")], passages=[grouped]))
    assert opened(shown) == ["| Item | 2019 |\n|---|---|\n| Cloud |  |\n| Sales | **35** |"]


def test_of_a_wide_table_only_the_label_and_the_cell_are_shown():
    wide = passage(1, "Name | a | b | c | d | e | f\nOne | 11 | 12 | 13 | 14 | 15 | 16")
    shown = present(result("It is 14 [1].", claims=[supported("It is 14.", wide, "14")], passages=[wide]))
    assert opened(shown) == ["| Name | d |\n|---|---|\n| One | **14** |"]


def test_a_calculation_shows_its_code_and_the_sentences_that_its_figures_came_from():
    first = passage(8, "print(4200 / 2)\nOutput: 2100.0", "calculation:a", kind="calculation", inputs=(7,))
    second = passage(9, "print(2100 * 1.031)\nOutput: 2165.1", "calculation:b", kind="calculation", inputs=(8, 7))
    claims = [supported("It is 2165.1.", second, "2165.1")]
    shown = present(result("It is 2165.1 [9].", claims=claims, passages=[PROSE, first, second]))
    assert opened(shown) == ["```\nprint(2100 * 1.031)\n```\n\n**2165.1**"]
    assert [[cite.number for cite in each.inputs] for each in shown.sources] == [[2, 3], [3], []]
    assert text_of(shown.sources[2].excerpts) == "**Revenue grew 3.1 %.** … **Norwind employs 4,200 people.**"


@pytest.mark.parametrize("text", ["2 * 3 < 7 > 5, or ~4 | 5", "a[i] in C:\\Users\\ann", "-5 degrees, #1, _x and R&D"])
def test_readable_text_has_no_needless_backslash(text):
    assert as_readable(parse(escape(text))) == text


@pytest.mark.parametrize("text", ["See [7]", "[⚠ uncited]", "*not bold*", "<script>", "[a](b)", "[^1]", "# Not one"])
def test_readable_text_does_not_become_markup(text):
    readable = as_readable(parse(escape(text)))
    assert "\\" in readable and parse(readable) == parse(escape(text))
