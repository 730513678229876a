import asyncio
from datetime import date
from html import escape
from urllib.parse import quote, urlsplit

import pytest
from ddgs.engines import ENGINES
from ddgs.engines.duckduckgo import Duckduckgo

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.keyless import ENCYCLOPEDIAS, Keyless
from tests.support.server import Response

RESULTS = '<div class="result__body"><h2>Tides</h2><a href="https://a.test/">The <b>moon</b></a></div>'
NOTHING = '<div class="result__body"><p>No results.</p></div>'
THROTTLED = Response("Prove that you are human", 202)
HIT = Hit("https://a.test/", "Tides", "The moon")
WEB_ENGINES = {name: engine for name, engine in ENGINES["text"].items() if name not in ENCYCLOPEDIAS}
SHAPES = {
    "duckduckgo": '<div class="result__body"><h2>Tides</h2><a href="{}">The moon</a></div>',
    "startpage": '<div class="result css-1"><a href="{}"><h2>Tides</h2></a><p>The moon</p></div>',
    "yahoo": '<div><div class="compTitle"><a href="{}"><h3>Tides</h3></a></div><div>The moon</div></div>',
}
REDIRECTS = {
    "duckduckgo": "//duckduckgo.com/l/?uddg={}&rut=5f1c",
    "yahoo": "https://r.search.yahoo.com/_ylt=Awr;_ylu=Y29/RV=2/RE=17/RO=10/RU={}/RK=2/RS=x9-",
}
ADDRESSES = [
    "https://a.test/a%20b.pdf?id=1&page=2",
    "https://a.test/C++/100%25?q=a+b%26c&next=%2Fd%3Fe#part",
    "https://a.test/%E6%BD%AE/%B3%B1/汐",
]


@pytest.fixture
def keyless(server, http, monkeypatch):
    """ddgs looks names up outside Python, so every engine is replaced by its real DuckDuckGo one, on loopback."""
    names = ("wikipedia", "first", "second")
    engines = {name: type(name, (Duckduckgo,), {"name": name, "search_url": f"{server.url}/{name}"}) for name in names}
    monkeypatch.setitem(ENGINES, "text", engines)
    return Keyless(Settings.load(), http)


async def test_filters_reach_the_engine(server, keyless):
    server.add("*", RESULTS)
    assert await keyless.search(Query("潮汐", language="zh", since=date.today(), sites=("a.test",))) == [HIT]
    [request] = server.requests
    assert (request.path, request.query) == ("/first", {"q": "潮汐 site:a.test", "l": "cn-zh", "df": "d"})


async def test_queries_at_once_go_to_different_engines(server, keyless):
    server.add("*", RESULTS)
    await asyncio.gather(keyless.search(Query("tides")), keyless.search(Query("waves")))
    assert {request.path for request in server.requests} == {"/first", "/second"}


@pytest.mark.parametrize("first", [THROTTLED, NOTHING, " "])
async def test_the_next_engine_steps_in(server, keyless, first):
    server.add("/first", first)
    server.add("/second", RESULTS)
    assert await keyless.search(Query("tides")) == [HIT]


async def test_throttling_is_named_and_the_engines_left_alone(server, keyless):
    server.add("*", THROTTLED)
    for _ in range(2):
        with pytest.raises(SearchError, match=r"first is throttling, second is throttling; .*SERPER_API_KEY"):
            await keyless.search(Query("tides"))
    assert len(server.requests) == 2


async def test_nothing_found_is_no_failure(server, keyless):
    server.add("*", NOTHING)
    assert await keyless.search(Query("tides")) == []


@pytest.fixture
def found(server, http, monkeypatch):
    """The addresses that one real engine gives for a page of these links. Its every request goes to loopback."""

    async def search(name, links):
        class Local(WEB_ENGINES[name]):
            def __init__(self, **options):
                super().__init__(**options)
                send = self.http_client.request
                self.http_client.request = lambda verb, url, **rest: send(verb, server.url + urlsplit(url).path, **rest)

        monkeypatch.setitem(ENGINES, "text", {name: Local})
        server.add("*", f"<main>{''.join(SHAPES[name].format(escape(link)) for link in links)}</main>")
        return [hit.url for hit in await Keyless(Settings.load(), http).search(Query("tides"))]

    return search


@pytest.mark.parametrize("name", WEB_ENGINES)
async def test_an_address_stays_as_it_was(found, name):
    assert await found(name, ADDRESSES) == ADDRESSES


@pytest.mark.parametrize("name", REDIRECTS)
async def test_an_address_inside_a_redirect_stays_as_it_was(found, name):
    assert await found(name, [REDIRECTS[name].format(quote(url, safe="")) for url in ADDRESSES]) == ADDRESSES


@pytest.mark.parametrize(
    ("name", "advert"),
    [("duckduckgo", "https://duckduckgo.com/y.js?ad=1&u=2"), ("yahoo", "https://www.bing.com/aclick?ld=1&u=2")],
)
async def test_adverts_are_left_out(found, name, advert):
    assert await found(name, [advert, REDIRECTS[name].format(quote(advert, safe="")), HIT.url]) == [HIT.url]
