"""A page's links, footnotes, lists and quotations, written into its text before it is read."""

import re
import unicodedata
from urllib.parse import unquote

from resiliparse.parse.html import ElementNode, HTMLTree

from quoth.readers import html
from quoth.readers.cited.lines import Line, lines_of
from quoth.readers.cited.numbers import note_mark, value_of
from quoth.readers.cited.tokens import BOLD, BULLET, NESTED, OPEN, QUOTED, Tokens
from quoth.readers.decoding import decode
from quoth.readers.html.dom import attribute, enclose, has_text, prepend, replace, select, words
from quoth.readers.html.limits import check_bytes, check_depth, check_markup
from quoth.readers.html.markup import without_scripts
from quoth.readers.html.notation import remove_wiki_controls
from quoth.readers.html.strikethrough import remove_struck
from quoth.readers.html.styles import page_css
from quoth.readers.strikethrough import require_remaining_text
from quoth.readers.typography import superscript

_NOTE_MARK = re.compile(r"[\[【].{1,12}[\]】]|[*†‡⁰¹²³⁴-⁹]+")
_SUPERSCRIPT_NUMBERS = re.compile(r"[\[(]?\d[\d ,–-]*[\])]?")
_LONGEST_NOTE = 3_000


def read(data: bytes, tokens: Tokens, content_type: str) -> tuple[str, list[Line]]:
    check_bytes(data := without_scripts(data))
    return read_markup(decode(data, content_type), tokens)


def read_markup(markup: str, tokens: Tokens) -> tuple[str, list[Line]]:
    check_markup(markup)
    tree = HTMLTree.parse(markup)
    if tree.document is None or tree.body is None:
        return "", []
    check_depth(tree.body)
    had_struck = remove_struck(tree.body, page_css(tree.document))
    remove_wiki_controls(tree.body)
    _write_links(tree.body, tokens)
    for sup in select(tree.body, "sup:not(sup *)"):
        if re.search(rf"[\[{OPEN}]", text := words(sup)):
            replace(sup, text)
        elif _SUPERSCRIPT_NUMBERS.fullmatch(text):
            replace(sup, superscript(text))
    for code in select(tree.body, "code:not(pre *, code *)"):
        if text := words(code):
            replace(code, tokens.for_code(text))
    _write_structure(tree.body)
    document = html.read_markup(tree.document.html, tokens.url)
    if had_struck:
        require_remaining_text(document.blocks)
    return document.title, list(lines_of(document.blocks))


def _write_links(body: ElementNode, tokens: Tokens) -> None:
    """From the end, as a footnote stands after its mark, and a link that points back is no mark."""
    later: dict[str, ElementNode] = {}
    notes: dict[ElementNode, str] = {}
    for element in reversed(select(body, "[id], a:not(pre *)")):
        href = attribute(element, "href")
        target = later.get(unquote(href.partition("#")[2]))
        opening, closing = tokens.around_link(href)
        later |= {name: element for name in (attribute(element, "id"), attribute(element, "name")) if name}
        if closing and has_text(element):
            enclose(element, opening, closing)
        elif target and _is_note_mark(element, target):
            replace(element, notes.setdefault(target, note_mark(f"#{len(notes)}", _number_of(element))))
        elif "#" in href and (_is_in_contents(element) or words(element).startswith(("↩", "↑", "^"))):
            element.remove()
    for note, mark in notes.items():
        if note.matches("li, p, div, aside, dd"):
            note.text = f"{mark}: {words(note)}"
        else:
            prepend(note, f"{mark}: ")


def _is_note_mark(link: ElementNode, target: ElementNode) -> bool:
    sup = link.closest("sup") or link.query_selector("sup")
    if sup and re.search(r"\d ?[–-] ?\d", words(sup)):
        return False  # Only the ends of a range are linked, so its numbers are looked up in the bibliography.
    looks_like_one = sup or _NOTE_MARK.fullmatch(words(link)) or "noteref" in attribute(link, "role")
    return bool(looks_like_one) and not target.matches("h1, h2, h3, h4") and len(words(target)) < _LONGEST_NOTE


def _number_of(mark: ElementNode) -> int | None:
    return value_of(unicodedata.normalize("NFKC", words(mark)).strip("[]【】() ,"))


def _is_in_contents(link: ElementNode) -> bool:
    return link.matches("li > a") and not any((node.text or "").strip() for node in (link.prev, link.next) if node)


def _write_structure(body: ElementNode) -> None:
    for bold in select(body, ":is(p, div:not(td *, th *, li *)) > :is(b, strong):only-child"):
        if bold.parent_element and words(bold.parent_element) == words(bold):
            prepend(bold, BOLD)
    flags = {"ul > li": BULLET, "li li": NESTED, "li li li": NESTED, "blockquote, blockquote :is(p, li)": QUOTED}
    for selector, flag in flags.items():
        for element in filter(has_text, select(body, selector)):
            first = element.first_element_child
            prepend(first if first and first.tag == "p" else element, flag)
