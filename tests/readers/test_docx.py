from quoth.evidence.document import Link
from quoth.readers.docx import read
from tests.support.documents import make_docx, rows_of, texts_of


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def paragraph(text, properties=""):
    return f"<p><pPr>{properties}</pPr>{run(text)}</p>"


def cell(text, properties=""):
    return f"<tc><tcPr>{properties}</tcPr>{paragraph(text)}</tc>"


def table(*rows):
    return f"<tbl>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbl>"


def document(body, **parts):
    return read(make_docx(body, **parts), "")


def test_headings_come_from_styles_in_any_language():
    styles = (
        '<style styleId="Titel"><name val="Title"/></style>'
        '<style styleId="berschrift2"><name val="heading 2"/><pPr><outlineLvl val="1"/></pPr></style>'
        '<style styleId="Own"><name val="Own"/><basedOn val="berschrift2"/></style>'
    )
    body = "".join(paragraph(style, f'<pStyle val="{style}"/>') for style in ("Titel", "berschrift2", "Own", "Plain"))
    found = document(body, styles=styles)
    assert (found.title, [block.level for block in found.blocks]) == ("Titel", [1, 2, 2, 0])


def test_list_items_get_the_labels_that_word_shows():
    numbering = (
        '<abstractNum abstractNumId="0"><lvl ilvl="0"><start val="3"/><numFmt val="upperRoman"/><lvlText val="%1."/>'
        '</lvl><lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl>'
        '<lvl ilvl="2"><numFmt val="bullet"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num>'
        '<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>'
    )
    items = [(1, 0), (1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    body = "".join(paragraph("x", f'<numPr><ilvl val="{level}"/><numId val="{key}"/></numPr>') for key, level in items)
    labels = [text.removesuffix(" x") for text in texts_of(document(body, numbering=numbering))]
    assert labels == ["III.", "III(a)", "III(b)", "-", "IV.", "IV(a)", "I.", "II."]


def test_deleted_and_hidden_text_is_dropped():
    body = (
        f"<p>{run('Pay ')}<del><r><delText>ten</delText></r></del><moveFrom>{run('later')}</moveFrom>"
        f"<ins>{run('five')}</ins>{run(' secretly', '<vanish/>')}<r><instrText>PAGE</instrText></r>"
        + run(" now", '<vanish val="0"/>')
        + run(" quietly", '<rStyle val="Secret"/>')
        + "</p>"
    )
    assert document(body, styles='<style styleId="Secret"><rPr><vanish/></rPr></style>').text == "Pay five now"


def test_a_footnote_follows_its_paragraph():
    body = f'<p>{run("In 2019")}<r><footnoteReference id="7"/></r></p>{paragraph("Next.")}'
    found = document(body, footnotes=f'<footnote id="7">{paragraph("An estimate.")}</footnote>')
    assert texts_of(found) == ["In 2019[^1]", "[^1]: An estimate.", "Next."]


def test_powers_and_fractions_do_not_fuse_into_other_numbers():
    power = run("10") + run("3", '<vertAlign val="superscript"/>')
    fraction = f"<oMath><f><num>{run('1')}</num><den>{run('2')}</den></f></oMath>"
    assert texts_of(document(f"<p>{power}</p><p>{fraction}</p>")) == ["10³", "(1)/(2)"]


def test_a_text_box_is_read_once():
    box = f"<txbxContent>{paragraph('Boxed.')}</txbxContent>"
    drawing = f"<AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent>"
    body = f"<p>{run('Text.')}<r>{drawing}</r></p>"
    assert texts_of(document(body)) == ["Text.", "Boxed."]


def test_hyperlinks_are_kept():
    body = f'<p><hyperlink r:id="a">{run("tides")}</hyperlink><hyperlink anchor="top">{run("up")}</hyperlink></p>'
    assert document(body, links={"a": "https://example.org/"}).links == (Link("tides", "https://example.org/"),)


def test_a_table_keeps_its_caption_and_merged_cells():
    body = paragraph("Table 2: Tides") + table(
        cell("Port", '<vMerge val="restart"/>') + cell("Height", '<gridSpan val="2"/>'),
        cell("", "<vMerge/>") + cell("Low") + cell("High"),
        "<trPr><del/></trPr>" + cell("Aden") + cell("0.5") + cell("2.2"),
        cell("Hull") + cell("0.9") + cell("6.4"),
    )
    assert rows_of(document(body)) == [("Table 2: Tides\nPort | Height Low | Height High", "Hull | 0.9 | 6.4")]


def test_a_table_that_only_frames_another_gives_way_to_it():
    inner = table(cell("Port") + cell("High"), cell("Hull") + cell("6.4"))
    assert document(table(cell("Aside") + f"<tc>{inner}</tc>")).text == "Aside\n\nPort | High\nHull | 6.4"


def test_headers_and_comments_are_boilerplate():
    found = document(paragraph("Body."), header=paragraph("Draft"), comments=f"<comment>{paragraph('Sure?')}</comment>")
    assert (found.main_text, texts_of(found)) == ("Body.", ["Body.", "Draft", "Sure?"])
