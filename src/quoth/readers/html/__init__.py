"""Web pages: all the text that a visitor would see, with boilerplate marked as such."""

from resiliparse.parse.html import HTMLTree

from quoth.evidence.document import Document
from quoth.readers import barriers
from quoth.readers.decoding import decode
from quoth.readers.html.blocks import read_blocks
from quoth.readers.html.hidden import remove_hidden
from quoth.readers.html.limits import check_bytes, check_depth, check_markup, check_text
from quoth.readers.html.links import read_links
from quoth.readers.html.markup import prepare, with_noscript_shown, without_scripts
from quoth.readers.html.metadata import read_metadata
from quoth.readers.html.navigation import mark_candidates, with_navigation_marked
from quoth.readers.html.notation import remove_wiki_controls, write_formulas, write_super_and_subscripts
from quoth.readers.html.rendering import render
from quoth.readers.html.strikethrough import remove_struck
from quoth.readers.html.structure import extract_tables_and_code, mark_landmarks, mark_numbers, mark_terms
from quoth.readers.html.styles import page_css
from quoth.readers.strikethrough import require_remaining_text


def read(data: bytes, url: str, content_type: str = "") -> Document:
    document = read_markup(_source(data, content_type), url)
    if barriers.has_no_content(document) and b"<noscript" in data:
        document = read_markup(with_noscript_shown(_source(data, content_type)), url)
    return barriers.check(document, data) if url.startswith(("http://", "https://")) else document


def _source(data: bytes, content_type: str) -> str:
    data = without_scripts(data)
    check_bytes(data)
    return decode(data, content_type)


def read_markup(markup: str, url: str, *, linked_css: str = "") -> Document:
    """A page or fragment, with no check for access barriers. `linked_css` is only used to find struck text."""
    memory = check_markup(markup)
    tree = HTMLTree.parse(prepare(markup))
    page, body = tree.document, tree.body
    if page is None or body is None:
        return Document(url, "", ())
    check_depth(body)
    metadata = read_metadata(page)
    write_formulas(body)
    css = page_css(page)
    remove_hidden(body, css)
    had_struck = remove_struck(body, linked_css + css)
    remove_wiki_controls(body)
    write_super_and_subscripts(body)
    extracted = extract_tables_and_code(body)
    mark_numbers(body)
    mark_terms(body)
    mark_candidates(body)
    mark_landmarks(body)
    whole = render(tree)
    check_text(whole, memory)
    blocks = read_blocks(tree, with_navigation_marked(whole, metadata.title), extracted)
    if had_struck:
        require_remaining_text(blocks)
    title = metadata.title or next((block.text for block in blocks if block.kind == "heading" and block.level == 1), "")
    return Document(url, title, blocks, read_links(whole, url, metadata.base), metadata.author, metadata.published)
