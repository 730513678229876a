"""Searching an archive for a question."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from quoth.evidence.terms import UNSPACED, key_terms, name_terms, terms, words
from quoth.readers.decoding import decode
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.hits import SNIPPET_LENGTH
from quoth.sources.backends.keywords import MAX_KEYWORDS, keywords
from quoth.sources.backends.queries import shorten
from quoth.sources.zim.file import Zim, without_surrogates
from quoth.sources.zim.markup import first_paragraph

if TYPE_CHECKING:
    from libzim.reader import Entry  # type: ignore[import-untyped]

MAX_QUESTION = 300
MAX_NAME = 10
CANDIDATES_PER_HIT = 4
MAX_RANKED_BYTES = 200_000
TOKEN = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


def search(zim: Zim, query: Query) -> list[Hit]:
    """libzim matches only articles with every word, so merge several looser searches and rank them here."""
    language = query.language
    counts = _keyword_counts(zim, query)
    weights = {
        term: math.log(1 + zim.article_count / max(count, 1))
        for word, count in counts.items()
        for term in key_terms(word, language)
    }
    asked = shorten(without_surrogates(query.text), MAX_QUESTION)
    named = _titles_in(zim, asked, language, weights)
    rarest_first = sorted(filter(counts.get, counts), key=counts.__getitem__)[:MAX_KEYWORDS]
    found = [zim.find(" ".join(some), query.limit) for some in _relaxed_queries(rarest_first)]
    aliases = {zim.follow(entry).path: name for name, entry in reversed(named.items())}
    scores = {}
    for item in zim.articles(chain(named.values(), *zip_longest(*found)), CANDIDATES_PER_HIT * query.limit):
        tree = HTMLTree.parse(decode(bytes(item.content[:MAX_RANKED_BYTES])))
        name = aliases.get(item.path) or name_terms(item.title, language)
        is_named = name in terms(asked, language) and not _is_part(name, named)
        hit = Hit(zim.url(item), item.title, shorten(first_paragraph(tree), SNIPPET_LENGTH))
        text = terms(f"{item.title} {extract_plain_text(tree)}", language)
        scores[hit] = _score(weights, text, name if is_named else "")
    return _distinct(sorted(scores, key=lambda hit: -scores[hit]))[: query.limit]


def _keyword_counts(zim: Zim, query: Query) -> dict[str, int]:
    """How many articles contain each keyword. One with no match is split into its terms."""
    count = functools.cache(zim.count)
    whole = [" ".join(words(keyword)) for keyword in keywords(query.text, query.language)]
    pieces = [piece for word in whole for piece in ([word] if count(word) else key_terms(word, query.language))]
    return {piece: count(piece) for piece in pieces}


def _titles_in(zim: Zim, text: str, language: str, weights: dict[str, float]) -> dict[str, Entry]:
    """The entries whose titles occur in a text, keyed by the terms of the title, the most specific first."""
    tokens = list(TOKEN.finditer(text))
    spans = (text[first.start() : last.end()] for at, first in enumerate(tokens) for last in tokens[at:][:MAX_NAME])
    named = {terms(span, language): entry for span in spans if (entry := zim.titled(span))}
    scores = {name: sum(weights.get(term, 0) for term in name.split()) for name in named if not _is_part(name, named)}
    return {name: named[name] for name in sorted(filter(scores.get, scores), key=lambda name: -scores[name])}


def _is_part(name: str, names: Iterable[str]) -> bool:
    """Whether it is part of a longer name, as York is of New York."""
    return any(name in other and name != other for other in names)


def _relaxed_queries(rarest_first: list[str]) -> Iterator[list[str]]:
    """All the words, then ever fewer of the common ones; then, as the rarest may mislead, the others in pairs."""
    for count in range(len(rarest_first), 0, -1):
        yield rarest_first[:count]
    for at in range(1, len(rarest_first)):
        yield rarest_first[at : at + 2]


def _score(weights: dict[str, float], text: str, name: str) -> float:
    """BM25 without its length factor, and as much again for the words that name the article."""
    counts = {term: text.count(f" {term} ") for term in weights}
    return sum(weights[term] * (count / (count + 0.5) + (f" {term} " in name)) for term, count in counts.items())


def _distinct(hits: list[Hit]) -> list[Hit]:
    """Older archives hold a copy of an article in place of some redirects."""
    first: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        first.setdefault((hit.title, hit.snippet), hit)
    return list(first.values())
