"""Which documents a query names, so that it can be ranked within them.

A name is a word or two from some documents' titles, file names or covers that the others seldom use. Among the
documents of one name, the period and the query's other words decide.
"""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from quoth.evidence.identity import Identity
from quoth.evidence.language import FUNCTION_WORDS, detect_language
from quoth.evidence.periods import is_period, quarter_words, years_in
from quoth.evidence.terms import key_terms, terms

# The share of the passages with a name that its own documents must have.
CONCENTRATION = 0.6
# A word with no capital is a name only if at most this share of the other documents use it.
MAX_SPREAD = 0.1
MAX_FREQUENCY_OF_A_PARTY = 200
# Within a shorter document there is nothing to rank.
MIN_PASSAGES = 4
MAX_DOCUMENTS = 6
MAX_GROUPS = 8
# Beside a better name, one that so many documents have is a word such as "Corporation".
GENERIC_SHARE = 0.2
# What a year is worth, by where a document has it. An earlier year than the query's last counts for less.
IN_FILE_NAME, IN_TITLE, IN_TEXT, NEARBY = 2.0, 1.0, 1.2, 0.3
EARLIER_YEAR = 0.5
NEWEST = 0.6
QUALIFIER = 1.0
ON_COVER = 0.25
LENGTH = 0.1
# A document's passages lose about this share of their score for each point that it is behind the best.
PENALTY = 0.35
MIN_WEIGHT = 0.35


class Catalogue(Protocol):
    @property
    def identities(self) -> Sequence[Identity]:
        """Of the documents that stand on their own: not the pages of one site or manual."""

    def frequency(self, term: str) -> int: ...

    def documents_holding(self, term: str) -> int: ...


@dataclass(frozen=True)
class Scope:
    """The documents that a query names, by one name, each with the weight of its passages."""

    weights: dict[str, float]
    words: tuple[str, ...] = ()
    """The name as the query spells it."""
    is_sure: bool = True
    """False for a plain word with no period beside it, which may well be meant as a word."""


@dataclass(frozen=True)
class _Name:
    words: tuple[str, ...]
    documents: frozenset[Identity]
    is_proper: bool

    def narrowed(self, other: "_Name") -> "_Name":
        """A word of the name itself adds nothing: an amendment may have only the full name, and the lease both."""
        documents = self.documents if set(other.words) <= set(self.words) else self.documents & other.documents
        return _Name(self.words + other.words, documents, self.is_proper or other.is_proper)

    def is_sure(self, query: str) -> bool:
        return self.is_proper or bool(self.words and years_in(query))


def scopes_of(query: str, catalogue: Catalogue) -> list[Scope]:
    """One for each of the things that a query names, such as two firms that it compares."""
    if not any(each.size >= MIN_PASSAGES for each in catalogue.identities):
        return []
    language, groups = detect_language(query), list[_Name]()
    for name in sorted(_names(query, language, catalogue), key=lambda name: (-len(name.words), len(name.documents))):
        related = [place for place, group in enumerate(groups) if group.documents & name.documents]
        for place in related:
            groups[place] = groups[place].narrowed(name)
        is_generic = groups and len(name.documents) > max(MAX_DOCUMENTS, len(catalogue.identities) * GENERIC_SHARE)
        groups += [] if related or is_generic else [name]
    if not groups and (dated := _dated(query, catalogue.identities)):
        groups = [_Name((), dated, is_proper=False)]
    scopes = [
        Scope(_weights(query, language, group.documents), group.words, group.is_sure(query))
        for group in groups[:MAX_GROUPS]
        if any(each.size >= MIN_PASSAGES for each in group.documents)
    ]
    # What most of a large library is called by, such as its folder, narrows nothing down.
    return [each for each in scopes if len(each.weights) <= max(MAX_DOCUMENTS, len(catalogue.identities) / 2)]


def _names(query: str, language: str, catalogue: Catalogue) -> list[_Name]:
    """The surest kind that the query has: written as a name and in a title, in a title, or on a cover."""
    common = FUNCTION_WORDS.get(language, frozenset())
    candidates = [
        (words, terms(" ".join(words), language), is_proper)
        for words, is_proper in _candidates(query)
        if not (words[0].lower() in common or words[-1].lower() in common or any(map(is_period, words)))
    ]
    documents, proper, plain, on_covers = catalogue.identities, list[_Name](), list[_Name](), list[_Name]()

    def is_rare_elsewhere(term: str, holders: Collection[Identity]) -> bool:
        others = len(documents) - len(holders)
        return others > 0 and catalogue.documents_holding(term.strip()) - len(holders) <= MAX_SPREAD * others

    for words, term, is_proper in candidates:
        holders = {each for each in documents if term in each.title_terms or term in each.file_name}
        frequency = catalogue.frequency(term.strip())
        if is_proper and f"({words[0]})" not in query:  # An abbreviation in brackets is the query's own.
            meant = {each for each in documents if _is_short_for("".join(words), each)} - holders
            holders, frequency = holders | meant, frequency + sum(each.size for each in meant)
        is_concentrated = holders and sum(each.size for each in holders) >= CONCENTRATION * frequency
        if is_concentrated and is_proper:  # Not every title names its owner.
            holders |= {each for each in documents if term in each.cover}
        if is_concentrated and (is_proper or is_rare_elsewhere(term, holders)):
            (proper if is_proper else plain).append(_Name(words, frozenset(holders), is_proper))
    for words, term, is_proper in candidates if not proper else ():
        # A contract names its parties at its start and nowhere else.
        is_name = (is_proper or len(words) > 1) and 0 < catalogue.frequency(term.strip()) <= MAX_FREQUENCY_OF_A_PARTY
        holders = {each for each in documents if term in each.cover} if is_name else set()
        if 0 < len(holders) <= MAX_DOCUMENTS and is_rare_elsewhere(term, holders):
            on_covers.append(_Name(words, frozenset(holders), is_proper))
    return proper or [*on_covers, *plain]


def _candidates(query: str) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Each word and pair of words, and whether it is written as a name. Opening a sentence, any word has a capital."""
    for sentence in re.split(r"[.?!:]\s", query[:1000]):
        words = [word for word in re.findall(r"[^\W_]+", sentence) if len(word) > 1]
        capitals = [word[bool(place == 0) :] != word[bool(place == 0) :].lower() for place, word in enumerate(words)]
        for place, word in enumerate(words):
            yield (word,), capitals[place]
            if place:
                yield (words[place - 1], word), capitals[place] and not words[place - 1].islower()


def _is_short_for(word: str, document: Identity) -> bool:
    """As AMEX is for American Express, JnJ for Johnson & Johnson, and Foot Locker for FOOTLOCKER_2022.pdf."""
    if len(word) < 3 or word[0].lower() not in document.title_terms[:6] + document.file_name:
        return False
    if document.url.rpartition("/")[2].lower().startswith(word.lower()):
        return True
    names = re.findall(r"[^\W_]+", document.title.lower().removeprefix("the ").replace("&", " n "))

    def spells(rest: str, names: Sequence[str]) -> bool:
        sizes = range(1, len(rest) + 1) if names else ()
        return not rest or any(names[0].startswith(rest[:size]) and spells(rest[size:], names[1:]) for size in sizes)

    return not word[1:].islower() and spells(word.lower(), names)


def _dated(query: str, documents: Sequence[Identity]) -> frozenset[Identity]:
    """Where documents differ mainly by their period, that names them."""
    years = [f" {year} " for year in years_in(query)]
    dated = [each for each in documents if any(year in each.file_name + each.title_terms for year in years)]
    has_periods = sum(bool(years_in(each.file_name + each.title_terms)) for each in documents) > len(documents) / 2
    return frozenset(dated if has_periods and len(dated) <= MAX_DOCUMENTS else ())


def _weights(query: str, language: str, documents: frozenset[Identity]) -> dict[str, float]:
    years = years_in(query)
    newest = max(each.year or 0 for each in documents)
    words = [f" {term} " for term in key_terms(f"{query} {quarter_words(query)}", language) if not years_in(term)]
    points = {each: _period_points(years, each) + LENGTH * math.log(each.size) for each in documents}
    for each in documents if newest and not years else ():
        points[each] += NEWEST / (1 + newest - (each.year or 0))
    for word in words:
        for each in (named := [each for each in documents if word in each.file_name + each.title_terms]):
            points[each] += QUALIFIER * (1 - len(named) / len(documents))
        for each in (covered := [each for each in documents if word in each.cover]):
            points[each] += ON_COVER * (1 - len(covered) / len(documents))
    best = sorted(points, key=lambda each: (-points[each], each.url))
    weights = {each.url: math.exp(PENALTY * (points[each] - points[best[0]])) for each in best}
    return {url: weight for url, weight in weights.items() if weight >= MIN_WEIGHT}


def _period_points(years: Sequence[int], document: Identity) -> float:
    def points(year: int) -> float:
        found = IN_FILE_NAME * (f" {year} " in document.file_name) + IN_TITLE * (f" {year} " in document.title_terms)
        distance = abs(document.year - 0.25 - year) if document.year else math.inf  # A later one looks back on it.
        return found + IN_TEXT * (year == document.year) + NEARBY / (1 + distance)

    return max((points(year) * (1 if year == years[-1] else EARLIER_YEAR) for year in years), default=0)
