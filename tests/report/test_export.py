import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from quoth.answer.exported import without_export_parts
from quoth.answer.nodes import words_of
from quoth.answer.parsing import parse
from quoth.errors import ConfigError
from quoth.evidence.markdown import escape
from quoth.readers.cited import read_cited
from quoth.report.export import FORMATS, export
from quoth.runs.result import Gap, Result, Revision, Support
from tests.report.opening import DOCUMENTS, links, page, rows, shown, squeezed, word
from tests.report.samples import ANNUAL, CHINESE, ENGLISH, NEWS, chart, claim, passage, result

MARKUP = (
    '=SUM(A1) <script>x</script> </style>"\' &amp; [a](javascript:b) ![c](d) [^1] *e* `f` | #panic("g") $h$ @i <j> '
    "\\input{k} }{ 5% ~ ^ _ // {{ 7*7 }} ]]>"
)
CONTROLS = "\x00\x01\x0b\x1b\x7f\u202e\uffff"


def everywhere(text):
    """A result with this text in each place that a source or a model fills, after the name of the place."""
    failed = claim(f"claim {text}", (1,), "unsupported", f"reason {text}")
    return result(
        f"answer {escape(text)} [1] [⚠ unsupported]",
        question=f"question {text}",
        claims=[failed.model_copy(update={"support": (Support(passage=1, quote=f"passage {text}"),)})],
        revisions=[Revision(old=f"old {escape(text)}", new=f"new {escape(text)}", reason=f"why {text}")],
        passages=[passage(1, f"passage {text}", f"https://a.example/{text}", f"title {text}", author=f"author {text}")],
        gaps=[Gap(target=f"target {text}", reason=f"gap {text}")],
        charts=[chart(f"chart {text}", (text, "b"), unit=text)],
        error=f"error {text}",
    )


PLACES = (
    "answer",
    "question",
    "claim",
    "reason",
    "passage",
    "title",
    "author",
    "target",
    "gap",
    "error",
    "old",
    "new",
    "why",
)


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_document_has_every_part(format):
    text = shown(ENGLISH, format)
    parts = [
        ENGLISH.question, "Claims supported: 4 of 8", "Led by the North Sea", "Conflicts with the sources",
        "the passage says 4,200 people", "Not supported", "it cites no passage", "a paywall", "References",
        ENGLISH.passages[0].text, "Norwind, with 4,200 people", "print(425 - 412)",
        "page 12", "board minutes.docx", "14 model calls",
    ]  # fmt: skip
    assert [part for part in parts if squeezed(part) not in text] == []
    assert re.search(r"Doubled\[?⚠unsupported", text) and re.search(r"growing\.\[?inference", text)
    assert links(ENGLISH, format) == {f"{ANNUAL}#page=12", f"{NEWS}#:~:text=spot2"}
    assert "upload" not in text


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_chinese_document_has_chinese_headings(format):
    text = shown(CHINESE, format)
    parts = (
        CHINESE.question,
        "4条论断中有1条获来源支持",
        "未获证实的论断",
        "参考资料",
        CHINESE.passages[1].text,
        "⚠unsupported",
    )
    assert [part for part in parts if part not in text] == []
    assert "*" not in text


@pytest.mark.parametrize("format", DOCUMENTS)
@pytest.mark.parametrize("sample", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_verify_finds_the_cited_links(sample, format):
    report = read_cited(export(sample, format), f"file:///reports/norwind.{format}")
    assert (report.sources[1].url, report.sources[2].url) == (ANNUAL, NEWS)
    assert re.search(r"310 \[1\]", report.markdown)
    assert sample.passages[0].text not in words_of(without_export_parts(parse(report.markdown, is_draft=True)))


@pytest.mark.parametrize("format", DOCUMENTS)
def test_markup_stays_text(format):
    hostile = everywhere(MARKUP + CONTROLS)
    text = shown(hostile, format)
    assert [place for place in PLACES if squeezed(place + MARKUP) not in text] == []
    assert not set(CONTROLS) & set(text)
    (link,) = links(hostile, format)
    assert re.fullmatch(r"https://a\.example/[^\s<>\"'\\{}]+", link)


@example(["^"])
@example(["|"])
@given(st.lists(st.sampled_from([*"*_~`|>#-+=:\n\\[]()^!&< ", "1. ", "[1]", "[^1]", "&lt;", "a", "    "]), max_size=12))
def test_any_text_stays_text_in_markdown(pieces):
    text = "".join(pieces)
    hostile = everywhere(text).model_copy(update={"charts": (), "answer": "It is so [1]."})
    seen = shown(hostile, "md")
    assert [place for place in PLACES[1:] if squeezed(place + text) not in seen] == []


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_ragged_table_keeps_its_cells(format):
    ragged = result("| one | two |\n|---|\n| three |\n| four | `fi\\|ve` | six [9] [⚠ unsupported] |")
    assert re.search(r"onetwothreefourfi\|vesix\[\?\]\[?⚠unsupported", shown(ragged, format))


@pytest.mark.parametrize("format", DOCUMENTS)
def test_odd_answers_open(format):
    answer = f"###### a\n\n#\n\n-\n\n0. b\n\n{'> - ' * 30}deep\n\n|\n|-|\n\n```\n```\n\n---\n\n~~***c***~~ {'d' * 300}"
    assert "deep" in shown(result(answer, question="q" * 400, passages=[passage(1, "", title="")]), format)


@pytest.mark.parametrize("format", DOCUMENTS)
def test_only_web_addresses_are_links_and_in_markdown_files_too(format):
    urls = "javascript:alert(1)", "data:text/html,x", "file://host/share", "http://[x", "file:///a b.txt", NEWS
    passages = [passage(number, "Words.", url, link=url) for number, url in enumerate(urls, 1)]
    passages[-1] = passage(6, "Words.", link=f"{NEWS}#{'x' * 9000}")
    assert links(result(passages=passages), format) == {NEWS, *["file:///a%20b.txt"] * (format == "md")}


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_run_without_an_answer_says_why(format):
    assert "Therunfailed.Thekeywasrefused." in shown(result(status="failed", error="The key was refused."), format)
    assert "stopped" in shown(result(status="stopped"), format)
    text = shown(result(status="no_evidence", passages=[passage(7, "Nearly it.")]), format)
    assert "Noevidence" in text and "Closestpassages" in text and "Nearlyit." in text


@pytest.mark.parametrize("format", DOCUMENTS)
def test_the_reason_stands_above_a_partial_answer_and_revisions_below(format):
    revision = Revision(old="It grew 5 % [9].", new="It grew 3.1 % [7].", reason="it says 5 %")
    stored = result(
        "It grew 3.1 % [7].", status="partial", reason="The judge was down.", revisions=[revision],
        claims=[claim("It grew 3.1 %.", (7,), "unchecked")], passages=[passage(7, "It grew 3.1 %.")],
    )  # fmt: skip
    text = shown(stored, format)
    assert "Claimssupported:0of1·1notjudged·lowconfidenceThisanswerispartial.Thejudgewasdown.Itgrew3.1%[1" in text
    assert "CorrectedafterthecheckItgrew5%[?].→Itgrew3.1%[1].itsays5%" in text.replace("•", "")
    assert "hold" not in text


def test_markdown_labels_the_files_that_the_model_wrote():
    drawn = chart("Revenue", ("2022", "2023"), file="/runs/chart-1.svg")
    viewed = page(result("So.", charts=[drawn], files=[drawn.file, "/runs/notes.md"]), "md")
    assert [each.text_content() for each in viewed.xpath("//li")] == [
        "chart-1.svg",
        "notes.md (written by the model; not checked)",
    ]


def test_markdown_has_footnotes_and_no_html():
    viewed = page(ENGLISH, "md")
    assert len(viewed.find_class("footnote-item")) == 4
    assert not page(everywhere(MARKUP), "md").xpath("//script | //img | //style")
    assert page(result("A [1](b) ^[1]\n[1]: c", passages=[passage(1, "x")]), "md").text_content().count("[1") == 3


def test_html_stands_alone_with_a_pop_up_on_each_citation():
    html = page(ENGLISH)
    assert "default-src 'none'" in html.xpath("//meta[@http-equiv]/@content")[0]
    assert [source[:18] for source in html.xpath("//@src")] == ["data:image/svg+xml"]
    opened = html.xpath("//*[@class='cite'][@tabindex]/*[@hidden]")[0]
    assert opened.xpath(".//mark/text()") == ["Revenue grew 3.1 % in 2023, from €412m to €425m."]
    assert "Europe" not in opened.text_content()
    assert {each[1:] for each in html.xpath("//@href") if each[0] == "#"} <= set(html.xpath("//@id"))
    assert not page(everywhere(MARKUP)).xpath("//script | //link | //body//style | //@style")


def test_docx_has_styles_tables_pictures_and_internal_links():
    document = word(ENGLISH)
    assert {"Title", "Heading 1", "Body Text", "Quote", "Caption"} <= {each.style.name for each in document.paragraphs}
    assert [cell.text for cell in document.tables[0].rows[0].cells] == ["Region", "Revenue (€m)", "Comment"]
    assert len(document.inline_shapes) == 1
    body = document.element
    assert set(body.xpath("//@w:anchor")) == set(body.xpath("//w:bookmarkStart/@w:name"))
    used = body.xpath("(//w:pStyle | //w:rStyle | //w:tblStyle)/@w:val")
    assert set(used) <= {style.style_id for style in document.styles}


def test_a_pdf_draws_its_chart_and_spells_out_a_stray_character():
    assert "Revenue(€m)0100" in shown(ENGLISH, "pdf")
    text = shown(result("So [1].", passages=[passage(1, "Fine \ue123 print \U0001d11e \U00016a40")]), "pdf")
    assert "Fine[U+E123]print" in text and "noinstalledfont" in text


def test_json_is_the_result():
    hostile = everywhere(MARKUP + CONTROLS)
    assert Result.model_validate_json(export(hostile, "json")) == hostile


def test_csv_has_a_row_for_each_claim_and_passage():
    assert [(row["claim_number"], row["passage_id"], row["mark"]) for row in rows(ENGLISH)[:4]] == [
        ("1", "1", ""), ("1", "2", ""), ("2", "2", "[⚠ contradicted]"), ("3", "", "[inference]"),
    ]  # fmt: skip
    assert (rows(ENGLISH)[-1]["url"], rows(ENGLISH)[-1]["link"]) == ("board minutes.docx", "")
    assert rows(CHINESE)[0]["passage"] == CHINESE.passages[0].text
    assert rows(result(passages=[passage(7, 'Nearly,\n"it"')]))[0]["passage"] == 'Nearly,\n"it"'


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@A1", " =1", "\t1", "\x00=1", "\r=1", "＝1"])
def test_csv_holds_no_formula(formula):
    cited = passage(1, formula, formula, formula, author=formula, published=formula)
    (row,) = rows(result(claims=[claim(formula, (1,), "unsupported", formula)], passages=[cited]))
    assert {row[name][0] for name in ("claim", "reason", "passage", "url", "title", "author", "published")} == {"'"}


def test_bibtex_has_one_entry_a_source_and_notes_failed_claims():
    more = passage(5, "More."), passage(6, "Other.", f"{NEWS}/2"), passage(7, "文", f"{NEWS}/3", "年度报告")
    text = export(ENGLISH.model_copy(update={"passages": (*ENGLISH.passages, *more)}), "bib").decode()
    entries = dict(re.findall(r"@misc\{(.*?),\n(.*?)\n\}", text, re.DOTALL))
    assert list(entries) == ["norwind2024annual", "orders", "minutes", "orders-2", "source"]
    assert "[! contradicted] Cited for: It employs 9,000 people." in entries["orders"]
    assert "note" not in entries["orders-2"] and "url =" not in entries["minutes"] and "年度报告" in entries["source"]
    assert "% [⚠ uncited] Steel is its main cost." in text


def test_bibtex_runs_no_latex():
    header, entry = export(everywhere(f"{MARKUP}\n@misc{{x,{CONTROLS}"), "bib").decode().split("\n\n")
    assert all(line.startswith("%") and "@" not in line for line in header.splitlines())
    for line in entry.splitlines()[1:-1]:
        plain = re.sub(r"\\text[a-z]+\{\}|\\[#$%&_]", "", line)
        assert re.fullmatch(r"  url = \{[^{}\\ ]*\},|  \w+ = (\{[^{}\\#$%&_^~]*\}|\{\{[^{}\\#$%&_^~]*\}\}),", plain)


def test_threads_get_the_same_bytes():
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda format: export(CHINESE, format), [*FORMATS] * 2))
    assert made[: len(FORMATS)] == made[len(FORMATS) :]


def test_what_cannot_be_exported_says_why(monkeypatch):
    with pytest.raises(ConfigError, match="md, html, pdf"):
        export(ENGLISH, "odt")
    with pytest.raises(ConfigError, match="still running"):
        export(result(status="running"), "md")
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(ConfigError, match=r"\.\[export\]"):
        export(ENGLISH, "pdf")
