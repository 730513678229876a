"""Searching a MediaWiki.

Wikimedia's search ranks its results and knows OR. A plain MediaWiki's may do neither, and keeps titles apart from
text; but its requests are not rate-limited, so there each word is looked up by itself and the ranking is done here.
"""

import asyncio
import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from quoth.evidence.terms import name_terms, terms
from quoth.sources.backend import Hit
from quoth.sources.backends.hits import hit, iso_date, parse_records, required_field
from quoth.sources.backends.keywords import MAX_KEYWORDS, keywords
from quoth.sources.backends.mediawiki.api import WikiApi, article_url
from quoth.sources.backends.queries import shorten

MAX_HITS = 50
MAX_CHARACTERS = 300
WITH_SNIPPETS = "snippet|timestamp"
UNSPACED = re.compile("[ぁ-ヿ㐀-鿿]{3,}")
# A plain wiki's snippets are wikitext.
WIKITEXT = re.compile(r"\[\[(?:[^\[\]|]*\|)?|\]\]|\{\{|\}\}|'{2,}|={2,}|</?ref>")


@dataclass(frozen=True)
class _Matches:
    hits: list[Hit]
    total: int


@dataclass(frozen=True)
class WikiSearch:
    api: WikiApi
    language: str

    async def run(self, text: str, limit: int) -> list[Hit]:
        words = keywords(text, self.language)
        if not words:
            return []
        all_words, pieces, limit = " ".join(words), _search_terms(words), min(limit, MAX_HITS)
        if self.api.on_wikimedia:
            hits = await self._ranked_by_wiki(all_words, limit)
            return hits if hits or len(pieces) == 1 else await self._ranked_by_wiki(" OR ".join(pieces), limit)
        matches = await self._matches(all_words, limit, WITH_SNIPPETS)
        if len(pieces) > 1 and len({found.url for each in matches for found in each.hits}) < limit:
            # Without snippets: for each, a plain wiki loads the whole page.
            for more in await asyncio.gather(*(self._matches(piece, MAX_HITS, "timestamp") for piece in pieces)):
                matches += more
        return self._ranked(matches, text)[:limit]

    async def _ranked_by_wiki(self, words: str, limit: int) -> list[Hit]:
        words = shorten(words, MAX_CHARACTERS).removesuffix(" OR")
        reply = await self._ask(srsearch=words, srlimit=limit, srprop=WITH_SNIPPETS, srenablerewrites=1)
        return await self._hits(required_field(reply, "search"))

    async def _matches(self, words: str, limit: int, details: str) -> list[_Matches]:
        """In text and in titles, by one request. A redirect counts as the page that it leads to."""
        titles = {"generator": "search", "gsrsearch": words, "gsrlimit": MAX_HITS, "redirects": 1}
        reply = await self._ask(srsearch=words, srlimit=limit, srprop=details, **titles)
        redirects = parse_records(reply.get("redirects", []), lambda redirect: redirect["from"])
        in_text = [found for found in await self._hits(required_field(reply, "search")) if found.title not in redirects]
        in_titles = await self._hits(reply.get("pages", []))
        total = reply.get("searchinfo", {}).get("totalhits", len(in_text))
        return [_Matches(in_text, total), _Matches(in_titles, len(in_titles))]

    async def _ask(self, **params: object) -> dict[str, Any]:
        return await self.api.ask(self.language, "query", list="search", srwhat="text", **params)

    async def _hits(self, pages: object) -> list[Hit]:
        return parse_records(pages, partial(_hit, await self.api.article_url_template(self.language)))

    def _ranked(self, matches: list[_Matches], text: str) -> list[Hit]:
        """A rare word counts for more than a common one, and a page that the query names gets a head start."""
        asked = terms(shorten(text, 2000), self.language)
        first: dict[str, Hit] = {}
        scores: defaultdict[str, float] = defaultdict(float)
        for each in matches:
            for found in each.hits:
                first.setdefault(found.url, found)
                scores[found.url] += 1 / math.log2(2 + each.total)
        named = {url for url, found in first.items() if name_terms(found.title, self.language) in asked}
        return sorted(first.values(), key=lambda found: -scores[found.url] - (found.url in named))


def _search_terms(words: list[str]) -> list[str]:
    """The words to try one by one. Scripts without spaces are split into pairs of characters."""
    pieces: list[str] = []
    for word in words:
        pieces += map("".join, pairwise(word)) if UNSPACED.fullmatch(word) else [word]
    return list(dict.fromkeys(pieces))[:MAX_KEYWORDS]


def _hit(url_template: str, page: Any) -> Hit:
    title, snippet = page["title"], page.get("snippet")
    found = hit(article_url(url_template, title), title, snippet, published=iso_date(page.get("timestamp")))
    return replace(found, snippet=WIKITEXT.sub("", found.snippet))
