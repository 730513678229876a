import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.answer.nodes import cited_in
from quoth.answer.parsing import parse
from quoth.answer.statements import statements
from quoth.errors import Unreadable
from quoth.readers.cited import Reference, read_cited
from quoth.report.export import export
from tests.report.opening import DOCUMENTS
from tests.report.samples import claim, passage, result

A, B, C = "https://a.example/rain", "https://b.example/ice", "https://c.example/hail"


def cited(report):
    """Each statement's words, with the addresses that it cites."""
    said = statements(parse(report.markdown, is_draft=True))
    return [(each.text, [report.sources[n].url for n in each.ids]) for each in said]


def markdown(text):
    return read_cited(text.encode(), "file:///notes/report.md")


def page(body):
    return read_cited(f"<!doctype html><title>Rivers</title>{body}".encode(), "https://example.com/reports/rivers")


@pytest.mark.parametrize(
    "text",
    [
        f"Rain [rose]({A}). Snow fell.\nIce [melted]({B}#part).",
        f"Rain rose [[1]]({A}). Snow fell. Ice melted.[[2]]({B})",
        f"Rain rose [1]({A}). Snow fell. Ice melted [2]({B}).",
        f"Rain rose [source]({A}). Snow fell. Ice melted. [Source]({B})",
        f"Rain rose ([a.example]({A})). Snow fell. Ice melted. ([Ice Survey 2024]({B}))",
        f"Rain rose. ([a.example]({A})) Snow fell. Ice melted. [Ice Survey]({B})",
        f"Rain rose (Source: [Weather Office]({A})). Snow fell. Ice melted.\n\nSource: [Ice Survey]({B})",
        f"Rain rose ({A}). Snow fell. Ice melted. <{B}>",
        f"Rain rose (see {A}). Snow fell. Ice melted.\n\n{B}",
        f"Rain [rose][rain]. Snow fell. Ice [melted][2].\n\n[rain]: {A}\n[2]: {B}",
        f"Rain rose [1]. Snow fell. Ice melted.[2]\n\n[1]: {A}\n[2]: {B} 'Ice'",
        f"Rain rose.[^r] Snow fell. Ice melted[^2].\n\n[^r]: {A}\n[^2]: Ice Survey.\n\n    [Report]({B})",
        f"Rain rose [7]. Snow fell. Ice melted [8].\n\n## References\n\n7. Rain. {A}\n8. [Ice]({B})",
        f"Rain rose [1]. Snow fell. Ice melted [2].\nSources:\n[1] Rain,\n{A}\n[2] Ice. {B}",
        f"Rain rose [1]. Snow fell. Ice melted [2].\n\n[1] Rain. {A}\n[2] Ice. {B}",
        f"Rain rose [1]. Snow fell. Ice melted [2].\n\n## Lähteet\n\n1. Rain. {A}\n2. Ice. {B}",
        f"Rain rose [1]. Snow fell. Ice melted [2].\n\n**Sources**\n\n- [1] [Rain]({A})\n- [2] [Ice]({B})",
        f"Rain rose [1]. Snow fell. Ice melted [2].\n\n# Sources\n\n|No|Link|\n|-|-|\n|1|{A}|\n|2|{B}|",
        f"Rain rose [1]. Snow fell. Ice melted [2].\n\n# Works cited\n\n1. Rain\n   - {A}\n2. Ice\n   - {B}",
        f"Rain rose.¹ Snow fell. Ice melted².\n\n¹ Rain. {A}\n\n² Ice. {B}",
        f"Rain rose.1 Snow fell. Ice melted.2\n\nWorks cited\n1. Rain, {A}\n2. Ice, {B}",
        f"Rain rose<sup>1</sup>. Snow fell. Ice melted.<sup>[2]</sup>\n\n1. {A}\n2. {B}",
        f"Rain rose【1†source】. Snow fell. Ice melted【2】.\n\n参考文献\n\n【1】{A}\n【2】{B}",
        f"Rain rose (Smith 2020). Snow fell. Ice melted (Lee & Wu, 2019a, p. 4).\n\n# Bibliography\n\n"
        f"Lee, K., & Wu, P. (2019a). Ice. {B}\nSmith, J. (2018). Hail. {C}\nSmith, J. (2020). Rain. {A}",
        f"    Rain rose ({A}).\n    Snow fell.\n    Ice melted ({B}).",
    ],
)
def test_every_style_gives_the_same_citations(text):
    assert cited(markdown(text)) == [("Rain rose.", [A]), ("Snow fell.", []), ("Ice melted.", [B])]


@pytest.mark.parametrize("marks", ["[1][2][3]", "[1, 2, 3]", "[1-3]", "[1], [2], [3]", "[1,2–3]", "¹⁻³", "¹,²,³"])
@pytest.mark.parametrize("colon", ["", ":"])
def test_several_numbers(marks, colon):
    report = markdown(f"Rain rose{marks}.\n\n[1]{colon} {A}\n[2]{colon} {B}\n[3]{colon} {C}")
    assert cited(report) == [("Rain rose.", [A, B, C])]


def test_structure_is_kept():
    report = markdown(
        f"---\ntitle: Weather\n---\n# Rain\n\n- [Hail](#hail)\n\n## Hail\n\n**In short**\n\n"
        f"It [rose]({A})\nin *May*.\n\n"
        f"- One\n  - Two\n\n1. Three\n\n> Wet [indeed]({B}).\n\n| Year | mm |\n|-|-|\n| 2020 | [5]({A}) a\\|b |\n\n"
        f"```\nx[1] = '{C}'\n```\n\nCall `get({C})[1]` on a List<int>."
    )
    assert report.title == "Weather"
    assert report.markdown == (
        "# Rain\n\n## Hail\n\n**In short**\n\nIt rose [1] in May.\n\n- One\n\n    - Two\n\n1. Three\n\n"
        "> Wet indeed [2].\n\n| Year | mm |\n| --- | --- |\n| 2020 | 5 [1] a\\|b |\n\n"
        f"```\nx[1] = '{C}'\n```\n\nCall `get({C})[1]` on a List\\<int\\>."
    )
    assert report.sources == {1: Reference("rose", A), 2: Reference("indeed", B)}


def test_what_is_no_citation():
    report = markdown(
        f"In [2023] and [0, 1], 5 km² held 10³ cells (March 2020) [2]. See [below](#end), [us](mailto:a@a.example) "
        f"or [this](report.md#top). ![Chart]({B})\n\n[2] {A}\n[3] {C}"
    )
    assert report.markdown == r"In \[2023\] and \[0, 1\], 5 km² held 10³ cells (March 2020) [1]. See below, us or this."
    assert list(report.sources.values()) == [Reference(A, A, 2)]


def test_an_anchor_that_is_part_of_the_claim_stays():
    report = markdown(f"[Shop.com]({A}) sells in [42]({B}) states. Sales grew ([up 5%]({C})).")
    assert cited(report) == [("Shop.com sells in 42 states.", [A, B]), ("Sales grew (up 5%).", [C])]


def test_entries_without_an_address_and_marks_without_an_entry():
    report = markdown("Rain rose [1]. Snow fell [4].[^x]\n\n[1] Smith, J. Rain. Oxford, 1990.")
    assert [source.url for source in report.sources.values()] == [None] * 3
    assert {source.label.partition(" in ")[0] for source in report.sources.values()} == {
        "Smith, J. Rain. Oxford, 1990.",
        "[4] has no entry",
        "[^x] has no entry",
    }


def test_addresses_are_made_absolute():
    report = markdown(
        "Rain [rose](../data/rain%20fall.csv). Snow [fell](file:///snow.txt). Ice melted (doi:10.1000/ice.5). "
        "Hail came [1]. Fog lay (www.fog.example).\n\n[1] Wu. Hail. arXiv:2101.00001"
    )
    assert [urls for _, urls in cited(report)] == [
        ["file:///data/rain%20fall.csv"],
        ["file:///snow.txt"],
        ["https://doi.org/10.1000/ice.5"],
        ["https://arxiv.org/abs/2101.00001"],
        ["https://www.fog.example"],
    ]


def test_a_page_on_the_web_cannot_cite_a_local_file():
    assert page('<p>Rain <a href="file:///notes/rain.txt">rose</a>.').sources == {}


def test_sections_that_count_from_one_again():
    report = markdown(f"Rain rose [1].\n\nSources:\n\n1. {A}\n\nIce melted [1].\n\nSources:\n\n1. {B}")
    assert cited(report) == [("Rain rose.", [A]), ("Ice melted.", [B])]


def test_prose_and_findings_are_no_bibliography():
    report = markdown(
        f"# Sources\n\nCoal [emits]({A}) most of it.\n\n# Findings\n\n1. Rain rose ({B}).\n2. Ice melted ({C}).\n\n"
        "[5] shows that snow fell."
    )
    assert [urls for _, urls in cited(report)] == [[], [A], [], [B], [C], [None]]


def test_a_mark_after_an_abbreviation_ends_no_sentence():
    report = markdown(f"Smith et al. (2020) saw rain. Wu et al. [2] saw ice.\n\n[1] Smith, J. 2020. {A}\n[2] Wu. {B}")
    assert cited(report) == [("Smith et al. saw rain.", [A]), ("Wu et al. saw ice.", [B])]


def test_a_source_under_a_table_goes_to_each_row():
    report = markdown(f"| Year | mm |\n|-|-|\n| 2020 | 5 |\n| 2021 | 6 |\n\nSource: [Weather Office]({A})")
    assert cited(report) == [("Year", []), ("mm", []), ("2020 › mm: 5", [A]), ("2021 › mm: 6", [A])]


def test_a_footnote_with_two_works():
    assert cited(markdown(f"Rain rose.[^1]\n\n[^1]: Smith, {A}; Wu, {B}.")) == [("Rain rose.", [A, B])]


def test_chinese():
    report = markdown(f"降雨增加了[1]。冰川融化。[2]雪很少。\n\n## 参考资料\n\n1. 气象局：{A}\n2. 冰川：{B}")
    assert cited(report) == [("降雨增加了。", [A]), ("冰川融化。", [B]), ("雪很少。", [])]


@pytest.mark.parametrize(
    ("first", "second", "notes"),
    [
        (
            '<sup id="r1"><a href="#n1">[1]</a></sup>',
            '<sup><a href="#n2">[note 1]</a></sup>',
            f'<h2>Notes</h2><ol><li id="n1"><a href="#r1">^</a> <a href="/people/wu">Wu</a>, <a href="{A}">Rain</a>'
            f'<li id="n2"><p>Ice.</p><p>{B}</p></ol>',
        ),
        (
            '<a href="#_ftn1" name="_ftnref1">[1]</a>',
            '<a href="#_ftn2"><sup>ii</sup></a>',
            f'<p><a href="#_ftnref1" name="_ftn1">[1]</a> {A}<p><a name="_ftn2"></a>{B}',
        ),
        (' [<a href="#n1">1</a>]', "<sup>2</sup>", f'<ol><li id="n1">{A}<li>{B}</ol>'),
        (f'<sup><a href="{A}">1</a></sup>', f'<a href="{B}"><sup>2</sup></a>', ""),
    ],
)
def test_footnotes_of_a_page(first, second, notes):
    report = page(
        f'<nav><a href="/">Home</a></nav><main><p>Rain rose.{first} Snow fell. Ice melted{second}.</p>{notes}</main>'
        '<footer><a href="/about">About us</a></footer>'
    )
    assert report.title == "Rivers"
    assert cited(report) == [("Rain rose.", [A]), ("Snow fell.", []), ("Ice melted.", [B])]


def test_a_range_with_linked_ends():
    report = page(
        '<p>Rain rose<sup><a href="#a">1</a>–<a href="#c">3</a></sup>, as figure <a href="#f">1</a> shows.</p>'
        f'<p id="f">Rain.</p><h2>References</h2><ol><li id="a">{A}<li>{B}<li id="c">{C}</ol>'
    )
    assert cited(report) == [("Rain rose, as figure 1 shows.", [A, B, C]), ("Rain.", [])]


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "no text"), (b" \n", "no text"), (b"%PDF-1.7 cut", "damaged"), (b"Rain rose. " * 200_000, "in parts")],
    ids=["empty", "blank", "damaged", "long"],
)
def test_unreadable(data, reason):
    with pytest.raises(Unreadable, match=reason):
        read_cited(data, "file:///report.md")


PIECES = ["Rain rose", ". ", " ", "\n", "\n\n", "[1]", "[2023]", "[^a]", ": ", "[", "]", "(", ")", A, f"[x]({B})", "²"]
PIECES += ["# ", "- ", "1. ", "> ", "|", "|-|-|", "`", "```", "\\", "*", "Sources", "<sup>", "</sup>", "(Wu 2020)"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_every_mark_has_a_source(pieces):
    report = markdown("Snow fell.\n\n# Ice\n\nIt melted.\n\n" + "".join(pieces))
    marks = set(cited_in(parse(report.markdown, is_draft=True)))
    assert marks == set(report.sources)
    assert not any("\ufdd0" <= character <= "\ufdef" for character in report.markdown + str(report.sources))


@pytest.mark.parametrize(
    "entries", [f"[1204] Rain. {A}\n[31005] Ice. {B}", f"[1204]: {A}\n[31005]: {B}"], ids=["listed", "defined"]
)
def test_long_numbers_cite_the_entries_that_have_them(entries):
    report = markdown(f"Rain rose [1204][31005]. Ice melted [31005]. It weighed [5000] tonnes.\n\n{entries}")
    assert cited(report) == [("Rain rose.", [A, B]), ("Ice melted.", [B]), ("It weighed [5000] tonnes.", [])]


def test_years_in_brackets_stay_text():
    told = ["See Miller [2019] UKSC 41.", "It rained [1990-1995] and [2019, 2020].", "[2019] Talks began."]
    report = markdown("\n\n".join([*told, "Ice melted [1].", "## References", f"[1] Ice. {B}"]))
    assert cited(report) == [*((each, []) for each in told), ("Ice melted.", [B])]


@pytest.mark.parametrize("format", DOCUMENTS)
@pytest.mark.parametrize("words", ["Rain rose in the north", "北方的降雨量增加了"], ids=["en", "zh"])
def test_exports_with_long_passage_ids_read_back(words, format):
    passages = [passage(number, f"{words}.", url) for number, url in ((7, A), (2019, B), (12345, C))]
    answer = f"{words} [7]. {words} [2019][12345]."
    written = export(result(answer, question=words, passages=passages, claims=[claim(words, (7,))]), format)
    report = read_cited(written, f"file:///reports/rain.{format}")
    assert [urls for _, urls in cited(report) if urls] == [[A], [B, C]]
