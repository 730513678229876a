from hypothesis import given
from hypothesis import strategies as st

from quoth.evidence.document import Block, Document
from quoth.evidence.passage import Passage
from quoth.evidence.splitting import MAX_CHARACTERS, split
from quoth.readers.html import read_markup

texts = st.lists(st.sampled_from(["word ", "End. ", "句子。", "\n", "x" * 700, "a:"]), min_size=1, max_size=40).map(
    "".join
)
blocks = st.builds(
    Block, texts.filter(str.strip), st.sampled_from(["text", "code", "row"]), page=st.sampled_from([1, 2])
)


@given(st.lists(blocks, max_size=8))
def test_passages_hold_all_the_text_in_order_and_are_bounded(given_blocks):
    passages = split(Document("u", "t", tuple(given_blocks))).passages
    assert "".join("".join(each.text for each in passages).split()) == "".join(
        "".join(each.text for each in given_blocks).split()
    )
    assert all(0 < len(each.text) <= MAX_CHARACTERS * 2 for each in passages)
    assert [each.position for each in passages] == list(range(1, len(passages) + 1))


def test_headings_become_sections_and_a_bare_one_is_kept_as_text():
    outline = [("A", 1), ("B", 2), ("text", 0), ("Bare", 2), ("C", 2), ("more", 0)]
    document = Document("u", "t", tuple(Block(text, "heading" if level else "text", level) for text, level in outline))
    assert [(each.section, each.text) for each in split(document).passages] == [
        ("A › B", "text"),
        ("A", "Bare"),
        ("A › C", "more"),
    ]


def test_a_link_opens_at_plain_words_of_the_passage():
    passage = Passage("Name | Size\n1. A well-known fact, stated in words.", "https://a.example/p")
    assert passage.link == "https://a.example/p#:~:text=A%20well%2Dknown%20fact%2C%20stated%20in%20words."


def passages_of(markup):
    return split(read_markup(markup, "file:///manual.html")).passages


LONG = "It takes effect at the next start of the server, and only an administrator may change it. " * 3


def test_each_setting_opens_its_own_passage_and_names_those_that_go_on_with_it():
    entries = "".join(
        f"<dt>{name}</dt><dd><p>Sets the {name}. {LONG * 2}</p><p>{LONG * 3}</p></dd>" for name in ("port", "host")
    )
    assert [
        (each.section, each.text[:18]) for each in passages_of(f"<h1>Settings</h1><dl>{entries}</dl><p>{LONG}")
    ] == [
        ("Settings › port", "port\nSets the port"),
        ("Settings › port", LONG[:18]),
        ("Settings › host", "host\nSets the host"),
        ("Settings › host", LONG[:18]),
        ("Settings", LONG[:18]),
    ]


def test_a_name_on_a_line_of_its_own_goes_with_its_description_in_any_format():
    lines = [each for name in ("max_connections (integer)", "port (integer)") for each in (name, LONG.strip())]
    passages = split(Document("u", "t", tuple(map(Block, lines)))).passages
    assert [each.text for each in passages] == ["\n".join(lines[:2]), "\n".join(lines[2:])]


def test_every_part_of_a_long_table_has_its_title_and_units():
    rows = "".join(f"<tr><td>Asset number {row}<td>{row},100<td>{row},200" for row in range(90))
    markup = f"<p>{LONG}<p>Balance Sheet<p>(In thousands)<table><tr><th>Item<th>2024<th>2023{rows}</table>"
    parts = [each for each in passages_of(markup) if "Asset number" in each.text]
    assert len(parts) > 2
    assert all("Balance Sheet (In thousands)" in each.section and each.text.startswith("Item |") for each in parts)


def test_lines_of_one_printed_title_are_one_section():
    lines = [Block(text, "heading", 2, page=3) for text in ("Norwind Ltd", "Cash Flows", "Year ended 2024")]
    (passage,) = split(Document("u", "t", (*lines, Block("Cash | 5", "row", page=3)))).passages
    assert passage.section == "Norwind Ltd · Cash Flows · Year ended 2024"
