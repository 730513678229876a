"""Write as plain text what a page shows by position: formulas, exponents and footnote marks."""

import re

from resiliparse.parse.html import ElementNode

from quoth.readers.html.dom import attribute, character_before, children, replace, select, words

_FORMULA_CONTAINERS = ".katex, mjx-container, .mwe-math-element"
"""Each holds a formula as MathML and again as a drawing."""
_FORMULA_IMAGES = "img:is(.tex, .latex, .math, .math *, [class^=mwe-math])"
_TEX_STYLE = re.compile(r"\{\\(?:display|text|script)style\s(.*)\}")
_SCHEMAS = {
    ("msup", 2): "{}^{}",
    ("mover", 2): "{}^{}",
    ("msub", 2): "{}_{}",
    ("munder", 2): "{}_{}",
    ("msubsup", 3): "{}_{}^{}",
    ("munderover", 3): "{}_{}^{}",
    ("mfrac", 2): "{}/{}",
    ("mroot", 2): "{}^(1/{})",
}
_MAX_FORMULA_DEPTH = 50
_ONE_TERM = re.compile(r"[-−+]?\w+(?:\.\d+)?|.|\([^()]*\)")
_FOOTNOTE_MARKS = re.compile(r"(?:\[[^\[\]]{1,40}\][\s,]*)+(?::[\s\d,–-]+)?")
_ORDINAL = re.compile(r"[\dIVX](?:st|nd|rd|th|i?[eè](?:r|re|me)?s?|nde|[oaºª])")
_SIGNS = re.compile(r"TM|SM|\W*")
_LONGEST_SUPERSCRIPT = 200


def write_formulas(body: ElementNode) -> None:
    for formula in select(body, "math"):
        source = formula.query_selector("annotation[encoding*=tex i]")
        tex = attribute(formula, "alttext") or (words(source) if source else "")
        (formula.closest(_FORMULA_CONTAINERS) or formula).text = _plain_tex(tex) or _linear(formula)
    for image in select(body, _FORMULA_IMAGES):
        replace(image, _plain_tex(attribute(image, "alt")))
    for script in select(body, "script[type^='math/tex']"):
        while (drawing := script.previous_element_sibling) and "MathJax" in attribute(drawing, "class"):
            drawing.remove()
        replace(script, words(script))


def _plain_tex(tex: str) -> str:
    tex = " ".join(tex.split())
    return styled[1] if (styled := _TEX_STYLE.fullmatch(tex)) else tex


def _linear(element: ElementNode, depth: int = 0) -> str:
    """MathML that comes without its TeX, on one line."""
    if element.tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not element.first_element_child or depth > _MAX_FORMULA_DEPTH:
        return words(element)
    parts = [_linear(child, depth + 1) for child in children(element)]
    if schema := _SCHEMAS.get((element.tag or "", len(parts))):
        return schema.format(*map(_grouped, parts))
    text = (" " if element.tag in ("mtable", "mtr") else "").join(parts)
    return "√" + _grouped(text) if element.tag == "msqrt" else text


def _grouped(term: str) -> str:
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def remove_wiki_controls(body: ElementNode) -> None:
    """MediaWiki's [edit] links, and the arrows back from its footnotes."""
    for control in select(body, ".mw-editsection, .mw-cite-backlink"):
        control.remove()


def write_super_and_subscripts(body: ElementNode) -> None:
    for element in reversed(select(body, "sup, sub")):  # Inner ones first.
        if len(element.text or "") <= _LONGEST_SUPERSCRIPT:
            text, before = words(element), character_before(element)
            if element.tag == "sup":
                _write_superscript(element, text, before)
            elif before.isdigit() and text[:1].isdigit():  # H2O is as people write it, but 101 in base 2 is not 1012.
                element.text = "_" + _grouped(text)


def _write_superscript(element: ElementNode, text: str, before: str) -> None:
    if _is_footnote_mark(element, text):
        element.remove()
    elif element.next and (element.next.text or "") in ("/", "⁄"):
        element.text = " " + text
    elif before.strip() and not _ORDINAL.fullmatch(before + text) and not _SIGNS.fullmatch(text):
        element.text = "^" + _grouped(text)


def _is_footnote_mark(superscript: ElementNode, text: str) -> bool:
    if _FOOTNOTE_MARKS.fullmatch(text):
        return True
    link = superscript.query_selector("a") or superscript.closest("a")
    return link is not None and "#" in attribute(link, "href") and words(link) in text and len(text) < 30
