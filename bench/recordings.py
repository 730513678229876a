"""Run the search back ends and the MediaWiki client over real recorded replies, served on loopback.

    python -m bench.recordings DATA_DIR

No recording is of `action=parse` as the client asks for it. So real article HTML is put into such a reply, whose list
of links is made here.
"""

import asyncio
import gzip
import json
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

from quoth.settings import Settings
from quoth.sources.backend import Query
from quoth.sources.backends.brave import Brave
from quoth.sources.backends.mediawiki import Article, MediaWiki
from quoth.sources.backends.searxng import SearXNG
from quoth.sources.backends.tavily import Tavily
from quoth.web.client import HttpClient
from tests.support.server import Server

BACKENDS = {"brave": Brave, "searxng": SearXNG, "tavily": Tavily}
WIKI_SEARCHES = ("list_search", "list_search_suggestion")
SITE = {"query": {"general": {"articlepath": "/wiki/$1"}}}


def describe(hits):
    dated, snippets = sum(bool(hit.published) for hit in hits), sum(bool(hit.snippet) for hit in hits)
    return f"{len(hits)} hits, {snippets} with a snippet, {dated} dated" + (
        f"; first: {hits[0].title[:50]}" if hits else ""
    )


def parse_reply(html, properties):
    titles = {unquote(href).replace("_", " ") for href in re.findall(r'href="/wiki/([^"#]+)', html)}
    links = [{"title": title, "ns": 4 if re.search(r":\S", title) else 0, "exists": True} for title in titles]
    return {"parse": {"title": "Recorded", "text": html, "links": links, "properties": properties}}


def recorded_pages(folder):
    """Each page's name, HTML and page properties."""

    def only_page(name):
        [page] = json.loads((folder / f"replies/{name}.json").read_bytes())["query"]["pages"].values()
        return page

    yield "html_article", only_page("html_article")["revisions"][0]["*"], {}
    properties = only_page("info_disambiguation")["pageprops"]
    yield "html_disambiguation", only_page("html_disambiguation")["revisions"][0]["*"], properties
    for path in sorted(folder.glob("pages/*.html.gz")):
        # A browser that saves a page makes its links absolute.
        whole = gzip.decompress(path.read_bytes()).decode().replace('href="https://en.wikipedia.org/', 'href="/')
        yield path.name, whole[whole.index('id="mw-content-text"') :], {}


async def run_backends(folder, server, settings, http):
    for name, backend in BACKENDS.items():
        for path in sorted(folder.glob(f"{name}/*.json")):
            server.add("*", path.read_bytes())
            print(f"{name}/{path.name}: {describe(await backend(settings, http).search(Query('recorded', 20)))}")


async def run_wiki(folder, server, wiki):
    def serve(reply):
        server.add("*", lambda request: SITE if "meta" in request.query else reply)

    for name in WIKI_SEARCHES:
        serve((folder / f"replies/{name}.json").read_bytes())
        print(f"mediawiki/{name}: {describe(await wiki.search('recorded', 'en', 20))}")
    for name, html, properties in recorded_pages(folder):
        serve(parse_reply(html, properties))
        page = await wiki.page(name, "en")
        kind, found = ("lead links", page.links) if isinstance(page, Article) else ("options", page.options)
        print(f"mediawiki/{name}: {len(found)} {kind}; first: {found[:3]}")


async def main(data):
    with Server() as server, tempfile.TemporaryDirectory() as home:
        urls = dict.fromkeys(("brave_url", "searxng_url", "tavily_url", "wikipedia_api_url"), server.url)
        settings = Settings(quoth_home=home, brave_api_key="none", tavily_api_key="none", **urls)
        http = HttpClient(settings)
        await run_backends(data / "api_recordings", server, settings, http)
        await run_wiki(data / "mediawiki_api", server, MediaWiki(settings, http))
        await http.aclose()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
