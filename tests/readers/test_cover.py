import docx
import pytest
from docx.shared import Pt

from quoth.readers import docx as docx_reader
from quoth.readers.pdf import read
from tests.support.documents import draw, saved

PROSE = "The sea rises and falls twice a day, and the height of the water depends on where the moon is."


def cover(*lines, title=""):
    """Each line is its text, or its text and a size in which it is set in bold."""

    def page(canvas):
        canvas.setTitle(title)
        for index, line in enumerate((*lines, PROSE)):
            text, size = (line, 0) if isinstance(line, str) else line
            canvas.setFont("Helvetica-Bold" if size else "Helvetica", size or 10)
            canvas.drawCentredString(297, 760 - 26 * index, text)

    return read(draw(page), "")


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (
            [
                ("HARBOUR REGISTRY", 18),
                "Salem, OR 97301",
                ("FORM 7-B", 14),
                "For the year ended May 31, 2021",
                ("Tugs Inc.", 14),
            ],
            "Tugs Inc., FORM 7-B, year ended May 31, 2021",
        ),
        ([("Geschäftsbericht 2022", 24), "Hafen Nord GmbH"], "Hafen Nord GmbH, Geschäftsbericht 2022"),
        ([("Wick Parish Council", 18), ("Minutes", 14), "4 March 2024"], "Wick Parish Council, Minutes, 4 March 2024"),
        (
            [("Predicting Tides", 18), ("in Shallow Seas", 18), "Tugs Inc.", "May 2020"],
            "Predicting Tides in Shallow Seas",
        ),
        ([("Tidal Energy Report", 18), "Tugs Inc.", "May 2020"], "Tidal Energy Report"),
        (["Objet : Travaux du port"], "Travaux du port"),
        ([("FOR IMMEDIATE RELEASE", 14), "Oslo, May 2, 2020 - Tugs buys a crane. It is tall."], "Tugs buys a crane"),
        ([("DRAFT", 20)], ""),
        ([("Scope", 14), PROSE, ("Terms", 14)], ""),
    ],
)
def test_the_title_comes_from_the_prominent_lines(lines, title):
    assert cover(*lines, title="0001-20-000011").title == title


@pytest.mark.parametrize(
    ("stored", "title"), [("Sales template", "Sea Letters"), ("How the moon moves water", "How the moon moves water")]
)
def test_a_stored_title_counts_if_the_text_bears_it_out(stored, title):
    assert cover(("Sea Letters", 20), ("How the Moon Moves Water", 14), title=stored).title == title


@pytest.mark.parametrize(
    ("lines", "date"),
    [
        (["Date: 4 March 2024"], "2024-03-04"),
        (["Berlin, den 04.03.2024"], "2024-03-04"),
        (["Madrid, 4 de marzo de 2024"], "2024-03-04"),
        (["March 2024"], "2024-03"),
        (["Date: 03/04/2024"], "2024"),
        (["Date: 03/14/2024"], "2024-03-14"),
        (["This Agreement is made on 1st June 2019 between two parties."], "2019-06-01"),
        (["Salem, Ore. (May 2, 2020) - A crane came."], "2020-05-02"),
        (["For the year ended", "December 31, 2018"], None),
        (["Due date: 4 March 2024"], None),
        (["Date of birth: 4 March 1984"], None),
        (["Date: 31 February 2024"], None),
        ([PROSE, "4 March 2024"], None),
        ([], None),
    ],
)
def test_the_date_is_the_one_that_the_document_gives_itself(lines, date):
    assert cover(("Tides", 18), *lines).published == date


def test_a_word_file_is_not_named_or_dated_by_its_template():
    document = docx.Document()
    document.core_properties.title = "Company template"
    document.add_paragraph().add_run("Dredging the North Basin").font.size = Pt(20)
    document.add_paragraph(PROSE)
    found = docx_reader.read(saved(document), "")
    assert (found.title, found.published) == ("Dredging the North Basin", None)
