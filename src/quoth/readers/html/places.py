"""Where each part of a page's rendering lies, going by the marks around it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from quoth.readers.html.rendering import (
    BOILERPLATE,
    CONTENT,
    DEFINITIONS,
    END,
    LANDMARK,
    NAVIGATION,
    NAVIGATION_END,
    TERM,
)


class Place(NamedTuple):
    is_content: bool
    """The page declares it to be its content."""
    is_navigation: bool
    is_term: bool
    depth: int
    """How many definition lists it is in."""


def placed_parts(text: str) -> Iterator[tuple[str, Place]]:
    regions: list[str] = []
    navigation = 0
    for part in LANDMARK.split(text):
        if part == END:
            del regions[-1:]
        elif part in (NAVIGATION, NAVIGATION_END):
            navigation += 1 if part == NAVIGATION else -1
        elif part in (CONTENT, BOILERPLATE, DEFINITIONS, TERM):
            regions.append(part)
        elif part and not part.isspace():
            yield part, _place(tuple(regions), navigation > 0)


@lru_cache(maxsize=64)
def _place(regions: tuple[str, ...], is_navigation: bool) -> Place:
    is_content = CONTENT in regions and BOILERPLATE not in regions
    if is_navigation:  # A table of contents may be laid out as a definition list, but it defines nothing.
        return Place(is_content, True, False, 0)
    is_term = regions[-1:] == (TERM,)
    return Place(is_content, False, is_term, max(regions.count(DEFINITIONS), int(is_term)))
