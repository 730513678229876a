import docx
import pytest
from reportlab.platypus import PageBreak, Paragraph, Table

from quoth.evidence.document import Block
from quoth.readers import docx as docx_reader
from quoth.readers.navigation import mark_navigation
from quoth.readers.pdf import read
from tests.support.documents import STYLES, draw, saved, typeset

CHAPTERS = ["Causes", "Measurement", "Prediction", "Harbours", "Floods"]
PROSE = "The sea rises and falls twice a day, and the height of the water depends on the moon."


def book(title, rows):
    story = [Paragraph(title, STYLES["Heading1"]), Table(rows, colWidths=200), PageBreak()]
    for chapter in CHAPTERS:
        story += Paragraph(chapter, STYLES["Heading1"]), Paragraph(PROSE, STYLES["BodyText"])
    return read(typeset(story), "").blocks


def navigation(blocks):
    return [block.text for block in blocks if block.is_navigation]


@pytest.mark.parametrize("title", ["Contents", "Inhaltsverzeichnis", "In this book"])
def test_a_list_of_the_headings_and_their_pages_is_navigation(title):
    blocks = book(title, [[chapter, page] for page, chapter in enumerate(CHAPTERS, 2)])
    assert navigation(blocks)[-5:] == [f"{chapter} | {page}" for page, chapter in enumerate(CHAPTERS, 2)]
    assert not any(block.main for block in blocks if block.is_navigation)
    assert not any(block.is_navigation for block in blocks if block.page == 2)


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Contents", [["Screws", 4], ["Bolts", 8], ["Nuts", 8], ["Washers", 16]]),
        ("Spending", [["Topic", "Index"], *([chapter, 100 + step] for step, chapter in enumerate(CHAPTERS))]),
        ("Contents", [[chapter, 1.5, step] for step, chapter in enumerate(CHAPTERS)]),
    ],
)
def test_data_with_rising_numbers_is_not(title, rows):
    assert navigation(book(title, rows)) == []


def test_entries_with_leaders_may_share_a_paragraph():
    texts = ["Sommaire", "Les marées . . . . 3 Les ports . . . . 7", "Les crues........12", "Chapitre 1", PROSE]
    assert navigation(mark_navigation([Block(text) for text in texts])) == texts[:3]


def test_an_index_ends_where_its_page_numbers_do():
    texts = ["Index", "A", *(f"{word}, 3, 12–14" for word in CHAPTERS * 2), PROSE]
    assert navigation(mark_navigation([Block(text) for text in texts])) == texts[:-1]


def test_a_link_to_the_contents_on_every_page_is_no_heading():
    def page(height):
        def drawn(canvas):
            canvas.setFont("Helvetica-Bold", 14)
            canvas.drawString(72, height, "Table of Contents")
            canvas.setFont("Helvetica", 10)
            canvas.drawString(72, 600, PROSE)

        return drawn

    blocks = read(draw(page(760), page(730), page(700)), "").blocks
    assert [(block.kind, block.is_navigation) for block in blocks if "Contents" in block.text] == [("text", True)] * 3


def test_word_marks_its_lists_by_their_styles():
    document = docx.Document()
    for style in ("toc 1", "index 1"):
        document.add_paragraph("Causes\t2", document.styles.add_style(style, 1))
    document.add_paragraph(PROSE)
    assert [block.is_navigation for block in docx_reader.read(saved(document), "").blocks] == [True, True, False]
