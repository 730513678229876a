"""An archive's pages by title, in the forms that a wiki gives them."""

from __future__ import annotations

import contextlib
import re
from typing import TYPE_CHECKING
from urllib.parse import quote, urljoin

from resiliparse.parse.html import HTMLTree

from quoth.evidence.terms import words
from quoth.readers.decoding import decode
from quoth.readers.html.dom import attribute
from quoth.sources.backend import Query
from quoth.sources.backends.mediawiki import MAX_TITLE, SIMILAR_TITLES, Article, Disambiguation, Missing
from quoth.sources.backends.mediawiki.links import Links
from quoth.sources.backends.queries import shorten
from quoth.sources.zim.file import Zim, bytes_of, without_surrogates
from quoth.sources.zim.markup import first_paragraph, select_in
from quoth.sources.zim.searching import search

if TYPE_CHECKING:
    from libzim.reader import Item  # type: ignore[import-untyped]

DISAMBIGUATION_MARKS = "#disambigbox, #disambig, [property='mw:PageProp/disambiguation']"
REFERS_TO = re.compile(r"\brefers? to(?: the following)?:$")


def page(zim: Zim, title: str, language: str) -> Article | Disambiguation | Missing:
    title = shorten(without_surrogates(title).partition("#")[0].replace("_", " "), MAX_TITLE)
    if not title:
        return Missing(())
    near = zim.suggest(" ".join(words(title)), 4 * SIMILAR_TITLES)
    same = [entry for entry in near if entry and words(entry.title) == words(title)]
    for item in zim.articles([zim.titled(title), *same], 1):
        return _as_page(zim, item)
    similar = zim.articles(near, SIMILAR_TITLES) or search(zim, Query(title, SIMILAR_TITLES, language))
    return Missing(tuple(dict.fromkeys(each.title for each in similar)))


def _as_page(zim: Zim, item: Item) -> Article | Disambiguation:
    html, url = decode(bytes_of(item)), zim.url(item)
    tree = HTMLTree.parse(html)
    if select_in(tree, DISAMBIGUATION_MARKS) or REFERS_TO.search(first_paragraph(tree)):
        return Disambiguation(item.title, url, _links(zim, html, url).in_lists())
    return Article(item.title, url, html, _links(zim, html.partition("<h2")[0], url).in_lead())


def _links(zim: Zim, html: str, url: str) -> Links:
    """`Links` reads a wiki's links, which name titles where an archive's name relative paths."""
    tree, titles = HTMLTree.parse(html), set()
    for link in select_in(tree, "p a[href], li a[href]"):
        with contextlib.suppress(ValueError):  # Not an address.
            if (entry := zim.at(urljoin(url, attribute(link, "href")))) and zim.url(entry) != url:
                titles.add(entry.title)
                link.set_attribute("href", f"/wiki/{quote(entry.title)}")
    return Links(str(tree), "file:///wiki/$1", titles)
