"""The few things done to resiliparse's tree. A node costs microseconds to reach, so select, and never walk."""

import re

from resiliparse.parse.html import DocumentNode, ElementNode

_ODD_SPACE = re.compile(r"\s\s+|[^\S ]")
_INLINE = ("a", "b", "em", "font", "i", "small", "span", "strong")


def select(scope: DocumentNode | ElementNode, selector: str) -> list[ElementNode]:
    # Iterating over the result itself takes quadratic time, and it lists an element once for each selector it matches.
    return list(dict.fromkeys(scope.query_selector_all(selector).values()))


def count(scope: DocumentNode | ElementNode, selector: str) -> int:
    return len(scope.query_selector_all(selector))


def children(parent: ElementNode) -> list[ElementNode]:
    return parent.children.values()


def attribute(element: ElementNode, name: str) -> str:
    return element.get_attribute(name) or ""


def has_text(element: ElementNode) -> bool:
    return bool((element.text or "").strip())


def words(element: ElementNode) -> str:
    return collapse(element.text or "")


def character_before(element: ElementNode) -> str:
    while not element.prev and (parent := element.parent_element) and parent.tag in _INLINE:
        element = parent
    return (element.prev.text or "")[-1:] if element.prev else ""


def character_after(element: ElementNode) -> str:
    while not element.next and (parent := element.parent_element) and parent.tag in _INLINE:
        element = parent
    return (element.next.text or "")[:1] if element.next else ""


def collapse(text: str) -> str:
    if text.isprintable() and "  " not in text:  # No white space but the plain one is printable.
        return text.strip()
    # Splitting is the faster way, but takes ten times a text's size in memory.
    return " ".join(text.split()) if len(text) < 100_000 else _ODD_SPACE.sub(" ", text).strip()


def prepend(element: ElementNode, text: str) -> None:
    element.prepend(_page(element).create_text_node(text))


def enclose(element: ElementNode, opening: str, closing: str) -> None:
    page = _page(element)
    element.prepend(page.create_text_node(opening))
    element.append(page.create_text_node(closing))


def replace(element: ElementNode, text: str) -> None:
    element.replace_with(_page(element).create_text_node(text))


def rename(element: ElementNode, tag: str) -> None:
    renamed = _page(element).create_element(tag)
    renamed.append(*element.child_nodes.values())
    element.replace_with(renamed)


def _page(element: ElementNode) -> DocumentNode:
    page = element.owner_document
    assert page is not None
    return page
