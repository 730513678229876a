"""Remove the text that a page shows struck out, such as a shop's old price."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from resiliparse.parse.html import ElementNode

from quoth.errors import Unreadable
from quoth.readers.html.dom import attribute, character_after, character_before, has_text, select
from quoth.readers.html.styles import key_name, unconditional_rules
from quoth.readers.strikethrough import separator

MAX_STRIKING_RULES = 1_000

_STRUCK_BY_DEFAULT = "s, strike, .line-through, .text-decoration-line-through"
"""The classes are Tailwind's and Bootstrap's, whose style sheets are seldom in the page."""
_PROPERTY = re.compile("text-decoration")
_DECLARATION = re.compile(r"(?<![\w-])text-decoration(?:-line)?\s*:([^;]*)", re.IGNORECASE)
_NAME = r"[a-zA-Z_][\w-]*+"
_SIMPLE = rf"""(?:[.#]{_NAME}|\[{_NAME}(?:[~|^$*]?=(?:{_NAME}|"[\w -]*+"|'[\w -]*+'))?\]|:(?:first|last|only)-child)"""
_COMPOUND = rf"(?:{_NAME}|{_SIMPLE})(?:{_SIMPLE}|:not\({_SIMPLE}\))*+"
_STATIC_SELECTOR = re.compile(rf"{_COMPOUND}(?:(?: ?[>+~] ?| ){_COMPOUND}){{0,5}}", re.ASCII)
"""One that depends on no state, such as :hover, and styles no generated content."""
_ARGUMENT = re.compile(r"\[[^]]*\]|\([^)]*\)")
_ROWS = ("table", "thead", "tbody", "tfoot", "tr")


class _Rule(NamedTuple):
    """Rules sort as they do in the cascade: the greatest wins."""

    is_important: bool
    specificity: tuple[int, ...]
    order: int
    strikes: bool
    selector: str


def remove_struck(body: ElementNode, css: str) -> bool:
    """Returns whether there was any. Elements are emptied and stay, so columns and list numbers keep their places."""
    struck = list(_struck(body, css))
    for element in reversed(struck):  # Inner ones first.
        if element.tag in _ROWS:
            for cell in reversed(select(element, "td, th, caption")):
                cell.text = ""
        else:
            text = " " if element.query_selector("br, p, div, li, td") else element.text or ""
            element.text = separator(character_before(element), text, character_after(element))
            element.remove_attribute("href")
    return bool(struck)


def _struck(body: ElementNode, css: str) -> Iterator[ElementNode]:
    rules = list(_rules(css)) if "line-through" in css else []
    striking = {rule.selector for rule in rules if rule.strikes}
    if len(striking) > MAX_STRIKING_RULES:
        raise Unreadable(f"the page strikes out text by more than {MAX_STRIKING_RULES:,} style rules")
    selector = ",".join(("del", _STRUCK_BY_DEFAULT, "[style*=line-through i]", *striking))
    candidates = list(filter(has_text, [body] * body.matches(selector) + select(body, selector)))
    by_name: dict[str, dict[str, _Rule]] = defaultdict(dict)
    for rule in sorted(rules or _rules(css)) if candidates else ():
        by_name[key_name(_ARGUMENT.sub("", re.sub("[+~]", " ", rule.selector)))][rule.selector] = rule
    for element in candidates:
        names = {"", f"#{element.id}", *(f".{name}" for name in attribute(element, "class").split())}
        matching = (rule for name in names for rule in by_name[name].values() if element.matches(rule.selector))
        # A <del> is deleted however it is drawn: diffs often colour it instead.
        if element.tag == "del" or _is_struck(element, max(matching, default=None)):
            yield element


def _is_struck(element: ElementNode, rule: _Rule | None) -> bool:
    own = _decoration(attribute(element, "style"))
    if rule and (not own or (rule.is_important and "important" not in own)):
        return rule.strikes
    return "line-through" in own if own else element.matches(_STRUCK_BY_DEFAULT)


def _rules(css: str) -> Iterator[_Rule]:
    """Every rule that sets the decoration, as one may undo another."""
    for order, (selectors, declarations) in enumerate(unconditional_rules(_PROPERTY, css)):
        if value := _decoration(declarations):
            for selector in filter(_STATIC_SELECTOR.fullmatch, selectors):
                yield _Rule("important" in value, _specificity(selector), order, "line-through" in value, selector)


def _decoration(declarations: str) -> str:
    return "".join(_DECLARATION.findall(declarations)[-1:]).strip().lower()


def _specificity(selector: str) -> tuple[int, ...]:
    tags = re.findall(r"(?:^|[ >+~])[a-zA-Z]", _ARGUMENT.sub("", selector))
    return selector.count("#"), len(re.findall(r"[.\[]|:(?!not)", selector)), len(tags)
