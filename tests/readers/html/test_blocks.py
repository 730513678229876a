import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.evidence.document import Block
from quoth.readers.html import read, read_markup

URL = "https://example.org/docs/page.html"
PROSE = "The river floods every spring, and the farmers on its banks have learned to plant late. "


def blocks(markup):
    return list(read_markup(markup, URL).blocks)


def texts(markup):
    return [block.text for block in blocks(markup)]


def test_headings_keep_their_level_and_lose_their_permalinks():
    markup = '<h1>Top<a href="#top">¶</a></h1><h3><div>Deep</div><div>down</div><a href="#d">#</a></h3><h2>C#</h2>'
    assert blocks(markup) == [Block("Top", "heading", 1), Block("Deep down", "heading", 3), Block("C#", "heading", 2)]


def test_lists_have_numbers_and_no_bullets():
    markup = "<ul><li>a<li>b<ul><li>c</ul></ul><ol start=3><li><p>d</p><li><h2>e</h2></ol><dl><dt>f<dd>g</dl>"
    assert texts(markup) == ["a", "b", "c", "3. d", "4. e", "f", "g"]


def test_one_line_break_stays_inside_a_block_and_two_end_it():
    assert texts("<p>a<br>b<br><br>c<br> <br>d<br></p>e") == ["a\nb", "c", "d", "e"]


def test_code_keeps_its_indentation():
    markup = "<pre></pre><ul><li><pre><span class=lineno>1</span>if a &lt; b:\n    go()<br>end\n</pre></ul><p>x\n y"
    assert blocks(markup) == [Block("if a < b:\n    go()\nend", "code"), Block("x y")]
    assert texts("<pre><div>a</div><div>  b</div></pre>") == ["a\n  b"]


def test_captions_buttons_and_summaries_are_read_apart():
    markup = (
        "<figure><img alt='A picture'><figcaption>Caption</figcaption></figure>"
        "<div><button>Yes</button><BUTTON>No</BUTTON></div><details><summary>Why?</summary>Because.</details>"
    )
    assert texts(markup) == ["Caption", "Yes No", "Why?", "Because."]


def test_text_that_looks_like_markup_stays_text():
    text = '<h2>a</h2> &lt; <a href="x">b</a>'
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")
    assert texts(f"<p>{escaped}</p><p><a href=/y>{escaped}</a>") == [text, text]


def test_a_page_cannot_forge_marks():
    assert texts("<p>a\x000[b&#0;r7") == ["a0[b\ufffdr7"]


def test_boilerplate_is_kept_and_marked():
    markup = f"<nav><a href=/>Home</a></nav><p>{PROSE}<time>Today</time></p><ul><li>Rice<li>Millet</ul><footer>Imprint"
    document = read_markup(markup, URL)
    assert document.text == f"Home\n\n{PROSE}Today\n\nRice\n\nMillet\n\nImprint"
    assert document.main_text == f"{PROSE}Today\n\nRice\n\nMillet"


def test_the_declared_content_is_main_but_for_its_boilerplate():
    markup = f"<div>Logo</div><main><p>{PROSE}<ul><li><a href=/a>Rice</a></ul><aside>Advert</aside>End</main>"
    assert read_markup(markup, URL).main_text == f"{PROSE.strip()}\n\nRice\n\nEnd"


def test_a_wiki_fragment_is_content_with_its_lists_of_links():
    markup = "<div class=mw-parser-output><ul><li><a href=/a>Rice</a></ul><div role=navigation>Crops</div></div>"
    assert read_markup(markup, URL).main_text == "Rice"


def test_a_small_article_element_does_not_demote_the_rest():
    document = read_markup(f"<div><p>{PROSE * 5}</div><article>Teaser</article>", URL)
    assert PROSE in document.main_text


def test_content_inside_boilerplate_is_main():
    markup = f"<div role=dialog>Close<main>{PROSE}</main></div>"
    assert read_markup(markup, URL).main_text == PROSE.strip()


def test_if_nothing_is_main_everything_is():
    assert blocks("<nav>Only this</nav>") == [Block("Only this")]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "长江是亚洲最长的河流，全长约六千三百公里。"),
        ("shift_jis", "富士山は日本で最も高い山で、静岡県と山梨県にまたがる。"),
        ("cp1251", "Волга является самой длинной рекой в Европе."),
        ("utf-16", "Grüße aus Köln, sagte der Kapitän."),
    ],
)
@pytest.mark.parametrize("declared", [True, False])
def test_encodings(encoding, text, declared):
    meta = f'<meta charset="{encoding}">' if declared else ""
    page = f"<html><head>{meta}<script>var a = 1;</script></head><body><p>{text}</p></body></html>"
    assert read(page.encode(encoding), URL).text == text


def test_a_script_tag_that_is_only_mentioned_swallows_nothing():
    page = b'<meta content="The <script> element"><p>It runs code.</p><script>go()</script>'
    assert read(page, URL).text == "It runs code."


def test_nothing_heavy_is_imported():
    code = "import sys, quoth.readers.markdown; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


TAGS = "p div h1 h2 pre table tr td th caption ol ul li main nav article sup sub math mi msup b button summary"
PIECES = [
    *(f"<{end}{tag}>" for tag in TAGS.split() for end in ("", "/")),
    *("<a href=x>", "</a>", "<br>", "<td rowspan=3 colspan=2>", "<div hidden>", "<svg>", "<pre class=katex>"),
    *("word", " ", "\n", "&lt;", "\0", "7"),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_tag_soup_gives_clean_blocks(markup):
    document = read_markup(markup, URL)
    assert all(block.text.strip() for block in document.blocks)
    assert "\0" not in document.text + "".join(link.text for link in document.links)
    if not any(tag in markup for tag in ("hidden", "svg", "math", "button", "caption")):
        assert document.text.count("word") >= markup.count("word")
