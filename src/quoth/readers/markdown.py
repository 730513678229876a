"""Markdown, rendered and then read as a page."""

import re
from dataclasses import replace
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, strikethrough
from markdown_it.token import Token

from quoth.errors import Unreadable
from quoth.evidence.document import Document
from quoth.readers import text
from quoth.readers.html import read_markup
from quoth.readers.html.metadata import iso_date

MAX_NESTING = 100
MAX_RENDERED_BYTES = 1_500_000
"""Rendering takes seconds for each megabyte, so a larger file is read as plain text."""

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n((?:#.*\n)*+[\w-]+ *[:=].*\n(?:.*\n){0,500}?)(?:\1|\.\.\.) *(?:\n|\Z)")
_FIELD = re.compile(r"^(\w+) *[:=](.*(?:\n[ -].*)*)", re.MULTILINE)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*+)")
_OPTIONAL_END_TAGS = frozenset(("br", "hr", "img", "wbr", "source", "col", "p", "li", "tr", "td", "th"))


def read(source: str, url: str) -> Document:
    if len(source.encode(errors="replace")) > MAX_RENDERED_BYTES:
        return text.read(source, url)
    source = re.sub(r"\r\n?", "\n", text.readable(source))
    front = _FRONT_MATTER.match(source)
    fields = {name.lower(): value.strip() for name, value in _FIELD.findall(front[2])} if front else {}
    document = read_markup(f"<main>{_render(source[front.end() :] if front else source)}</main>", url)
    return replace(
        document,
        title=_scalar(fields.get("title", "")) or document.title,
        author="; ".join(_names(fields.get("author") or fields.get("authors", ""))) or None,
        published=iso_date(_scalar(fields.get("date", ""))) or None,
    )


def _scalar(value: str) -> str:
    value = " ".join(re.sub(r"^[>|][+-]?\s", "", value).split())
    return value[1:-1] if value[:1] in ("'", '"') and value.endswith(value[0]) else value


def _names(value: str) -> list[str]:
    if "name:" in value:
        names = re.findall(r"\bname:(.*)", value)
    elif value.startswith("["):
        names = value.strip("[]").split(",")
    else:
        names = [line.strip().removeprefix("- ") for line in value.splitlines()]
    return [name for name in map(_scalar, names) if name]


def _render(source: str) -> str:
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING})
    parser.inline.ruler.at("strikethrough", _tildes)
    tokens = parser.parse(source)
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise Unreadable(f"its lists or quotations are nested more than {MAX_NESTING // 2 - 1} deep")
    inline = [[child for child in token.children or () if child.type == "html_inline"] for token in tokens]
    for tags in inline:
        _escape_unclosed_tags(tags, tags)
    blocks = [token for token in tokens if token.type == "html_block"]
    _escape_unclosed_tags(blocks, [*blocks, *(tag for tags in inline for tag in tags)])
    return str(parser.renderer.render(tokens, parser.options, {}))


def _tildes(state: StateInline, silent: bool) -> bool:
    """Beside punctuation, Markdown wants a space on the other side of ~~. Chinese and Japanese have no spaces."""
    start, known = state.pos, len(state.delimiters)
    if not strikethrough.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if any(east_asian_width(each) in ("W", "F") for each in (before, after)):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _escape_unclosed_tags(tokens: list[Token], scope: list[Token]) -> None:
    """A tag that nothing in its scope closes is text, as in List<int>."""
    real = _OPTIONAL_END_TAGS | {name for token in scope for closes, name in _TAG.findall(token.content) if closes}
    for token in tokens:
        token.content = _TAG.sub(lambda tag: tag[0] if tag[2] in real else "&lt;" + tag[0][1:], token.content)
