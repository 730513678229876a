"""Find what only points elsewhere: menus, breadcrumbs, tables of contents and indexes.

Navigation is never searched, and a list of rivers is all links too. So it takes two signs: the page must name a part
as navigation, and that part's text must bear the name out.
"""

import re
from collections.abc import Callable

from resiliparse.parse.html import ElementNode

from quoth.readers.html.dom import attribute, enclose, select
from quoth.readers.html.rendering import CONTENT, EXTRACTED, NAVIGATION, NAVIGATION_END, plain

_NAMED_NAVIGATION, _NAMED_MENU, _NAMED_CONTENTS, _NAMED_INDEX, _NAMED_END = "\0N", "\0M", "\0C", "\0I", "\0E"
_NAMED = re.compile(r"(\0[NMCIE])")

# Each test costs time on every element, so the cheap ones go first. A submenu is read with the list that holds it.
_CANDIDATES = (
    ":is(div, ul, nav, ol, table):is([class*=nav i], [class*=menu i], [class*=toc], [class*=crumb], [class*=index],"
    ".pagination, [id]:is([id*=nav], [id*=menu], [id*=toc i], [id*=crumb]), [role], nav):not(nav *, li *):has(a)"
)
_BARS = "div, p, ul, ol, table, nav"
_STEPS = "a:is([rel=prev], [rel=next], [accesskey=p], [accesskey=n])"
_ROLES = {"navigation": _NAMED_NAVIGATION, "doc-toc": _NAMED_CONTENTS, "doc-index": _NAMED_INDEX}
_NAVIGATION_WORD = re.compile(r"nav(?:igation|bar|header|footer|links)?(?![a-z])|breadcrumb|pagination")
_CONTENTS_WORD = re.compile(r"toc(?<![a-z]toc)(?:tree)?(?![a-z])")
_INDEX_WORD = re.compile(r"index(?:-?table|(?<!\Sindex)(?!\S))")
_STATE = re.compile(r"\b(?:has|with|without|no)[-_]\S*+")
"""A class such as has-toc says what stands beside an element."""
_INDEX_TITLE = re.compile(r"(?i:\b(?:index|contents|cross.?references?|site ?map))(?:$| [-–—|·] )")

_LINK = re.compile(r'<a href="[^"]++">(?:[^<]++|<(?!/?a\b))*+</a>')
_GAP = r"(?:[\s\d.•·|*)–-]|</?p>|<br>|\0\d*+[#(:-])*+"
_LOCAL_LINK = r'<a href="#[^"/!][^"]*+">[^<\0]*+</a>'
_LOCAL_LINKS = re.compile(rf"{_LOCAL_LINK}(?:{_GAP}{_LOCAL_LINK}){{2,}}+")
_TITLED_CONTENTS = re.compile(
    r"<(h\d|p)>\s*+(?i:(?:table of )?contents|目录|目次):?\s*+</\1>"
    rf'(?:{_GAP}<a href="(?!https?:)[^"]++">[^<\0]*+</a>(?=(?:</p>|<br>)?(?:\n|\0|$))){{3,}}+'
)
_FIGURE = re.compile(r"(?<![\w.-])\d")
_MARKED = re.compile(r"\0\{.*?\0\}", re.DOTALL)
_TABLE_OR_LINE = re.compile(rf"(?s:{EXTRACTED.pattern})|(?:[^\n\0]++|\0(?!\d++\[))++")
_LINE_START = re.compile(r"(?:\A|\n|<p>|\0\D)[\s\d.•·*)–-]*+(?:\0\d++#\s*+)?\Z")
_LINE_END = re.compile(r"\s*?(?:\n|</p>|\0|\Z)")

_LONGEST_LABEL = 130
"""Unlinked text that runs on for longer is prose."""
_MAX_LABELS = 200
"""Enough for the titles of this page and its neighbours."""
_MIN_INDEX_ENTRIES = 20
_MIN_SHARE_OF_ENTRIES = 0.7
_MAX_NESTING = 6
"""Each level reads the text within it again."""


def mark_candidates(body: ElementNode) -> None:
    """Note in the tree the parts that the page names as navigation, and those with its Previous and Next links."""
    bars = (link.closest(_BARS) for link in select(body, _STEPS))
    named = {element: _name(element) for element in select(body, _CANDIDATES)}
    for element, name in (named | dict.fromkeys(filter(None, bars), _NAMED_NAVIGATION)).items():
        if name:
            enclose(element, name, _NAMED_END)


def _name(element: ElementNode) -> str:
    if role := _ROLES.get("navigation" if element.tag == "nav" else attribute(element, "role")):
        return role
    names = _STATE.sub("", f"{attribute(element, 'class')} {attribute(element, 'id')}".lower())
    if _CONTENTS_WORD.search(names):
        return _NAMED_CONTENTS
    if _NAVIGATION_WORD.search(names):
        return _NAMED_NAVIGATION
    if _INDEX_WORD.search(names):
        return _NAMED_INDEX
    return _NAMED_MENU if "menu" in names else ""


def with_navigation_marked(text: str, title: str) -> str:
    """The rendering of a tree with marked candidates, with marks around its navigation in their place."""
    text = _confirmed(text)
    if _INDEX_TITLE.search(title) and _is_index_page(text):
        return _TABLE_OR_LINE.sub(
            lambda line: _marked(line[0]) if not line[1] and _is_entry(line[0]) else line[0], text
        )
    text = _TITLED_CONTENTS.sub(lambda contents: _marked(contents[0]), text)
    return _LOCAL_LINKS.sub(lambda links: _marked(links[0]) if _fills_its_lines(links) else links[0], text)


def without_candidates(text: str) -> str:
    return _NAMED.sub("", text)


def _marked(text: str) -> str:
    return f"{NAVIGATION}{text}{NAVIGATION_END}"


def _confirmed(text: str) -> str:
    pieces = _NAMED.split(text)
    texts, marks = pieces[::2], pieces[1::2]
    ends, open_marks = {}, []
    for place, mark in enumerate(marks):
        if mark != _NAMED_END:
            open_marks.append(place)
        elif open_marks:
            start = open_marks.pop()
            if len(open_marks) < _MAX_NESTING:
                ends[start] = place
    confirmed, done = [""] * len(marks), -1
    for start, end in sorted(ends.items()):
        if start > done and _bears_out(marks[start], "".join(texts[start + 1 : end + 1])):
            confirmed[start], confirmed[end], done = NAVIGATION, NAVIGATION_END, end
    pieces[1::2] = confirmed
    return "".join(pieces)


def _bears_out(name: str, text: str) -> bool:
    if "<h1>" in text or CONTENT in text or "<pre>" in text:
        return False
    unlinked = _LINK.split(text)
    return len(unlinked) > 1 and _TESTS[name](text, unlinked)


def _is_navigation(text: str, unlinked: list[str]) -> bool:
    labels = len(plain("".join(unlinked)))
    if labels <= _LONGEST_LABEL:
        return True
    return not _count_prose(unlinked) and (labels <= _MAX_LABELS or 2 * labels <= len(plain(text)))


def _is_menu(text: str, unlinked: list[str]) -> bool:
    """A restaurant has a menu too, so little may stand between the links."""
    labels = len(plain("".join(unlinked)))
    return not labels or (5 * labels <= len(plain(text)) and not _count_prose(unlinked))


def _is_contents(text: str, unlinked: list[str]) -> bool:
    return _is_navigation(text, unlinked) or _is_index(text, unlinked)


def _is_index(text: str, unlinked: list[str]) -> bool:
    """An odd long entry does not make it a list of summaries."""
    return _count_prose(unlinked) <= len(unlinked) // 50 and _is_entries(text)


def _is_index_page(text: str) -> bool:
    """Its menus do not count, or they would outweigh a short page about a stock index."""
    text = _MARKED.sub("", text)
    return len(_LINK.findall(text)) >= _MIN_INDEX_ENTRIES and _is_entries(text)


def _is_entry(line: str) -> bool:
    unlinked = _LINK.split(line)
    return len(unlinked) > 1 and not _count_prose(unlinked)


def _is_entries(text: str) -> bool:
    """Most lines have a link and no figure beside it, as those of a price index would."""
    lines = [_LINK.split(line) for line in text.split("\n") if plain(line)]
    entries = sum(len(unlinked) > 1 and not _FIGURE.search(plain(" ".join(unlinked))) for unlinked in lines)
    return entries >= _MIN_SHARE_OF_ENTRIES * len(lines)


def _count_prose(unlinked: list[str]) -> int:
    lines = (line for run in unlinked if len(run) > _LONGEST_LABEL for line in run.split("\n"))
    return sum(len(plain(line)) > _LONGEST_LABEL for line in lines)


def _fills_its_lines(links: re.Match[str]) -> bool:
    before = links.string[max(links.start() - 30, 0) : links.start()]
    return bool(_LINE_START.search(before) and _LINE_END.match(links.string, links.end()))


_TESTS: dict[str, Callable[[str, list[str]], bool]] = {
    _NAMED_NAVIGATION: _is_navigation,
    _NAMED_MENU: _is_menu,
    _NAMED_CONTENTS: _is_contents,
    _NAMED_INDEX: _is_index,
}
