import gc
import time

import pytest

from quoth.answer.nodes import walk, words_of
from quoth.answer.parsing import parse
from quoth.answer.rendering import render
from quoth.answer.statements import statements
from quoth.answer.tidying import read_draft, tidy


def of_kind(kind, nodes):
    return [node for node in walk(nodes) if node.kind == kind]


def test_escaped_marks_and_marks_in_code_are_text():
    nodes = parse("\\[3\\] `[4] [inference]` [5]\n\n```\n[6] [⚠ uncited]\n```")
    assert [node.passage for node in walk(nodes) if node.kind in ("cite", "mark")] == [5]


@pytest.mark.parametrize(
    "text", ["[a](https://b.example)", "![a](b.png)", "<script>x</script>", "<https://b.example>", "[a]: https://b"]
)
def test_links_images_and_html_stay_text(text):
    assert words_of(parse(text)) == text


def test_a_ragged_table_loses_no_cell():
    (table,) = parse("| a | b |\n|:-:|\n| c |\n| d | e \\| f | g |")
    assert [[words_of([cell]) for cell in row.children] for row in table.children] == [
        ["a", "b", ""], ["c", "", ""], ["d", "e | f", "g"],
    ]  # fmt: skip
    assert [(cell.header, cell.align) for cell in of_kind("cell", [table])[:2]] == [(True, "center"), (True, None)]
    assert words_of(parse("a|b\n-|-\n" + "x|" * 500)).count("x") == 500


def test_a_table_in_a_list_and_a_heading_after_one():
    assert [node.kind for node in parse("- | a | b |\n  |-|-|\n  | c | d |")] == ["list"]
    assert [node.kind for node in parse("| a | b |\n|-|-|\n## c | d")] == ["table", "heading"]


def test_a_citation_after_a_rows_last_cell_moves_into_it():
    assert tidy("| A | B |\n|---|---|\n| Growth | 9 % | [1]").endswith("| Growth | 9 % [1] |")


def test_bold_needs_no_space_in_chinese():
    assert words_of(of_kind("strong", parse("**结论：**增长了"))) == "结论："


@pytest.mark.parametrize(
    "text",
    [
        "| A | B |\n|---|---|\n| +4.7% | **-423** |\n| <0.1% | >5 |",
        "-5 °C, p < 0.05, a > b, ~5 % to ~10 %, 2 * 3 * 4, a | b",
        "#1 is R&D [sic] in C:\\Users, with snake_case, _private and count(*).",
        "## C#",
        "**Rent: 900** [1] and *so **very** high* [2]",
    ],
)
def test_text_that_is_no_markup_gets_no_backslash(text):
    assert render(parse(text)) == text


def test_an_entity_brings_in_no_control_character():
    assert tidy("a&#x202e;b&#13;c&#10;# d") == "abc # d"


@pytest.mark.parametrize(("opening", "closing"), [(">", ""), ("- ", ""), ("**a ", " b**"), ("[", "]")])
def test_deep_nesting_loses_nothing(opening, closing):
    nodes = parse(f"{opening * 1500}core [⚠ uncited] end{closing * 1500}")
    assert "core" in words_of(nodes) and len(of_kind("mark", nodes)) == 1
    assert all(node.model_dump_json() for node in nodes)


@pytest.mark.parametrize("unit", ["[1] x\n\n", "“It grew. ", "- a\n+ b\n", "> - **a "])
def test_time_grows_with_the_length_and_no_faster(unit):
    def seconds(times):
        gc.collect()  # Or a collection of what earlier tests left may fall into the measurement.
        start = time.process_time()
        render(tree := read_draft(unit * times))
        statements(tree)
        return time.process_time() - start

    assert seconds(1000) < 40 * seconds(100) + 0.05
