"""Refuse quickly a page that would take too long or too much memory to read."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

from resiliparse.parse.html import ElementNode

from quoth.errors import Unreadable

MAX_DEPTH = 512
"""As in browsers."""
MAX_ATTRIBUTES = 5_000
MAX_MEMORY = 100_000_000

# Bytes of memory at the peak of reading, as measured on pages made of little else.
_COST_OF_CHARACTER = 2
_COST_OF_ELEMENT = 1_000
_COST_OF_REOPENED_STYLE = 300
_COST_OF_ATTRIBUTE = 200
_COPIES_OF_MARKUP = 2
_COPIES_OF_TEXT = 4

# Most pages have too few of these to be worth scanning every tag.
_FEW_ELEMENTS = 6_000
_FEW_TO_NEST = 15_000
_FEW_CHARACTERS = 600_000
_FEW_STYLES = 20

_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*+)([^<>]*+)")
_OPEN_TAG = re.compile(r"<[a-zA-Z][^>]*+")
_VALUE = re.compile(r"""=\s*+(?:"[^"]*+"?|'[^']*+'?)""")
_STYLES = "(?=[bcefinstuBCEFINSTU])(?i:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)"
_STYLE_OPENING = re.compile(rf"<{_STYLES}[\s/][^<>]*+")
_STYLING_TAG = re.compile(rf"<(/?)({_STYLES})(?=[\s/>])([^<>]*+)")
_PARAGRAPH = re.compile(r"<(?:p|div|li|d[dt]|h\d)\b", re.IGNORECASE)
_OPTIONAL_END_TAGS = frozenset(
    {"a", "area", "base", "br", "col", "dd", "dt", "embed", "hr", "img", "input", "li", "link", "meta", "option"}
    | {"p", "param", "source", "td", "th", "tr", "track", "wbr"}
)
_TOO_DEEP = f"the page's elements are nested more than {MAX_DEPTH} deep"


def check_bytes(data: bytes) -> None:
    _check_memory((_COST_OF_CHARACTER + _COPIES_OF_MARKUP) * len(data))


def check_markup(markup: str) -> int:
    """Returns the memory that the page will take before its text is copied."""
    elements = markup.count("<")
    if elements > _FEW_ELEMENTS:
        elements -= markup.count("</")
    memory = _COPIES_OF_MARKUP * sys.getsizeof(markup) + _COST_OF_CHARACTER * len(markup) + _COST_OF_ELEMENT * elements
    _check_memory(memory)
    if elements > _FEW_TO_NEST:
        _check_nesting(markup)
    if any(_attributes(tag) > MAX_ATTRIBUTES for tag in _long_tags(markup)):
        raise Unreadable(f"an element of the page has more than {MAX_ATTRIBUTES:,} attributes")
    if elements > _FEW_ELEMENTS or len(set(_STYLE_OPENING.findall(markup))) > _FEW_STYLES:
        memory += _COST_OF_REOPENED_STYLE * _reopened_styles(markup)
    if len(markup) > _FEW_CHARACTERS and memory + _COST_OF_ATTRIBUTE * _separators(markup) > MAX_MEMORY:
        memory += _COST_OF_ATTRIBUTE * sum(_attributes(tag[3]) for tag in _TAG.finditer(markup))
    _check_memory(memory)
    return memory


def check_depth(body: ElementNode) -> None:
    # Every level has a first child, so the others need not count their ancestors.
    if body.query_selector(">".join("*" * MAX_DEPTH) + ":first-child"):
        raise Unreadable(_TOO_DEEP)


def check_text(text: str, memory_so_far: int) -> None:
    _check_memory(memory_so_far + _COPIES_OF_TEXT * sys.getsizeof(text))


def _check_memory(estimate: int) -> None:
    if estimate > MAX_MEMORY:
        raise Unreadable(f"the page is too large: reading it would take over {MAX_MEMORY // 10**6} MB of memory")


def _separators(markup: str) -> int:
    """No page has more attributes than these."""
    data = markup.encode("ascii", "ignore")
    return len(data) - len(data.translate(None, b" \t\n\r\f/\"'"))


def _long_tags(markup: str) -> Iterator[str]:
    """An attribute takes two characters, so a tag with too many cannot lie between two of the places looked at."""
    end = 0
    while (place := end + 2 * MAX_ATTRIBUTES) < len(markup):
        start = markup.rfind(">", end, place) + 1 or end
        end = markup.find(">", place) + 1 or len(markup)
        yield from _OPEN_TAG.findall(markup, start, end)


def _attributes(tag: str) -> int:
    return len(_VALUE.sub(" ", tag).split(maxsplit=MAX_ATTRIBUTES))


def _reopened_styles(markup: str) -> int:
    """A parser opens each <b>, <font> or the like that was left open again in every paragraph, up to three alike."""
    unclosed: dict[str, list[str]] = defaultdict(list)
    now = most = 0
    for tag in _STYLING_TAG.finditer(markup):
        alike = unclosed[tag[2].lower()]
        if tag[1] and alike:
            alike.pop()
            now -= 1
        elif not tag[1] and alike.count(tag[3]) < 3:
            alike.append(tag[3])
            now += 1
        if (most := max(most, now)) > MAX_DEPTH:
            raise Unreadable(_TOO_DEEP)
    return most * len(_PARAGRAPH.findall(markup))


def _check_nesting(markup: str) -> None:
    """Parsing is quadratic in the nesting, so a large page cannot wait for `check_depth`."""
    stack: list[str] = []
    unclosed: Counter[str] = Counter()
    for tag in _TAG.finditer(markup):
        name = tag[2].lower()
        if tag[1]:
            while unclosed[name]:
                unclosed[closed := stack.pop()] -= 1
                if closed == name:
                    break
        elif name not in _OPTIONAL_END_TAGS and not (tag[3].endswith("/") and (unclosed["svg"] or unclosed["math"])):
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > MAX_DEPTH:
                raise Unreadable(_TOO_DEEP)
