from tests.readers.test_cited import A, B, markdown, page
from tests.readers.test_cited_files import run, word


def test_each_mark_stays_in_its_cell():
    table = (
        "| Source | mm [1] | Note |\n| --- | --- | --- |\n| [1] Weather Office | 5 [2] |  |\n"
        "| [2] Ice Survey | [1] | `a\\|b` [2] |"
    )
    assert markdown(f"{table}\n\n[1] {A}\n[2] {B}").markdown == table


def test_a_linked_number_is_its_cell_s_value():
    report = markdown(f"| Year | mm |\n|-|-|\n| 2020 | [5]({A}) |")
    assert report.markdown.endswith("| 2020 | 5 [1] |")


def test_the_structure_of_a_page():
    report = page(
        "<h1>Rain</h1><div><b>In short</b></div><pre>x = [1]\n  y = 2</pre>"
        '<table><tr><td>a<td>1<sup><a href="#n">7</a></sup><tr><td>b<td>2</table>'
        f'<table><tr><td>c<td>1<td>3<tr><td>d<td>2<td>4</table><p id="n">{A}'
    )
    assert report.markdown == (
        "# Rain\n\n**In short**\n\n```\nx = [1]\n  y = 2\n```\n\n|  |  |\n| --- | --- |\n| a | 1 [1] |\n| b | 2 |\n\n"
        "|  |  |  |\n| --- | --- | --- |\n| c | 1 | 3 |\n| d | 2 | 4 |"
    )


def test_the_structure_of_a_word_document():
    code = '<pPr><pStyle val="SourceCode"/></pPr>'
    report = word(
        f'<p><pPr><outlineLvl val="0"/></pPr>{run("Rain")}</p><p><r><rPr><b/></rPr><t>In short</t></r></p>'
        f"<p>{code}{run('x = [1]')}<r><br/></r>{run('  y = 2')}</p><p>{code}{run('z = 3')}</p>"
        f'<p>{run("It covers 10")}<r><rPr><position val="8"/><sz val="19"/></rPr><t>3</t></r>{run(" acres.")}</p>'
    )
    assert report.markdown == "# Rain\n\n**In short**\n\n```\nx = [1]\n  y = 2\nz = 3\n```\n\nIt covers 10³ acres."


def test_a_definition_list_is_plain_paragraphs():
    report = page(f'<dl><dt>Rain<dd>It <a href="{A}">fell</a> all day.<pre>x = 1</pre></dl>')
    assert report.markdown.startswith("Rain\n\nIt fell")
    assert report.markdown.endswith("\n\n```\nx = 1\n```")
