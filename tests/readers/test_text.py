import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.evidence.document import Block
from quoth.readers import text

PROSE = "The river floods every spring, and the well-known farmers on its banks have learned to plant late. " * 3


def read(source):
    return text.read(source, "file:///a.txt")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [45, 60, 72, 100])
def test_wrapped_paragraphs_are_joined(end, width):
    source = f"{textwrap.fill(PROSE, width)}\n \nNext".replace("\n", end)
    assert read(source).blocks == (Block(PROSE.strip()), Block("Next"))


def test_chinese_lines_are_joined_without_a_space():
    prose = "长江是亚洲最长的河流，全长约六千三百公里，流经十一个省级行政区" * 3
    assert read(textwrap.fill(prose, 35)).text == prose


@pytest.mark.parametrize(
    "source",
    [
        "2024-03-05 10:00:01 worker started on the second node\n2024-03-05 10:00:02 worker stopped on the second node",
        "- barley, which is planted late in the spring\n- millet, which is planted in the early summer",
        "Ann Roe\n12 Mill Lane\nLeeds",
        "Nile          6650 km      flows into the Mediterranean\nAmazon        6400 km      flows into the Atlantic",
    ],
)
def test_lines_that_mean_something_are_kept(source):
    assert read(source).blocks == (Block(source),)


def test_indented_code():
    assert read("Run:\n\n    if a:\n        go()\n").blocks[1] == Block("if a:\n    go()", "code")


def test_underlined_headings_rank_by_first_use():
    document = read("=====\nGuide\n=====\n\nOne\n---\nText\n\n----\n\nDeep\n~~~~\n\nTwo\n---\n")
    assert [(block.text, block.level) for block in document.blocks] == [
        ("Guide", 1),
        ("One", 2),
        ("Text", 0),
        ("Deep", 3),
        ("Two", 2),
    ]
    assert (document.title, read("Just text").title) == ("Guide", "")


@pytest.mark.parametrize("title", ["River Nile", "Dune: Part Two (2024)", "长江"])
def test_a_short_line_above_the_body_is_the_title_and_stays_in_the_text(title):
    document = read(f"\n {title}\n\n{PROSE}")
    assert (document.title, document.blocks) == (title, (Block(title), Block(PROSE.strip())))


@pytest.mark.parametrize(
    "top",
    [
        "It rained.",
        "She said “plant late.”",
        "下雨了。",
        "Dear Ann,",
        "- barley",
        "    x = 1",
        "Ann Roe\nLeeds",
        "word " * 30,
        "The river floods every spring, and the farmers\nplant late",
    ],
)
def test_other_first_lines_are_no_title(top):
    assert read(f"{top}\n\n{PROSE}").title == ""


def test_terminal_codes_are_dropped():
    link = "\x1b]8;;https://example.org\x1b\\log\x1b]8;;\a"
    assert read(f"\x1b[2K\x1b[1;38;5;196mFAILED\x1b(B\x1b[m [3m] {link}\x1b[0m").text == "FAILED [3m] log"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["word", "word " * 9, " ", "\t", "\n", "\r", "===", "- ", "1. ", ":", "\u3000"])))
def test_no_word_is_lost(pieces):
    source = "".join(pieces)
    document = read(source)
    assert document.text.count("word") == source.count("word")
    assert all(block.text.strip() for block in document.blocks)
