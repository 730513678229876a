"""resiliparse's rendering of a page: a block a line, in an HTML of a dozen tags.

What that rendering would lose is first noted in the tree, in marks that start with NUL. No page can forge one, as
HTML parsers drop that character.
"""

import re

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import ElementNode, HTMLTree

from quoth.readers.html.dom import collapse, select

CONTENT, BOILERPLATE, END = "\0+", "\0~", "\0-"
DEFINITIONS, TERM = "\0(", "\0:"
NAVIGATION, NAVIGATION_END = "\0{", "\0}"
"""These are put into the rendering, and need not nest with the regions that END closes."""
LANDMARK = re.compile(r"(\0[+~(:{}-])")
EXTRACTED = re.compile(r"\0(\d+)\[.*?\0\1\]", re.DOTALL)
ITEM_NUMBER = re.compile(r"\0(\d+)#")

_NON_TEXT = ["svg", "video", "audio", "canvas", "rt", "rp"]
_ALWAYS_SKIPPED = ["script", "style", "iframe", "select", "textarea"]
_TAG = re.compile(r"<[^>]*+>")
_MARK = re.compile(r"\0\d*+.")


def extracted_markers(number: int) -> tuple[str, str]:
    return f"\0{number}[", f"\0{number}]"


def item_number(number: int) -> str:
    return f"\0{number}#"


def render(tree: HTMLTree, *, main_content: bool = False) -> str:
    skipped = ["img", *_NON_TEXT]
    return extract_plain_text(tree, "minimal_html", main_content, list_bullets=False, links=True, skip_elements=skipped)


def remove_non_text(scope: ElementNode) -> None:
    """For text that is taken from the tree and not from the rendering."""
    for element in select(scope, ",".join(_NON_TEXT + _ALWAYS_SKIPPED)):
        element.remove()


def without_tags(text: str) -> str:
    return _TAG.sub("", text).replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"').replace("&amp;", "&")


def plain(text: str) -> str:
    if "<" in text or "&" in text or "\0" in text:
        text = without_tags(_MARK.sub("", text))
    return collapse(text)
