"""Markdown and plain text, rendered with their footnotes and then read as a page."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from quoth.errors import Unreadable
from quoth.readers import markdown
from quoth.readers.cited.bibliography import YEAR
from quoth.readers.cited.html import read_markup
from quoth.readers.cited.lines import Line
from quoth.readers.cited.tokens import Tokens

_NUMBERS = re.compile(rf"(?<![\[\]])(?:\[(?!{YEAR})\d{{1,9}}\])++(?![(:])")
_LINK_BREAKER = "\ufdef"
_TAG_NAME = re.compile(r"<(?!br\b|hr\b|img\b)([A-Za-z][\w-]*+)(?=[\s/>])")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # Nothing is shown in a browser, and a report may cite a file.


def _label_as_written(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """The plugin would number the notes anew. One with a name, or written inline, has no number."""
    label = tokens[index].meta.get("label") or ""
    return f"[{label}]" if label.isdecimal() else "*"


def read(source: str, tokens: Tokens) -> tuple[str, list[Line]]:
    if len(source.encode(errors="replace")) > markdown.MAX_RENDERED_BYTES:
        raise Unreadable(f"the report is over {markdown.MAX_RENDERED_BYTES / 1e6} MB of text: check it in parts")
    title = markdown.read(source, tokens.url).title
    # To Markdown, [1][2] is one link. Such numbers stay text, and their definitions become a bibliography.
    source = _NUMBERS.sub(lambda run: run[0].replace("[", f"[{_LINK_BREAKER}"), source)
    parser = _Parser("js-default", {"html": True, "breaks": True}).use(footnote_plugin).use(front_matter_plugin)
    if not re.search(r"^#{1,6} ", source, re.MULTILINE):
        parser.disable("code")  # Plain text indents its paragraphs.
    parser.add_render_rule("footnote_caption", _label_as_written)
    found: dict[str, Any] = {}
    markup = parser.render(source, found).replace(_LINK_BREAKER, "")
    for name, link in found.get("references", {}).items():
        if name.isdecimal():
            markup += f'<p>[{name}] <a href="{escape(link["href"])}">{escape(link["title"] or link["href"])}</a></p>'
    # A tag that nothing closes is text, as in List<int>.
    closed = set(re.findall(r"</([\w-]+)", markup))
    markup = _TAG_NAME.sub(lambda tag: tag[0] if tag[1] in closed else f"&lt;{tag[1]}", markup)
    return title, read_markup(f"<main>{markup}</main>", tokens)[1]
