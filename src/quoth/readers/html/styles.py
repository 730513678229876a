"""Just enough CSS to tell which declarations hide text, and which rules of a page's style sheet hold them."""

import re
from collections.abc import Iterator
from functools import cache

from resiliparse.parse.html import DocumentNode

from quoth.readers.html.dom import select

Style = dict[str, str]

_ZERO = re.compile(r"(?:0+\.?0*|0*\.0\d*)[a-z%]*")
_TINY_LENGTH = re.compile(rf"{_ZERO.pattern}|(?:1|0?\.\d+)p[xt]")
_OFF_SCREEN = re.compile(r"-(?:999|\d{4})|-\d{3}(?:r?em|v[wh])|\d{4,}(?<=9999|0000)px")
_HIDING_VALUES = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "content-visibility": re.compile("hidden"),
    "clip": re.compile(r"rect\((?:[01](?:px)?,?){4}\)"),
    "clip-path": re.compile(r"inset\((?:50|100)%\)"),
    "transform": re.compile(r"scale\(0\)|translate[xy]?\(-(?:999|\d{4})"),
    **dict.fromkeys(("left", "right", "top", "margin-left", "margin-top", "text-indent"), _OFF_SCREEN),
}
_WORTH_PARSING = re.compile(r"none|hidden|collapse|opacity|clip|scale|font-size|color|\d{3}(?:\d|r?em|v)|-999|/\*")
_FADES_IN = ("transition", "animation", "transform", "will-change", "-webkit-transition")
_PAINTS_TEXT = ("background-clip", "-webkit-background-clip", "-webkit-text-stroke")

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CONDITIONAL = re.compile(r"@(?!media\s+(?:only\s+)?(?:screen|all)\s*\{|layer)[^{};@]*+\{(?:[^{}]*+\{[^{}]*+\})*+")
_WIDE = r"(?:(?:only\s++)?(?:screen|all)|\(\s*+(?:min-width\s*+:|width\s*+>=?)[^(){}]*+\))"
_WIDE_QUERY = rf"{_WIDE}(?:\s*+and\s*+{_WIDE})*+\s*+(?=[,{{])"
_HOLDS_ON_DESKTOP = re.compile(
    rf"@(?>media\s*+(?:[^{{}},@]*+,\s*+)*?{_WIDE_QUERY}|supports\s*+\()[^{{}}@]*+\{{", re.IGNORECASE
)
_SELECTOR = re.compile(r"(?:[^,(]++|\([^()]*+\)|\()++")
"""One of a list. The commas in :is(a, b) do not end it."""
_HIDING_HINT = re.compile(
    r""":(?<=[yetrpmh\s]:)(?:
        (?<=display:)\s*+none | (?<=visibility:) | (?<=opacity:)\s*+[0.] | (?<=font-size:)\s*+(?:0|1p|\.0)
        | (?<=height:)\s*+(?:0|1p) | (?<=\s:) | \s*+(?:-\d{3}|rect|inset\(|scale\(0\))
        | (?<=[\s{;]color:)\s*+transparent
    )""",
    re.VERBOSE,
)
_SHOWING = re.compile(r"display:\s*+(?!none)|visibility:\s*visible|opacity:\s*1|max-height:\s*+(?!0)")
_COMPOUND = r"(?:[a-z][a-z\d]*+|[.#][a-zA-Z_][\w-]*+)(?:[.#][a-zA-Z_][\w-]*+)*+"
_PLAIN_SELECTOR = re.compile(rf"{_COMPOUND}(?:(?: | ?> ?){_COMPOUND}){{0,2}}", re.ASCII)
_NAME = re.compile(r"[.#][\w\xa1-\U0010ffff-]+")


def parse_style(declarations: str) -> Style:
    if not declarations:
        return {}
    compact = "".join(_COMMENT.sub("", declarations).lower().split()).replace("!important", "")
    return dict(declaration.partition(":")[::2] for declaration in compact.split(";"))


def may_hide(declarations: str) -> bool:
    """A quick check, so that most styles need no parsing."""
    return bool(declarations) and bool(_WORTH_PARSING.search(declarations.lower()))


def hides(style: Style) -> bool:
    return (
        any(_HIDING_VALUES[name].match(style[name]) for name in style.keys() & _HIDING_VALUES.keys())
        or _is_collapsed(style)
        or _is_transparent(style)
    )


def shrinks_text(style: Style) -> bool:
    return bool(_TINY_LENGTH.fullmatch(style.get("font-size", "")))


def _is_collapsed(style: Style) -> bool:
    if style.get("overflow") != "hidden" or "padding-bottom" in style or "padding-top" in style:
        return False
    return any(_TINY_LENGTH.fullmatch(style.get(side, "")) for side in ("height", "max-height", "width", "max-width"))


def _is_transparent(style: Style) -> bool:
    if _ZERO.fullmatch(style.get("opacity", "")):
        return style.keys().isdisjoint(_FADES_IN)
    backdrops = ("transparent", style.get("background-color"), style.get("background"))
    return style.get("color", "inherit") in set(backdrops) - {"inherit"} and style.keys().isdisjoint(_PAINTS_TEXT)


class StyleSheet:
    def __init__(self, css: str) -> None:
        self._css = _COMMENT.sub("", css)
        self.also_shows = cache(self._also_shows)

    def hiding_rules(self) -> dict[str, Style]:
        """By selector, the plain rules that hide or shrink text on every screen."""
        found: dict[str, Style] = {}
        for selectors, declarations in _rules_with(_HIDING_HINT, _CONDITIONAL.sub("", self._css)):
            plain = [selector for selector in selectors if _PLAIN_SELECTOR.fullmatch(selector)]
            if plain and (hides(style := parse_style(declarations)) or shrinks_text(style)):
                found |= dict.fromkeys(plain, style)
        return found

    def _also_shows(self, selector: str) -> bool:
        """Whether another rule shows the same class or id: in another state, or on a wider screen."""
        names = _NAME.findall(_subject(selector))
        return bool(names) and any(
            _SHOWING.search(declarations)
            and not hides(parse_style(declarations))
            and any(set(names) <= set(_NAME.findall(_subject(other))) for other in selectors)
            for selectors, declarations in _rules_with(re.compile(re.escape(names[-1])), self._css)
        )


def page_css(page: DocumentNode) -> str:
    return "\n".join(style.text or "" for style in select(page, "style:not([media=print], noscript *)"))


def desktop_rules(hint: re.Pattern[str], css: str) -> Iterator[tuple[list[str], str]]:
    """The selectors and declarations of the rules that match the hint and hold on a wide screen."""
    return _rules_with(hint, _CONDITIONAL.sub("", _HOLDS_ON_DESKTOP.sub("@media all{", _COMMENT.sub("", css))))


def key_name(selector: str) -> str:
    """A class or id that every match has, with its dot or hash, or nothing if the selector ends in a bare tag."""
    return "".join(_NAME.findall(_subject(selector))[-1:])


def _subject(selector: str) -> str:
    return selector.rpartition(" ")[2].rpartition(">")[2]


def _rules_with(hint: re.Pattern[str], css: str) -> Iterator[tuple[list[str], str]]:
    """Selectors and declarations. Sheets are long and few rules matter, so only those around a hint are cut out."""
    position = 0
    while found := hint.search(css, position):
        start = css.rfind("}", position, found.start()) + 1 or position
        position = css.find("}", found.end()) + 1 or len(css)
        head, _, declarations = css[start:position].rstrip("}").rpartition("{")
        selectors = _SELECTOR.findall(head.rpartition("{")[2].rpartition(";")[2])
        yield [" ".join(selector.split()) for selector in selectors], declarations
