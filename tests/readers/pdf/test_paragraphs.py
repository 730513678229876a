import textwrap
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.platypus import BalancedColumns, Paragraph

from quoth.readers.pdf import read
from tests.support.documents import STYLES, draw, make_pdf, texts_of, typeset

FLOOD = "The flood comes in over the flats and fills the creeks one after another, " * 4 + "until it stands."
EBB = "An ebb draws the water off again and leaves the boats lying on the mud, " * 4 + "until it turns."


def lines(*texts, x=72, top=700, leading=14):
    def page(canvas):
        for index, text in enumerate(texts):
            canvas.drawString(x, top - index * leading, text)

    return page


def test_paragraphs_are_whole_and_know_their_page():
    document = read(make_pdf([f"{FLOOD}\n\n{EBB}", EBB]), "")
    assert [(block.page, block.text) for block in document.blocks] == [(1, FLOOD), (1, EBB), (2, EBB)]


def test_double_spacing_parts_no_paragraph():
    assert texts_of(read(draw(lines(*textwrap.wrap(FLOOD, 70), leading=26)), "")) == [FLOOD]


@pytest.mark.parametrize(
    ("first", "second", "mended"),
    [
        ("An exam-", "ple of it.", "An example of it."),
        ("A well-known and well-", "known tide.", "A well-known and well-known tide."),
        ("The Anglo-", "French coast.", "The Anglo-French coast."),
        ("In 1990-", "1995 it rose.", "In 1990-1995 it rose."),
    ],
)
def test_hyphenation_is_mended_and_real_hyphens_stay(first, second, mended):
    assert texts_of(read(draw(lines(first, second)), "")) == [mended]


def test_list_items_stay_apart():
    items = ["1. Check the tide", "2. Check the wind", "3. Cast off the line"]
    assert texts_of(read(draw(lines(*items)), "")) == items


def test_raised_digits_do_not_join_a_number():
    story = [Paragraph("It covered 10<super>3</super> km<super>2</super> in 2019<super>4</super>.", STYLES["BodyText"])]
    assert read(typeset(story), "").text == "It covered 10³ km² in 2019⁴."


def test_columns_drawn_line_by_line_are_read_one_after_the_other():
    def page(canvas):
        for x, text in ((60, FLOOD), (320, EBB)):
            rows.extend((-index, x, line) for index, line in enumerate(textwrap.wrap(text, 40)))
        for index, x, line in sorted(rows, key=lambda row: -row[0]):
            canvas.drawString(x, 700 + 14 * index, line)

    rows = []
    assert texts_of(read(draw(page), "")) == [FLOOD, EBB]


@pytest.mark.parametrize("columns", [2, 3])
def test_a_paragraph_runs_on_over_justified_columns(columns):
    style = STYLES["BodyText"].clone("justified", alignment=TA_JUSTIFY)
    texts = [FLOOD, EBB, FLOOD, EBB, FLOOD]
    story = [Paragraph("Tides", STYLES["Title"]), BalancedColumns([Paragraph(t, style) for t in texts], nCols=columns)]
    assert texts_of(read(typeset(story), "")) == ["Tides", *texts]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_reads_the_same(angle):
    def page(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        lines(*textwrap.wrap(FLOOD, 60), "", *textwrap.wrap(EBB, 60), x=-200, top=100)(canvas)

    assert texts_of(read(draw(page), "")) == [FLOOD, EBB]


def test_headings_rank_by_size():
    parts = [("Tides", "Heading1"), (FLOOD, "BodyText"), ("Ebb", "Heading2"), (EBB, "BodyText")]
    document = read(typeset([Paragraph(text, STYLES[style]) for text, style in parts]), "")
    assert [block.level for block in document.blocks] == [1, 0, 2, 0]


def test_the_outline_shows_a_heading_in_plain_type():
    def page(canvas):
        canvas.bookmarkPage("ebb")
        canvas.addOutlineEntry("The Ebb", "ebb")
        lines("2. The ebb", "", *textwrap.wrap(EBB, 70))(canvas)

    assert [(block.kind, block.text) for block in read(draw(page), "").blocks] == [
        ("heading", "2. The ebb"),
        ("text", EBB),
    ]


def test_running_heads_and_page_numbers_are_boilerplate():
    def margins(canvas, template):
        canvas.drawString(72, 800, f"Harbour report, sheet {template.page}")
        canvas.drawString(290, 40, str(template.page))

    pages = [f"Berth {number} is free.\n\n{FLOOD}" for number in range(3)]
    document = read(make_pdf(pages, on_page=margins), "")
    assert document.main_text == "\n\n".join(pages)
    assert "Harbour report, sheet 2" in document.text


@pytest.mark.parametrize(
    ("size", "gap", "is_boilerplate"), [(24, 60, False), (10, 19, False), (10, 60, True)], ids=["title", "text", "head"]
)
def test_at_the_very_edge_only_small_type_that_stands_apart_is_boilerplate(size, gap, is_boilerplate):
    def page(canvas):
        lines("The harbour is closed.", top=818 - gap)(canvas)
        canvas.setFontSize(size)
        canvas.drawString(72, 818, "Notice")

    texts = [(block.text, block.main) for block in read(draw(page), "").blocks]
    body = ("The harbour is closed.", True)
    assert texts == ([body, ("Notice", False)] if is_boilerplate else [("Notice", True), body])


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12), st.sampled_from([6, 10, 18])), max_size=40))
def test_no_word_is_lost_wherever_it_stands(places):
    def page(canvas):
        canvas.grid([50, 210, 370], [700, 660, 620, 580])
        for number, (column, row, size) in enumerate(places, 100):
            canvas.setFontSize(size)
            canvas.drawString(52 + 40 * column, 690 - 11 * row, f"{'Wa ' * (number % 3)}{number}")

    text = normalize("NFKC", read(draw(page), "").text)  # A small number beside a large one is a superscript.
    assert all(str(number) in text for number in range(100, 100 + len(places)))
