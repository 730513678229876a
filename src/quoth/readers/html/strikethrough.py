"""Remove the text that a page shows struck out, such as a shop's old price."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from resiliparse.parse.html import ElementNode

from quoth.errors import Unreadable
from quoth.readers.html.dom import attribute, character_after, character_before, has_text, select
from quoth.readers.html.markup import prepared_selector
from quoth.readers.html.styles import desktop_rules, key_name
from quoth.readers.strikethrough import separator

MAX_STRIKING_RULES = 1_000

_STRUCK_BY_DEFAULT = "s, strike, .line-through, .text-decoration-line-through"
"""The classes are Tailwind's and Bootstrap's, whose style sheets are seldom in the page."""
_PROPERTY = re.compile("text-decoration", re.IGNORECASE)
_DECLARATION = re.compile(r"(?<![\w-])text-decoration(?:-line)?\s*:([^;]*)", re.IGNORECASE)
_LETTER = r"a-zA-Z_\xc0-\xd6\xd8-\xf6\xf8-\u037d\u037f-\u1fff\u3001-\ud7ff"  # The parser refuses most others.
_NAME = rf"[{_LETTER}][{_LETTER}0-9-]*+"
_ATTRIBUTE = rf"""\[{_NAME}(?:[~|^$*]?=(?:{_NAME}|"[\w -]*+"|'[\w -]*+'))?\]"""
_PLAIN = rf"(?:[.#]{_NAME}|{_ATTRIBUTE}|:(?:(?:first|last|only)-(?:child|of-type)|checked|disabled))"
_POSITION = r":nth-(?:last-)?(?:child|of-type)\((?:odd|even|\d{1,4}|-?\d{0,4}n(?: ?[+-] ?\d{1,4})?)\)"
_OPTION = rf"(?:{_NAME}|{_PLAIN}){_PLAIN}*+"
_SIMPLE = rf"(?:{_PLAIN}|{_POSITION}|:(?:is|where|not)\({_OPTION}(?:, ?{_OPTION})*+\))"
_COMPOUND = rf"(?:\*|{_NAME}|{_SIMPLE}){_SIMPLE}*+"
_STATIC_SELECTOR = re.compile(rf"{_COMPOUND}(?:(?: ?[>+~] ?| ){_COMPOUND}){{0,5}}", re.ASCII)
"""One that depends on no state, such as :hover, and styles no generated content."""
_ALTERNATIVES = re.compile(r":(is|where|not)\(([^()]*)\)")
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
    rules = list(_rules(css)) if "line-through" in css.lower() else []
    striking = {rule.selector for rule in rules if rule.strikes}
    if len(striking) > MAX_STRIKING_RULES:
        raise Unreadable(f"the page strikes out text by more than {MAX_STRIKING_RULES:,} style rules")
    selector = ",".join(("del", _STRUCK_BY_DEFAULT, "[style*=line-through i]", *striking))
    candidates = list(filter(has_text, [body] * body.matches(selector) + select(body, selector)))
    by_name: dict[str, dict[str, _Rule]] = defaultdict(dict)
    for rule in sorted(rules or _rules(css)) if candidates else ():
        by_name[key_name(re.sub("[+~]", " ", _ARGUMENT.sub("", rule.selector)))][rule.selector] = rule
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
    for order, (selectors, declarations) in enumerate(desktop_rules(_PROPERTY, css)):
        if value := _decoration(declarations):
            for selector in filter(_STATIC_SELECTOR.fullmatch, selectors):
                for each in {selector, prepared_selector(selector)}:
                    yield _Rule("important" in value, _specificity(each), order, "line-through" in value, each)


def _decoration(declarations: str) -> str:
    return "".join(_DECLARATION.findall(declarations)[-1:]).strip().lower()


def _specificity(selector: str) -> tuple[int, ...]:
    """:is() and :not() count as their most specific alternative, and :where() as nothing."""
    plain = _ALTERNATIVES.sub("", selector)
    tags = re.findall(r"(?:^|[ >+~])[a-zA-Z]", _ARGUMENT.sub("", plain))
    counts: list[tuple[int, ...]] = [(plain.count("#"), len(re.findall(r"[.\[:]", plain)), len(tags))]
    for name, options in _ALTERNATIVES.findall(selector):
        if name != "where":
            counts.append(max(map(_specificity, options.split(","))))
    return tuple(map(sum, zip(*counts, strict=True)))
