import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.errors import Unreadable
from quoth.evidence.document import Block, Link
from quoth.readers import markdown
from quoth.readers.decoding import decode


def read(source):
    return markdown.read(decode(source.encode()), "file:///notes/a.md")


def test_structure():
    document = read(
        "# Top\n\nOne\n*two*.\n\n- [B](b.md)\n\n1. c\n\n```py\nif a:\n  b\n```\n\n| x | y |\n|-|-|\n| 1 |\n"
    )
    assert document.blocks == (
        Block("Top", "heading", 1),
        Block("One two."),
        Block("B"),
        Block("1. c"),
        Block("if a:\n  b", "code"),
        Block("1 |", "row", header="x | y"),
    )
    assert (document.title, document.links) == ("Top", (Link("B", "file:///notes/b.md"),))


@pytest.mark.parametrize(
    "front",
    [
        '---\ntitle: "Floods: a study"\nauthor:\n  - Ann Roe\n  - Bo Li\ndate: 2024-03-05 10:00\n---',
        "\ufeff---\r\ntitle: >\r\n  Floods: a study\r\nauthors: [Ann Roe, 'Bo Li']\r\ndate: March 5, 2024\r\n---",
        '+++\ntitle = "Floods: a study"\nauthors = ["Ann Roe", "Bo Li"]\ndate = 2024-03-05\n+++',
    ],
)
def test_front_matter(front):
    document = read(f"{front}\n# Other\n")
    assert (document.title, document.author, document.published) == ("Floods: a study", "Ann Roe; Bo Li", "2024-03-05")
    assert document.text == "Other"


def test_rules_are_not_front_matter():
    assert read("---\n\nText\n\n---\n").text == "Text"


@pytest.mark.parametrize("text", ["Use List<int> or Map<K, V>.", "Add a <script> tag here.", "<your-key>", "a < b > c"])
def test_angle_brackets_survive(text):
    assert read(f"{text}\n\n```\n</script>\n```").blocks[0].text == text


def test_real_html_is_read_as_html():
    source = "<!-- psst -->\n<details>\n<summary>More</summary>\n\n10<sup>6</sup><span hidden>psst</span>\n\n</details>"
    assert read(source).text == "More\n\n10^6"


def test_deep_nesting_is_refused():
    with pytest.raises(Unreadable, match="nested"):
        read(">" * 500 + " a")


def test_a_huge_file_is_read_as_plain_text():
    assert read("Some *words*.\n\n" + "word " * (markdown.MAX_RENDERED_BYTES // 5)).blocks[0].text == "Some *words*."


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"#*`>|-[]()<\n ", "\n\n", "---\n", "a:", "<T>", "<b>", "</b>"]), max_size=30))
def test_the_last_paragraph_is_never_lost(pieces):
    document = read("".join(pieces) + "\n\nThe end")
    assert document.main_text.endswith("The end")


def test_terminal_colours_are_dropped():
    source = "# \x1b[1mBuild\x1b[0m\n\n```\n\x1b[32mpassed\x1b[0m\n```"
    assert markdown.read(source, "file:///a.md").text == "Build\n\npassed"
