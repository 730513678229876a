from pathlib import Path

import pytest
import typst

from quoth.answer.parsing import parse
from quoth.answer.statements import statements
from quoth.readers.cited import read_cited
from tests.readers.test_cited import A, B, C, cited, markdown, page
from tests.readers.test_cited_files import drawn, run, word

FILES = Path(__file__).with_name("cited_pdfs")
LONG = "reports/annual-review-of-the-rivers/2021/water_levels/chapter-three/summary.html"
PATHS = ["rain", "snow", "census", LONG, None, "ice", "rain", "fog", "hail", "wind", "bergen", "oslo"]
REPORT = (
    "# Weather Rain rose in the north. [1] Snow fell in the hills [2]. The lake covers 5 km² in spring. "
    "The town counted its people in 2021 [3]. The tide rose by 12% [4] and the warden agreed. [5] "
    "Nobody measured the dew. The ice was gone by day 17 [6]. The river, which had stayed within its banks for as "
    "long as anybody in the valley could remember, and which the council had twice declared to be safe, rose over "
    "the road, the fields, the school, the railway, the market and the lower town, and did not fall again until the "
    "summer. [7] Fog lay on the coast. [8] Hail and wind came together. [9] [10] # Towns "
    "| Town | Rain | Share | | --- | --- | --- | | Bergen | 2250 [11] | 41% | | Oslo [12] | 763 | 12% |"
)


def numbered(report):
    return [(source.number, source.url) for source in report.sources.values()]


def compiled(source):
    return read_cited(typst.compile(source.encode(), ignore_system_fonts=True), "file:///report.pdf")


@pytest.mark.parametrize("file", [*sorted(FILES.glob("*.pdf")), FILES / "writer.docx"], ids=lambda file: file.name)
def test_every_program_gives_the_same_report(file):
    report = read_cited(file.read_bytes(), "file:///report")
    assert " ".join(report.markdown.split()) == REPORT
    assert numbered(report) == [(n, path and f"https://example.org/{path}") for n, path in enumerate(PATHS, 1)]
    assert report.sources[3].label == "2021 census, table 4: https://example.org/census"
    (river,) = (each for each in statements(parse(report.markdown)) if each.text.startswith("The river"))
    assert river.ids == (7,)


def test_footnotes_and_a_bibliography_count_apart():
    report = compiled(
        f"Rain rose \\[1\\].\n\nIce melted.#footnote[{B}]\n\nHail came \\[1\\].#footnote[{C}]\n\n"
        f"= References\n\\[1\\] Smith. Rain. {A}"
    )
    assert cited(report) == [("Rain rose.", [A]), ("Ice melted.", [B]), ("Hail came.", [A, C])]
    assert numbered(report) == [(1, A), (1, B), (2, C)]


def test_a_note_that_goes_on_overleaf():
    report = compiled(
        f'#set page(width: 9cm, height: 6cm, numbering: "1")\nRain rose.#footnote[{"It was wet. " * 70} {A}]\n\n'
        f"#pagebreak()\nIce melted.#footnote[{B}]"
    )
    assert cited(report) == [("Rain rose.", [A]), ("Ice melted.", [B])]


def test_notes_marked_with_symbols():
    report = compiled(f'#set footnote(numbering: "*")\nRain rose.#footnote[{A}] Ice melted.#footnote[{B}]')
    assert cited(report) == [("Rain rose.", [A]), ("Ice melted.", [B])]
    assert numbered(report) == [(None, A), (None, B)]


def test_a_number_that_opens_a_line_is_no_note():
    report = compiled("The lake covers 5 km#super[2].\n\n2 boats sail on it.\n\n#super[14]C dates its mud.")
    assert report.markdown == "The lake covers 5 km².\n\n2 boats sail on it.\n\n¹⁴C dates its mud."


def test_a_word_and_an_address_over_two_pages():
    report = drawn(
        ["It was extraordi-"],
        ["nary rain [1].", "", "References", "", "[1] Smith. https://a.example/reports/"],
        ["2020/rain.html, read in May."],
    )
    assert cited(report) == [("It was extraordinary rain.", ["https://a.example/reports/2020/rain.html"])]


def test_a_mark_that_wraps_to_the_next_page():
    report = drawn(["Rain rose."], ["[1] Snow fell.", "", "References", "", f"[1] {A}"])
    assert cited(report) == [("Rain rose.", [A]), ("Snow fell.", [])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rain rose.¹² Ice melted.³", "Rain rose. [1] [2] Ice melted. [3]"),
        ("Rain rose.¹ It covers 5 km². It fell by 17².", "Rain rose. [1] It covers 5 km². It fell by 17 [2]."),
        ("Rain rose.¹ It ran 5 km². Ice melted.³", "Rain rose. [1] It ran 5 km [2]. Ice melted. [3]"),
        ("Rain rose.¹ It holds 5 m³.", "Rain rose. [1] It holds 5 m³."),
    ],
)
def test_the_order_of_the_notes_tells_marks_from_powers(text, expected):
    assert markdown(f"{text}\n\n¹ {A}\n\n² {B}\n\n³ {C}").markdown == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Rain rose.[^7] Ice melted.[^3]\n\n[^3]: {A}\n[^7]: {A}", [(7, A), (3, A)]),
        (f"Rain rose.[^rain] Ice melted.^[{B}]\n\n[^rain]: {A}", [(None, A), (None, B)]),
        (f"Rain [rose]({A}) [8].\n\n## Sources\n\n7. {B}\n8. {A}", [(None, A), (8, A)]),
        (f"Rain rose (Smith 2020).\n\n[4] Smith, J. (2020). {A}", [(None, A)]),
        ("Rain rose [4].", [(4, None)]),
    ],
)
def test_the_numbers_of_markdown(text, expected):
    assert numbered(markdown(text)) == expected


def test_the_numbers_of_a_page():
    report = page(
        '<p>Rain rose.<sup><a href="#a">[7]</a></sup> Ice melted.<sup><a href="#b">[note]</a></sup>'
        f'<p id="a">{A}<p id="b">{B}'
    )
    assert numbered(report) == [(7, A), (None, B)]


def footnote(id, extra=""):
    return f'<r><footnoteReference id="{id}" {extra}/></r>'


def section(rule):
    return f"<sectPr><footnotePr>{rule}</footnotePr></sectPr>"


@pytest.mark.parametrize(
    ("before", "rule", "number"),
    [
        (footnote(5), "", 2),
        ("", '<numStart val="7"/>', 7),
        (f"<del>{footnote(5)}</del>", "", 1),
        (footnote(5, 'customMarkFollows="1"'), "", 1),
        (f"<pPr><sectPr/></pPr>{footnote(5)}", '<numRestart val="eachSect"/>', 1),
        ("", '<numRestart val="eachPage"/>', None),
        ("", '<numFmt val="chicago"/>', None),
    ],
)
def test_word_counts_its_notes(before, rule, number):
    report = word(f"<p>{before}{run('Rain rose.')}</p><p>{run('Ice melted.')}{footnote(1)}</p>{section(rule)}")
    assert numbered(report)[-1] == (number, B)
