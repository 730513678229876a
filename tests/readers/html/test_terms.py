from quoth.readers.html import read_markup


def outline(markup):
    return [(block.text, block.kind, block.level) for block in read_markup(markup, "").blocks]


def test_a_definition_has_the_depth_of_its_term():
    markup = """<p>Before</p><dl><dt>-n<dt><p>--dry-run</p><dd><p>Does nothing.</p><pre>run -n</pre>
        <dl><dt>loud<dd>Says so.</dl>Still nothing.<table><tr><th>a<th>b<tr><td>1<td>2</table></dl><p>After</p>"""
    assert outline(markup) == [
        ("Before", "text", 0),
        ("-n", "term", 1),
        ("--dry-run", "term", 1),
        ("Does nothing.", "text", 1),
        ("run -n", "code", 1),
        ("loud", "term", 2),
        ("Says so.", "text", 2),
        ("Still nothing.", "text", 1),
        ("1 | 2", "row", 1),
        ("After", "text", 0),
    ]


def test_a_heading_in_a_definition_list_keeps_its_own_level():
    assert outline("<dl><dt><h3>Why?</h3><dd>Because.</dl>") == [("Why?", "heading", 3), ("Because.", "text", 1)]


def test_a_term_is_not_the_title():
    assert read_markup("<dl><dt>size<dd>In bytes.</dl><h1>Settings</h1>", "").title == "Settings"


def test_a_numbered_item_may_open_with_a_term():
    assert outline("<ol><li><dl><dt>size<dd>In bytes.</dl></ol>")[0] == ("1. size", "term", 1)
