"""What both searching and reading look for in an entry's HTML."""

from resiliparse.parse.html import ElementNode, HTMLTree

from quoth.readers.html.dom import select


def select_in(tree: HTMLTree, selector: str) -> list[ElementNode]:
    return select(tree.document, selector) if tree.document else []


def first_paragraph(tree: HTMLTree) -> str:
    paragraphs = (" ".join((each.text or "").split()) for each in select_in(tree, "p:not(table p)"))
    return next(filter(None, paragraphs), "")
