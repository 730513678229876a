from quoth.evidence.splitting import split
from quoth.readers.pdf import read
from tests.support.documents import draw, rows_of

YEARS = ("", "2023", "2024")
ROWS = [("Berths", "1,200", "1,300"), ("Cranes", "2,400", "2,500"), ("Tugs", "3,600", "3,700")]


def prose(canvas):
    canvas.setFont("Helvetica-Bold", 11)
    canvas.drawString(72, 700, "Opinion")
    canvas.setFont("Helvetica", 11)
    for line in range(12):
        canvas.drawString(72, 680 - 14 * line, "the accounts give a true and fair view of the state of the harbour")


def rows(canvas, top, cells):
    canvas.setFont("Helvetica", 9)
    for index, (label, *amounts) in enumerate(cells):
        canvas.drawString(72, top - 12 * index, label)
        for right, amount in zip((450, 523), amounts, strict=False):
            canvas.drawRightString(right, top - 12 * index, amount)


def statement(title):
    def drawn(canvas):
        canvas.setFont("Helvetica-Bold", 9)
        canvas.drawCentredString(297, 800, title)
        canvas.drawCentredString(297, 789, "(in thousands)")
        rows(canvas, 772, [YEARS, *ROWS])

    return drawn


def test_small_titles_head_their_tables_and_repeated_units_stay_with_the_rows():
    titles = ["Balance sheet", "Income", "Cash flows"]
    document = read(draw(*[prose] * 4, *map(statement, titles)), "")
    tables = [passage for passage in split(document).passages if "Berths" in passage.text]
    assert [passage.section for passage in tables] == titles
    assert {header for header, _ in rows_of(document)} == {"(in thousands)\n| 2023 | 2024"}


def test_a_later_group_of_rows_keeps_the_column_names():
    def page(canvas):
        rows(canvas, 700, [YEARS, *ROWS])
        rows(canvas, 628, [("Liabilities",), *ROWS])

    found = rows_of(read(draw(page), ""))
    assert (len(found), {header for header, _ in found}) == (7, {"| 2023 | 2024"})


def test_units_in_the_first_row_move_to_the_header():
    found = rows_of(read(draw(lambda canvas: rows(canvas, 700, [YEARS, ("(in tonnes)",), *ROWS])), ""))
    assert found[0] == ("(in tonnes)\n| 2023 | 2024", "Berths | 1,200 | 1,300")


def test_narrow_shaded_cells_do_not_frame_the_rows_apart_from_their_header():
    def page(canvas):
        canvas.setFillGray(0.9)
        for bottom in (661, 673, 685):
            for left, width in ((70, 2), (72, 328), (400, 2), (402, 122), (524, 2)):
                canvas.rect(left, bottom, width, 12, stroke=0, fill=1)
        for height in (661, 697):
            canvas.line(70, height, 526, height)
        canvas.setFillGray(0)
        rows(canvas, 700, [YEARS, *ROWS])

    assert {header for header, _ in rows_of(read(draw(page), ""))} == {"| 2023 | 2024"}


def test_neither_the_owner_nor_a_name_over_columns_displaces_the_title():
    def page(canvas):
        canvas.setFont("Helvetica-Bold", 11)
        canvas.drawString(72, 750, "Balance sheet")
        canvas.drawString(72, 728, "Tugs Limited")
        canvas.drawString(450, 712, "Fiscal year")
        rows(canvas, 700, [YEARS, *ROWS])

    table = split(read(draw(prose, page), "")).passages[-1]
    assert (table.section, table.text.splitlines()[0]) == ("Balance sheet", "Tugs Limited — Fiscal year")
