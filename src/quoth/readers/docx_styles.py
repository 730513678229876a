"""Word's character formatting, which a run may set itself or inherit from its styles."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from quoth.readers.office import Part, attribute, is_on

_USUAL_SIZE = 22  # In half points.


class Styles:
    def __init__(self, main: Part) -> None:
        self._by_id = {s.get("styleId", ""): s for part in main.related("styles") for s in part.root.iter("style")}
        self.any_struck = any(map(has_strike, self._by_id.values()))

    def chain(self, style_id: str) -> list[Element]:
        """A style, then those that it is based on."""
        chain: list[Element] = []
        while (style := self._by_id.get(style_id)) is not None and style not in chain:
            chain.append(style)
            style_id = attribute(style, "basedOn")
        return chain

    def is_hidden(self, run: Element) -> bool:
        return _is_set("vanish", (run, *self.chain(attribute(run, "rPr/rStyle"))))

    def is_bold(self, run: Element, paragraph: Element) -> bool:
        return _is_set("b", self._sources(run, paragraph))

    def font(self, paragraph: Element) -> tuple[float, bool]:
        """The size in points of its longest run, and whether that is bold."""
        run = max(paragraph.iter("r"), key=lambda run: len(run.findtext("t", "")), default=paragraph)
        sizes = (attribute(source, "rPr/sz") for source in self._sources(run, paragraph))
        return int(next(filter(str.isdecimal, sizes), _USUAL_SIZE)) / 2, self.is_bold(run, paragraph)

    def is_raised(self, run: Element) -> bool:
        sources = (run, *self.chain(attribute(run, "rPr/rStyle")))
        alignment, rise, size = (
            next(filter(None, (attribute(source, f"rPr/{name}") for source in sources)), "")
            for name in ("vertAlign", "position", "sz")
        )
        # LibreOffice may write a superscript as text that is moved up. Both measures are in half points.
        is_moved_up = rise.isdecimal() and size.isdecimal() and int(rise) > int(size) / 3
        return alignment == "superscript" or is_moved_up

    def is_struck(self, run: Element, paragraph: Element) -> bool:
        sources = self._sources(run, paragraph)
        return _is_set("strike", sources) or _is_set("dstrike", sources)

    def _sources(self, run: Element, paragraph: Element) -> tuple[Element, ...]:
        return (run, *self.chain(attribute(run, "rPr/rStyle")), *self.chain(attribute(paragraph, "pPr/pStyle")))


def has_strike(scope: Element) -> bool:
    return any(is_on(flag) for name in ("strike", "dstrike") for flag in scope.iter(name))


def _is_set(name: str, sources: Iterable[Element]) -> bool:
    """The first source that mentions the property decides."""
    for source in sources:
        if (flag := source.find(f"rPr/{name}")) is not None:
            return is_on(flag)
    return False
