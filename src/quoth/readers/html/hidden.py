"""Remove what a visitor would never see, and keep what a click or the page's own scripts bring into view."""

import re
from collections.abc import Iterator

from resiliparse.parse.html import ElementNode

from quoth.errors import Unreadable
from quoth.readers.html.dom import attribute, count, has_text, select, words
from quoth.readers.html.styles import Style, StyleSheet, hides, key_name, may_hide, parse_style, shrinks_text

MAX_HIDING_RULES = 1_000

_HIDDEN_BY_CONVENTION = frozenset(
    ("hidden", "is-hidden", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text")
)
"""Classes that hide by a style sheet that is not in the page."""
_MAYBE_HIDDEN = "[hidden], [style]:not(:empty), [class*=hidden], .d-none, .sr-only, .screen-reader-text, dialog"
_SHOWN_ON_WIDE_SCREENS = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)")
_PANEL = re.compile(
    r"(?<![a-z])(?:tabs?(?:pane|content|panel)?(?![a-z])|accordi[oa]n|collaps|toggle|faq|expand|spoiler"
    r"|(?:show|read)[-_]?more|carousel|slide)",
    re.IGNORECASE,
)
_TOGGLE = "x-button, [role=button], [aria-expanded]"
_STREAMED = re.compile(r"S:[\da-f]+")
"""React sends the slow parts of a page last, hidden, and moves them into place."""
_ELEMENTS_OF_A_WIDGET = 20


def remove_hidden(body: ElementNode, css: str) -> None:
    for element in [*_hidden_by_attributes(body), *_hidden_by_sheet(body, css)]:
        if _is_panel(element) or _is_shown_by_script(element):
            continue
        if element.tag in ("td", "th"):
            element.text = ""  # The cells after it stay under their headers.
        else:
            element.remove()


def _hidden_by_attributes(body: ElementNode) -> Iterator[ElementNode]:
    for element in select(body, _MAYBE_HIDDEN):
        if _is_marked_hidden(element):
            if has_text(element):
                yield element
        elif may_hide(style := attribute(element, "style")) and _is_hidden_by(parse_style(style), element):
            yield element


def _is_marked_hidden(element: ElementNode) -> bool:
    if element.has_attribute("hidden") or (element.tag == "dialog" and not element.has_attribute("open")):
        return True
    classes = attribute(element, "class")
    return not _HIDDEN_BY_CONVENTION.isdisjoint(classes.split()) and not _SHOWN_ON_WIDE_SCREENS.search(classes)


def _hidden_by_sheet(body: ElementNode, css: str) -> Iterator[ElementNode]:
    sheet = StyleSheet(css)
    rules = sheet.hiding_rules()
    if len(rules) > MAX_HIDING_RULES:
        raise Unreadable(f"the page hides text by more than {MAX_HIDING_RULES:,} style rules")
    by_name: dict[str, list[str]] = {}
    for selector in rules:
        by_name.setdefault(key_name(selector), []).append(selector)
    # One query for all the rules costs a fraction of one for each.
    for element in filter(has_text, select(body, ",".join(rules))) if rules else ():
        names = {"", f"#{element.id}", *(f".{name}" for name in attribute(element, "class").split())}
        own = parse_style(attribute(element, "style"))
        if any(
            element.matches(selector)
            and _is_hidden_by(rules[selector] | own, element)
            and not sheet.also_shows(selector)
            for name in names
            for selector in by_name.get(name, ())
        ):
            yield element


def _is_hidden_by(style: Style, element: ElementNode) -> bool:
    # Layouts set a font size of 0 to close the gaps between boxes, which then set their own.
    return has_text(element) and (
        hides(style) or (shrinks_text(style) and not element.query_selector("[class], [style*=font]"))
    )


def _is_panel(element: ElementNode) -> bool:
    """Whether it is a tab, a folded section or the like."""
    if attribute(element, "role") == "tabpanel" or attribute(element, "hidden") == "until-found":
        return True
    parent = element.parent_element
    group = attribute(parent, "class") if parent and parent.tag != "body" else ""
    return bool(_PANEL.search(f"{attribute(element, 'class')} {attribute(element, 'id')} {group}"))


def _is_shown_by_script(element: ElementNode) -> bool:
    """Whether it is a whole part of the page, or what the button or question before it opens."""
    if attribute(element, "role") == "tooltip":
        return False
    if _STREAMED.fullmatch(attribute(element, "id")) or count(element, "*") >= _ELEMENTS_OF_A_WIDGET:
        return True
    before = element.previous_element_sibling
    if before is None or element.tag not in ("div", "dd", "section"):
        return False
    return before.matches(_TOGGLE) or (before.tag in ("div", "dt") and words(before).endswith(("?", "？")))
