"""What a document is known by: its names, its cover and its period."""

import re
from collections import Counter
from dataclasses import dataclass

from quoth.evidence.passage import SplitDocument
from quoth.evidence.terms import file_words, terms

COVER_CHARACTERS = 2500
MIN_LINKS_OF_A_PART = 2

_YEAR = re.compile(r" ((?:19|20)\d\d)(?= )")


@dataclass(frozen=True, slots=True)
class Identity:
    url: str
    title: str
    size: int
    """In passages."""
    file_name: str
    """With its folder's, as terms, like `title_terms` and `cover`."""
    title_terms: str
    cover: str
    """The names and figures at its start."""
    year: int | None
    """The one that its text is most about."""


def stands_alone(document: SplitDocument) -> bool:
    """Whether it is a work of its own. Pages that link to one another are parts of one, and are searched together."""
    linked = {link.url.partition("#")[0] for link in document.links if link.url.startswith("file:")}
    return len(linked - {document.url}) < MIN_LINKS_OF_A_PART


def identity_of(document: SplitDocument) -> Identity:
    passages, language = document.passages, document.passages[0].language
    cover = " ".join(f"{each.section} {each.text}" for each in passages[:20] if not each.is_navigation)
    names = " ".join(word for word in re.findall(r"\w+", cover[:COVER_CHARACTERS]) if not word.islower())
    years = Counter(year for each in passages for year in set(_YEAR.findall(each.terms)))
    # A report compares its year with those before, and may mention them a little more often.
    frequent = [int(year) for year, count in years.items() if count >= max(years.values()) * 0.7]
    return Identity(
        document.url, document.title, len(passages), terms(file_words(document.url, folders=2), language),
        terms(document.title, language), terms(names, language), max(frequent, default=None),
    )  # fmt: skip
