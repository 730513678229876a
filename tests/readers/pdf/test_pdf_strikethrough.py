from unicodedata import normalize

import pytest
import typst
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfbase.pdfmetrics import stringWidth

from quoth.errors import Unreadable
from quoth.readers.cited import read_cited
from quoth.readers.pdf import read
from tests.support.documents import draw, rows_of, texts_of

LEFT, RIGHT = (72 + stringWidth(text, "Helvetica", 12) for text in ("Pets are ", "Pets are not"))
WIDTH = RIGHT - LEFT


def compiled(source):
    return typst.compile(source.encode(), ignore_system_fonts=True)


def sentence_with(drawing, *, turned=False):
    def page(canvas):
        if turned:
            canvas.transform(0, 1, -1, 0, 800, 0)
        canvas.drawString(72, 700, "Pets are not allowed.")
        drawing(canvas)

    return read(draw(page), "").text


def annotation(subtype, **entries):
    corners = PDFArray([LEFT, 710, RIGHT, 710, LEFT, 697, RIGHT, 697])
    entries |= {"Subtype": PDFName(subtype), "Rect": PDFArray([0, 690, 300, 720]), "QuadPoints": corners}
    return lambda canvas: canvas._addAnnotation(PDFDictionary({"Type": PDFName("Annot"), **entries}))


def thick_line(canvas):
    canvas.setLineWidth(11)
    canvas.line(LEFT, 703.5, RIGHT, 703.5)


STRIKES = {
    "line": lambda canvas: canvas.line(LEFT, 703.5, RIGHT, 703.5),
    "thin rectangle": lambda canvas: canvas.rect(LEFT, 703, WIDTH, 0.7, stroke=0, fill=1),
    "double": lambda canvas: canvas.lines([(LEFT, y, RIGHT, y) for y in (702.5, 704.5)]),
    "annotation": annotation("StrikeOut"),
}
OTHER_MARKS = {
    "underline": lambda canvas: canvas.line(LEFT, 699, RIGHT, 699),
    "overline": lambda canvas: canvas.line(LEFT, 709, RIGHT, 709),
    "gridline": lambda canvas: canvas.line(50, 703.5, 400, 703.5),
    "gridline from the first letter": lambda canvas: canvas.line(72, 703.5, 400, 703.5),
    "dashed gridline": lambda canvas: canvas.lines([(x, 703.5, x + 5, 703.5) for x in range(50, 400, 8)]),
    "shading": lambda canvas: canvas.rect(LEFT, 698, WIDTH, 11, stroke=0, fill=1),
    "highlighter": thick_line,
    "highlight annotation": annotation("Highlight"),
    "hidden annotation": annotation("StrikeOut", F=2),
}


@pytest.mark.parametrize("name", STRIKES)
def test_a_strike_removes_its_words(name):
    assert sentence_with(STRIKES[name]) == "Pets are allowed."


def test_a_strike_is_found_on_a_page_that_is_turned():
    assert sentence_with(STRIKES["line"], turned=True) == "Pets are allowed."


@pytest.mark.parametrize("name", OTHER_MARKS)
def test_other_marks_remove_nothing(name):
    assert sentence_with(OTHER_MARKS[name]) == "Pets are not allowed."


def test_a_paragraph_stays_whole_around_struck_lines():
    source = "Rent is #strike[900]950 a month #strike(lorem(60)) and is due#strike[ #lorem(20)]. Pay on time."
    assert texts_of(read(compiled(source), "")) == ["Rent is 950 a month and is due. Pay on time."]


def test_a_fraction_bar_strikes_nothing():
    text = read(compiled("So $ 1 + 23/45 = 6 $"), "").text
    assert sorted(filter(str.isdigit, normalize("NFKC", text))) == list("123456")


@pytest.mark.parametrize("stroke", ["1pt", "none"])
def test_columns_keep_their_places(stroke):
    cells = "[Item], [Old], [New], [Tea], strike[3.00], [3.50], ..([Bun], [1.00], [2.00]).map(strike), "
    source = f"#table(columns: 3, inset: (x: 1em), stroke: {stroke}, {cells} [Cake], [4.00], [#strike[5.00] 6.00])"
    header = "Item | Old | New"
    assert rows_of(read(compiled(source), "")) == [(header, "Tea |  | 3.50"), (header, "Cake | 4.00 | 6.00")]


def test_a_wholly_struck_file_says_so():
    with pytest.raises(Unreadable, match="all of its text is struck out"):
        read(compiled("- #strike[No pets.]\n- #strike[No smoking.]"), "")


def test_a_struck_link_cites_nothing():
    source = 'Ice melts, says #strike(link("https://e.org/old")[the survey]) #link("https://e.org/new")[the survey].'
    report = read_cited(compiled(source), "file:///a.pdf")
    assert report.markdown == "Ice melts, says the survey [1]."
    assert [source.url for source in report.sources.values()] == ["https://e.org/new"]
