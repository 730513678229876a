import pytest

from quoth.readers import markdown
from quoth.readers.html import read_markup

PROSE = "The river floods every spring, and the farmers on its banks have learned to plant late. " * 2
RIVERS = ("Amazon", "Danube", "Mekong", "Niger", "Volga")


def each(template, times=1):
    return "".join(template.format(name) for name in RIVERS * times)


LINKS = each('<li><a href="/{0}">{0}</a>')


def page(markup, title="Rivers"):
    return read_markup(f"<title>{title}</title>{markup}", "https://example.org/").blocks


def navigation(markup, title="Rivers"):
    return [block.text for block in page(markup, title) if block.is_navigation]


@pytest.mark.parametrize(
    "part",
    [
        f"<nav><ul>{LINKS}</ul></nav>",
        f"<div role=navigation><h3>More</h3><ul>{LINKS}</ul></div>",
        f"<ul class=main-menu>{LINKS}</ul>",
        '<div class=breadcrumbs><a href="/">Home</a> › Rivers</div>',
        '<div class=navfooter><table><tr><td><a href="a">Prev</a><td><a href="b">Next</a><tr><td>Lakes<td>Seas'
        "</table></div>",
        '<p>Next: <a rel=next href="seas">Seas</a></p>',
        "<div class=toc><dl>"
        + each('<dt><a href="{0}">{0}</a> — its course, its fish and its floods', 2)
        + "</dl></div>",
        "<div class=index><dl>" + each('<dt>{0} floods, <a href="{0}">Spring</a>') + "</dl></div>",
        "<ol>" + each('<li><a href="#{0}">{0}</a>') + "</ol>",
    ],
)
def test_navigation(part):
    *before, last = page(f"{part}<p>{PROSE}</p>")
    assert before
    assert all(block.is_navigation and not block.main and block.kind != "term" for block in before)
    assert last.main
    assert not last.is_navigation


@pytest.mark.parametrize(
    "part",
    [
        f"<h2>Longest rivers</h2><ul>{LINKS}</ul>",
        f'<div class="page has-toc"><ul>{LINKS}</ul></div>',
        f"<div class=nav-wrapper><h1>Rivers</h1><ul>{LINKS}</ul></div>",
        f"<div class=stock><ul>{LINKS}</ul></div>",
        "<table>" + each('<tr><td><a href="#{0}">{0}()</a><td>Returns the length of the {0}') + "</table>",
        "<table class=index>" + each('<tr><td><a href="/{0}">{0}</a><td>104.2') + "</table>",
        "<ul class=menu>" + each('<li><a href="/{0}">{0} trout</a> with almonds, $12') + "</ul>",
        "<div class=pagination>" + each('<h3><a href="/{0}">{0}</a></h3><p>' + PROSE) + "</div>",
        "<p>See " + each('<a href="#{0}">{0}</a> ') + "for the floods.</p>",
    ],
)
def test_content_made_of_links(part):
    assert navigation(part) == []


def test_navigation_is_found_within_a_wrongly_named_wrapper():
    assert navigation(f"<div class=nav-open><ul class=menu>{LINKS}</ul><p>{PROSE}</p></div>") == list(RIVERS)


def test_a_page_that_is_an_index():
    entries = "<ul>" + each('<li>{0} → <a href="/{0}">page</a>', 5) + "</ul>"
    assert len(navigation(f"<p>{PROSE}</p>{entries}", "Keyword Index — Atlas")) == 25
    assert navigation(entries, "Index of rivers") == []


def test_menus_do_not_make_a_page_an_index():
    markup = f'<nav><ul>{LINKS * 9}</ul></nav><p>Good today, says <a href="/agency">the agency</a>.</p>'
    assert navigation(markup, "Air Quality Index") == list(RIVERS * 9)


@pytest.mark.parametrize(
    "part",
    [
        f"<div class=section><p>{PROSE * 3}</p><div class=sidebar><p>A note on floods.</p></div></div>",
        f"<div id=header><h1>dam(1)</h1><h2>NAME</h2><p>dam - hold a river back</p></div><p>{PROSE}</p>",
        f"<main><aside class=topic><p>An overview.</p></aside><p>{PROSE}</p></main>",
    ],
)
def test_the_boxes_of_a_manual_are_main_text(part):
    assert all(block.main for block in page(part))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# Rivers\n" + each("- [{0}](#{0})\n"), RIVERS),
        ("# Rivers\n" + each("1. [`{0}`](#{0})\n\n"), [f"{n}. {name}" for n, name in enumerate(RIVERS, 1)]),
        ("## Contents\n" + each("- [{0}]({0}.md)\n"), ("Contents", *RIVERS)),
        ("## Longest\n" + each("- [{0}]({0}.md)\n"), ()),
        ("## Contents\n" + each("- [{0}]({0}.md): a long river\n"), ()),
    ],
)
def test_markdown_contents(source, expected):
    blocks = markdown.read(f"{source}\n{PROSE}", "").blocks
    assert [block.text for block in blocks if block.is_navigation] == list(expected)
