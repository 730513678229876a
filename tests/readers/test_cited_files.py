import io
from zipfile import ZipFile

import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from quoth.errors import Unreadable
from quoth.readers.cited import read_cited
from tests.readers.test_cited import A, B, C, cited
from tests.support.documents import STYLES, typeset

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = f'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{OFFICE}"'


def zipped(members):
    output = io.BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def relations(**targets):
    entries = (
        f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for kind, target in targets.items()
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def word(body):
    members = {
        "_rels/.rels": relations(officeDocument="word/document.xml"),
        "word/document.xml": f"<document {NAMESPACES}><body>{body}</body></document>",
        "word/_rels/document.xml.rels": relations(hyperlink=A, footnotes="footnotes.xml", endnotes="endnotes.xml"),
        "word/footnotes.xml": f'<footnotes {NAMESPACES}><footnote id="0"><p/></footnote><footnote id="1"><p>'
        f'<hyperlink r:id="hyperlink">{run("Ice Survey")}</hyperlink></p></footnote></footnotes>',
        "word/_rels/footnotes.xml.rels": relations(hyperlink=B),
        "word/endnotes.xml": f'<endnotes {NAMESPACES}><endnote id="1"><p>{run(f"Hail. {C}")}</p></endnote></endnotes>',
    }
    return read_cited(zipped(members), "file:///report.docx")


def run(text):
    return f"<r><t>{text}</t></r>"


def test_word_links_of_every_kind():
    field = (
        f'<r><fldChar fldCharType="begin"/></r><r><instrText> HYPER</instrText></r>'
        f'<r><instrText>LINK "{C}" </instrText>'
        f'</r><r><fldChar fldCharType="separate"/></r>{run("[3]")}<r><fldChar fldCharType="end"/></r>'
    )
    report = word(
        f'<p>{run("Fog rose. Rain ")}<hyperlink r:id="hyperlink">{run("rose")}</hyperlink>{run(". Ice ")}'
        f"<fldSimple instr='HYPERLINK \"{B}\"'>{run('melted')}</fldSimple>{run('. Hail came ')}{field}{run('. See ')}"
        f'<hyperlink anchor="top">{run("above")}</hyperlink></p>'
    )
    assert cited(report) == [
        ("Fog rose.", []),
        ("Rain rose.", [A]),
        ("Ice melted.", [B]),
        ("Hail came.", [C]),
        ("See above", []),
    ]


def test_word_notes_in_text_and_in_a_table():
    footnote, endnote = '<r><footnoteReference id="1"/></r>', '<r><endnoteReference id="1"/></r>'
    rows = [(run("Kind"), run("Days")), (run("Hail"), run("3") + endnote), (run("Fog"), run("4"))]
    table = "".join(f"<tr><tc><p>{left}</p></tc><tc><p>{right}</p></tc></tr>" for left, right in rows)
    report = word(f"<p>{run('Ice melted.')}{footnote}{run(' Snow fell.')}</p><tbl>{table}</tbl>")
    assert cited(report) == [
        ("Ice melted.", [B]),
        ("Snow fell.", []),
        ("Kind", []),
        ("Days", []),
        ("Hail › Days: 3", [C]),
        ("Fog › Days: 4", []),
    ]
    assert report.sources[1].label == "Ice Survey"


def test_slides_are_refused():
    with pytest.raises(Unreadable, match="save it as one"):
        read_cited(zipped({"ppt/presentation.xml": ""}), "file:///talk.pptx")


def typeset_report(*paragraphs):
    return read_cited(typeset([Paragraph(text, STYLES["BodyText"]) for text in paragraphs]), "file:///report.pdf")


def drawn(*pages):
    """Each page is its lines, and an empty one leaves a gap."""
    canvas = Canvas(output := io.BytesIO(), invariant=True)
    for lines in pages:
        for number, line in enumerate(lines):
            canvas.drawString(72, 700 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return read_cited(output.getvalue(), "file:///report.pdf")


def test_pdf_links_land_on_their_own_words():
    long = "melted " + "on and " * 20 + "on"
    report = typeset_report(f'Rain rose. Rain <a href="{A}">rose</a>. Ice <a href="{B}">{long}</a>. Rain rose.')
    assert cited(report) == [("Rain rose.", []), ("Rain rose.", [A]), (f"Ice {long}.", [B]), ("Rain rose.", [])]


def test_pdf_superscripts_and_footnotes():
    report = typeset_report(
        "Rain rose.<super>1</super> Snow lay on 5 km<super>2</super>. Ice melted.<super>2</super>",
        f"<super>1</super> Weather Office, {A}",
        "<super>2</super> Interview with the warden.",
    )
    assert cited(report) == [("Rain rose.", [A]), ("Snow lay on 5 km².", []), ("Ice melted.", [None])]
    assert report.sources[2].label == "Interview with the warden."


@pytest.mark.parametrize(
    ("lines", "url"),
    [
        (["https://a.example/reports/", "2020/rain.html, read in May."], "https://a.example/reports/2020/rain.html"),
        (["https://a.example/heavy-", "rain"], "https://a.example/heavy-rain"),
        (["https://a.", "example/heavy_", "rain."], "https://a.example/heavy_rain"),
        (["https://a.example/rain", "Read in May."], "https://a.example/rain"),
        (["https://a.example/rain.", "Oxford."], "https://a.example/rain"),
    ],
)
def test_pdf_addresses_broken_across_lines(lines, url):
    entry = [f"[1] Smith, J. A long history of the rain in Spain. {lines[0]}", *lines[1:]]
    report = drawn(["Rain rose [1]. Ice melted [2].", "", "References", "", *entry, f"[2] Wu. Ice. {B}"])
    assert cited(report) == [("Rain rose.", [url]), ("Ice melted.", [B])]


def test_pdf_sentence_over_two_pages():
    report = drawn(["Snow fell. Rain rose in"], ["the spring [1].", "", f"[1] {A}"])
    assert cited(report) == [("Snow fell.", []), ("Rain rose in the spring.", [A])]
