import asyncio
from datetime import date

import pytest
from ddgs.engines import ENGINES
from ddgs.engines.duckduckgo import Duckduckgo

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.keyless import Keyless
from tests.support.server import Response

RESULTS = '<div class="result__body"><h2>Tides</h2><a href="https://a.test/">The <b>moon</b></a></div>'
NOTHING = '<div class="result__body"><p>No results.</p></div>'
THROTTLED = Response("Prove that you are human", 202)
HIT = Hit("https://a.test/", "Tides", "The moon")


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
