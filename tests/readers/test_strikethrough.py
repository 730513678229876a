import io

import pytest
import xlsxwriter
from pptx import Presentation

from quoth.errors import Unreadable
from quoth.readers.cited import read_cited
from quoth.readers.formats import read_document
from tests.readers.test_docx import cell, paragraph, run, table
from tests.readers.test_epub import BOOK
from tests.support.documents import make_docx, make_zip, rows_of, saved, texts_of

STRIKE = "<strike/>"


def html(pieces):
    return "<!doctype html><p>" + "".join(f"<s>{text}</s>" if struck else text for text, struck in pieces)


def markdown(pieces):
    return "".join(f"<del>{text}</del>" if struck else text for text, struck in pieces)


def stroked(text):
    return "".join(f"{character}\u0336" for character in text)


def pptx(pieces):
    deck = Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    for text, struck in pieces:
        piece = line.add_run()
        piece.text = text
        piece.font._element.set("strike", "sngStrike" if struck else "noStrike")
    return saved(deck)


def workbook(fill):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        fill(book.add_worksheet(), book.add_format({"font_strikeout": True}))
    return output.getvalue()


def xlsx(pieces):
    def fill(sheet, strike):
        if len(pieces) == 1:
            sheet.write("A1", pieces[0][0], strike)
        else:
            sheet.write_rich_string("A1", *(part for text, struck in pieces for part in [strike] * struck + [text]))

    return workbook(fill)


MAKERS = {
    "html": lambda pieces: html(pieces).encode(),
    "md": lambda pieces: markdown(pieces).encode(),
    "docx": lambda pieces: make_docx(f"<p>{''.join(run(text, STRIKE * struck) for text, struck in pieces)}</p>"),
    "txt": lambda pieces: "".join(stroked(text) if struck else text for text, struck in pieces).encode(),
    "epub": lambda pieces: make_zip(BOOK | {"OPS/a.xhtml": html(pieces), "OPS/text/z 1.xhtml": "<del>Draft</del>"}),
    "pptx": pptx,
    "xlsx": xlsx,
}
REPORTS = ("html", "md", "docx")


def make(suffix, text):
    """`text` has its struck parts between tildes."""
    pieces = [(piece, bool(index % 2)) for index, piece in enumerate(text.split("~")) if piece]
    return MAKERS[suffix](pieces), f"file:///rules.{suffix}"


def page(markup):
    return read_document(f"<!doctype html>{markup}".encode(), "file:///shop.html")


def word(body, **parts):
    return read_document(make_docx(body, **parts), "")


@pytest.mark.parametrize("suffix", MAKERS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pets are ~not~ allowed", "Pets are allowed"),
        ("Rent is $~900~950", "Rent is $950"),
        ("Pets are~ not ~allowed~ on Sundays~.", "Pets are allowed."),
        ("The colo~u~r of 20~19~24", "The color of 2024"),
        ("Now $10~$20~50% off", "Now $10 50% off"),
        ("宠物~不~允许", "宠物允许"),
    ],
)
def test_struck_words_are_left_out(suffix, text, expected):
    assert texts_of(read_document(*make(suffix, text)))[-1] == expected
    if suffix in REPORTS:
        assert read_cited(*make(suffix, text)).markdown.replace("\\", "") == expected


@pytest.mark.parametrize(
    ("read", "suffix"), [*((read_document, suffix) for suffix in MAKERS), *((read_cited, suffix) for suffix in REPORTS)]
)
def test_a_wholly_struck_document_says_so(read, suffix):
    with pytest.raises(Unreadable, match="all of its text is struck out"):
        read(*make(suffix, "~No pets.~"))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("价格为~~旧16。~~新价格", "价格为 新价格"),
        ("価格は~~「旧」~~新", "価格は 新"),
        ("价格~~$16~~新", "价格 新"),
        ("好的~~ 谢谢~~", "好的~~ 谢谢~~"),
    ],
)
def test_markdown_tildes_need_no_space_in_text_that_has_none(source, expected):
    assert texts_of(read_document(source.encode(), "a.md")) == [expected]


def test_markdown_tildes_strike_only_in_pairs_and_outside_code():
    source = b"Walk ~5 km or ~6 km for ~~900~~950 `~~a~~`\n\n```\n~~b~~\n```"
    assert texts_of(read_document(source, "a.md")) == ["Walk ~5 km or ~6 km for 950 ~~a~~", "~~b~~"]


@pytest.mark.parametrize(
    ("css", "element", "is_struck"),
    [
        ("", "strike", True),
        ("", 'b style="TEXT-DECORATION: underline Line-Through red"', True),
        ("", 'b class="text-sm line-through"', True),
        (".card .old { text-decoration-line: line-through }", "b class=old", True),
        ("[data-old=true]{text-decoration:line-through}", "b data-old=true", True),
        ("del{text-decoration:none}", "del", True),
        (".a{text-decoration:line-through!important} .a.b{text-decoration:none}", 'b class="a b"', True),
        (".a.b{text-decoration:none} .a{text-decoration:line-through}", 'b class="a b"', False),
        (".a{text-decoration:line-through} .b{text-decoration:none}", 'b class="a b"', False),
        (".a{text-decoration:line-through}", 'b class=a style="text-decoration:none"', False),
        (".a:not(.b){text-decoration:line-through}", 'b class="a b"', False),
        (".a:hover, .a::before, .sale .a, .a[{text-decoration:line-through}", "b class=a", False),
        ("@media print{.a{text-decoration:line-through}}", "b class=a", False),
        (".a{TEXT-DECORATION:LINE-THROUGH}", "b class=a", True),
        (".价{text-decoration:line-through}", "b class=价", True),
        ("b:nth-child(2n + 1){text-decoration:line-through}", "b", True),
        ("b:nth-child(2){text-decoration:line-through}", "b", False),
        (".card>*{text-decoration:line-through}", "b", True),
        (":is(.x, .a){text-decoration:line-through} b{text-decoration:none}", "b class=a", True),
        ("b{text-decoration:none} :where(.x, .a){text-decoration:line-through}", "b class=a", False),
        (".sale :is(.x, .a, .y){text-decoration:line-through}", "b class=a", False),
        ("@media (min-width:600px){.a{text-decoration:line-through}}", "b class=a", True),
        ("@MEDIA print, screen and (width >= 40em){.a{text-decoration:line-through}}", "b class=a", True),
        ("@supports (display:grid){.a{text-decoration:line-through}}", "b class=a", True),
        ("@media (min-width:1px) and (max-width:600px){.a{text-decoration:line-through}}", "b class=a", False),
        ("s{text-decoration:none}", "s", False),
        ("", 'b class="hover:line-through" style="text-decoration:underline"', False),
    ],
)
def test_the_cascade_decides_what_a_page_strikes(css, element, is_struck):
    markup = f"<style>{css}</style><p class=card><{element}>$900</{element.split()[0]}> $950"
    assert page(markup).text == ("$950" if is_struck else "$900 $950")


def test_a_ticked_box_strikes_its_label():
    style = "<style>input:checked+label{text-decoration:line-through}</style>"
    boxes = "<p>Buy <input type=checkbox checked><label>tea</label> <input type=checkbox><label>buns</label>"
    assert page(style + boxes).text == "Buy buns"


def test_columns_and_list_numbers_of_a_page_keep_their_places():
    document = page(
        "<style>.x{text-decoration:line-through}</style><table><tr><th>Item<th>Old<th>New<tr><td>Tea<td class=x>3<td>4"
        "<tr class=x><td>Bun<td>1<td>2</table><ol><li>One<li class=x>Two<li>Three</ol>"
    )
    assert document.text == "Item | Old | New\nTea |  | 4\n\n1. One\n\n3. Three"


def test_a_book_strikes_by_its_own_style_sheet():
    chapter = '<html><head><link rel="stylesheet" href="../a.css"/></head><p>It <i class="x">never</i> rises.</p>'
    book = make_zip(BOOK | {"OPS/text/z 1.xhtml": chapter, "OPS/a.css": ".x { text-decoration: line-through }"})
    assert texts_of(read_document(book, "")) == ["It rises.", "It ebbs."]


def test_word_strikes_through_styles_unless_a_run_says_otherwise():
    styles = f'<style styleId="Cut"><rPr>{STRIKE}</rPr></style><style styleId="Old"><basedOn val="Cut"/></style>'
    runs = {
        "a": "<dstrike/>",
        "b": '<rStyle val="Old"/>',
        "C": '<strike val="false"/>',
        "D": '<rStyle val="Old"/><strike val="0"/>',
        "E": f"<rPrChange><rPr>{STRIKE}</rPr></rPrChange>",
    }
    body = f"<p><pPr><rPr>{STRIKE}</rPr></pPr>{''.join(run(f'{text} ', flags) for text, flags in runs.items())}</p>"
    body += '<p><pPr><pStyle val="Old"/></pPr>' + run("f ") + run("G", '<strike val="0"/>') + "</p>"
    assert texts_of(word(body, styles=styles)) == ["C D E", "G"]


def test_columns_and_clause_numbers_in_word_keep_their_places():
    numbering = (
        '<abstractNum abstractNumId="0"><lvl ilvl="0"><numFmt val="decimal"/><lvlText val="%1."/></lvl></abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num>'
    )
    item = '<numPr><numId val="1"/></numPr>'
    body = paragraph("One", item) + f"<p><pPr>{item}</pPr>{run('Two', STRIKE)}</p>" + paragraph("Three", item)
    old = f"<tc><p>{run('3', STRIKE)}</p></tc>"
    body += table(cell("Item") + cell("Old") + cell("New"), cell("Tea") + old + cell("4"))
    assert word(body, numbering=numbering).text == "1. One\n\n3. Three\n\nItem | Old | New\nTea |  | 4"


def test_struck_notes_and_links_in_word_cite_nothing():
    def field(kind, properties=""):
        return f'<r><rPr>{properties}</rPr><fldChar fldCharType="{kind}"/></r>'

    body = (
        f'<p>{run("Ice melts.")}<r><footnoteReference id="1"/></r><r><rPr>{STRIKE}</rPr><footnoteReference id="2"/></r>'
        f'<hyperlink r:id="old">{run("Old", STRIKE)}</hyperlink>{field("begin")}'
        f'<r><instrText>HYPERLINK "https://e.org/field"</instrText></r>{run("Older", STRIKE)}{field("end")}</p>'
    )
    notes = (
        f'<footnote id="1"><p>{run("https://e.org/a ", STRIKE)}<moveFrom>{run("https://e.org/b ")}</moveFrom>'
        f'{run("https://e.org/new")}</p></footnote><footnote id="2">{paragraph("https://e.org/c")}</footnote>'
    )
    data = make_docx(body, footnotes=notes, links={"old": "https://e.org/old"})
    assert texts_of(read_document(data, "")) == ["Ice melts.[^1]", "[^1]: https://e.org/new"]
    assert [source.url for source in read_cited(data, "file:///a.docx").sources.values()] == ["https://e.org/new"]


def test_a_struck_link_in_markdown_cites_nothing():
    report = read_cited(b"Ice melts. ~~[Old](https://e.org/old)~~ [New](https://e.org/new)", "file:///a.md")
    assert [source.url for source in report.sources.values()] == ["https://e.org/new"]


def test_struck_cells_are_empty():
    def fill(sheet, strike):
        sheet.write_row("B2", ["Item", "Old", "New"])
        sheet.write_row("B3", ["Tea", 3, 4])
        sheet.write("C3", 3, strike)
        sheet.write_row("B4", ["Bun", 1, 2], strike)
        sheet.write_row("B5", ["Cake", 5, 6])

    rows = rows_of(read_document(workbook(fill), ""))
    assert rows == [("Item | Old | New", "Tea |  | 4"), ("Item | Old | New", "Cake | 5 | 6")]
