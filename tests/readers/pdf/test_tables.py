import pytest
from reportlab.platypus import PageBreak, Paragraph, Table

from quoth.readers.pdf import read
from tests.support.documents import STYLES, draw, rows_of, texts_of, typeset

EMISSIONS = [
    ["Year", "Emissions (Mt)", "Change"],
    ["2019", "412.5", "-1.2%"],
    ["2020", "371.0", ""],
    ["2021", "1 389.9", "+5.1%"],
]
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
LOOKS = {
    "grid": GRID,
    "bare": [],
    "right-aligned": [("ALIGN", (1, 0), (-1, -1), "RIGHT")],
    "ruled header": [("LINEBELOW", (0, 0), (-1, 0), 1, "black"), ("BOX", (0, 0), (-1, -1), 1, "black")],
    "striped": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["white", "grey"]), ("ALIGN", (0, 0), (-1, -1), "CENTER")],
}
looks = pytest.mark.parametrize("style", LOOKS.values(), ids=LOOKS)


def text(words):
    return Paragraph(words, STYLES["BodyText"])


def rows(*story):
    return rows_of(read(typeset(list(story)), ""))


@looks
def test_rows_stand_under_their_caption_and_header(style):
    story = [text("It fell."), text("Table 1. Emissions by year"), Table(EMISSIONS, style=style), text("It rose.")]
    document = read(typeset(story), "")
    assert texts_of(document) == [
        "It fell.",
        "2019 | 412.5 | -1.2%",
        "2020 | 371.0 |",
        "2021 | 1 389.9 | +5.1%",
        "It rose.",
    ]
    assert {header for header, _ in rows_of(document)} == {"Table 1. Emissions by year\nYear | Emissions (Mt) | Change"}


def test_a_caption_may_stand_below():
    assert rows(Table(EMISSIONS, style=GRID), text("Table 2: Totals"))[0][0].startswith("Table 2: Totals\n")


@looks
def test_a_wrapped_cell_stays_in_its_row(style):
    note = "Dries out at low water on spring tides"
    cells = [["Port", "Note", "Depth"], ["Hull", text(note), "6.4"], ["Brest", text("Open"), "7.1"]]
    found = rows(Table(cells, colWidths=[60, 110, 60], style=[*style, ("VALIGN", (0, 0), (-1, -1), "TOP")]))
    assert found == [("Port | Note | Depth", f"Hull | {note} | 6.4"), ("Port | Note | Depth", "Brest | Open | 7.1")]


@looks
def test_a_heading_over_several_columns_names_each(style):
    cells = [["", "2019", "", "2020", ""], ["Port", "Low", "High", "Low", "High"], *[["Hull", *"1627"]] * 2]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    assert rows(Table(cells, style=style + spans))[0][0] == "Port | 2019 Low | 2019 High | 2020 Low | 2020 High"


@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("value", ["{}.5", "Berth {}"])
@pytest.mark.parametrize("style", [GRID, []])
def test_a_table_keeps_its_header_on_the_next_page(style, value, repeated):
    body = [[f"Port {number}", value.format(number)] for number in range(60)]
    found = rows(text("Table 3: Ports"), Table([["Name", "Place"], *body], style=style, repeatRows=repeated))
    assert found == [("Table 3: Ports\nName | Place", " | ".join(row)) for row in body]


def test_a_new_table_on_the_next_page_keeps_its_own_header():
    winds = [["Cape", "Knots", "Gusts"], ["Horn", "40", "70"], ["Wrath", "25", "50"]]
    assert rows(Table(EMISSIONS), PageBreak(), Table(winds))[-1] == ("Cape | Knots | Gusts", "Wrath | 25 | 50")


def test_rows_between_the_same_rules_stay_apart():
    cells = [["Port", "Depth"], ["Hull", "6 m"], ["Brest", "7 m"], ["Aden", "2 m"], ["Mean", "5 m"]]
    rules = [("BOX", (0, 0), (-1, -1), 1, "black"), ("BOX", (0, 1), (-1, -2), 1, "black")]
    found = rows(Table(cells, style=[*rules, ("LINEAFTER", (0, 0), (0, -1), 1, "black")]))
    assert [row for _, row in found] == ["Hull | 6 m", "Brest | 7 m", "Aden | 2 m", "Mean | 5 m"]


@pytest.mark.parametrize("marks", [("•", "•", "•"), ("1.", "2.", "3."), ("a", "b", "c")])
def test_a_list_with_hanging_marks_is_no_table(marks):
    def page(canvas):
        for index, mark in enumerate(marks):
            canvas.drawString(72, 700 - 15 * index, mark)
            canvas.drawString(100, 700 - 15 * index, "Check the tide before you leave.")

    assert " ".join(texts_of(read(draw(page), ""))) == " ".join(f"{m} Check the tide before you leave." for m in marks)


@pytest.mark.parametrize(
    ("cells", "row"),
    [(["$ 423 $", "443"], "Land | $ 423 | $ 443"), (["423 €", "443 €"], "Land | 423 € | 443 €")],
)
def test_a_currency_sign_goes_with_its_own_figure(cells, row):
    table = Table([["Asset", "2021", "2020"], ["Land", *cells], ["Buildings", "9,001", "8,998"]], style=GRID)
    assert rows(table)[0][1] == row
