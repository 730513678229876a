"""Remove from a Word document's XML what its authors took back: tracked deletions, and struck-out runs."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from quoth.readers.docx_styles import Styles, has_strike
from quoth.readers.strikethrough import without_struck

STRUCK = "struck"
"""An attribute set on each paragraph that lost a struck run."""
CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}

_CONTENT = frozenset(("t", "footnoteReference", "endnoteReference", *CHARACTERS))


def remove_deleted(root: Element, styles: Styles) -> bool:
    """Returns whether there was anything to remove."""
    tracked = [change for tag in ("del", "moveFrom") for change in root.iter(tag) if len(change)]
    for change in tracked:
        change.clear()
    paragraphs = root.iter("p") if styles.any_struck or has_strike(root) else ()
    struck = [paragraph for paragraph in paragraphs if _remove_struck(paragraph, styles)]
    for paragraph in struck:
        paragraph.set(STRUCK, "true")
    return bool(tracked or struck)


def _remove_struck(paragraph: Element, styles: Styles) -> bool:
    runs = {run: styles.is_struck(run, paragraph) for run in _runs(paragraph)}
    pieces = [(piece, is_struck) for run, is_struck in runs.items() for piece in run if piece.tag in _CONTENT]
    texts = without_struck([(CHARACTERS.get(piece.tag, piece.text or ""), is_struck) for piece, is_struck in pieces])
    for (piece, is_struck), text in zip(pieces, texts, strict=True):
        if is_struck:
            piece.tag, piece.text = "t", text
    return any(is_struck for _, is_struck in pieces)


def _runs(container: Element) -> Iterator[Element]:
    """Not those of a text box, which lies inside a run and has its own formatting."""
    for child in container:
        yield from [child] if child.tag == "r" else _runs(child)
