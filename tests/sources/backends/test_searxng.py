from datetime import date, timedelta

import pytest

from quoth.errors import ConfigError, SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.searxng import SearXNG
from tests.support.server import Response

RESULT = {
    "url": "https://a.test/",
    "title": "Tides",
    "content": "The <b>moon</b>",
    "publishedDate": "2024-03-05T00:00:00",
}
FAILED = [["duckduckgo", "CAPTCHA"], ["brave", "timeout"]]


@pytest.fixture
def searxng(server, http):
    return SearXNG(Settings.load(searxng_url=server.url), http)


async def test_hits_count_though_some_engines_failed(server, searxng):
    server.add("/search", {"results": [{"title": "No address"}, RESULT, RESULT], "unresponsive_engines": FAILED})
    assert await searxng.search(Query("tides", limit=1)) == [Hit("https://a.test/", "Tides", "The moon", "2024-03-05")]


async def test_filters_reach_the_instance(server, searxng):
    server.add("/search", {"results": []})
    query = Query("!!g <2 :fr Gezeiten!", language="de", since=date.today() - timedelta(5), sites=("a.test",))
    assert await searxng.search(query) == []
    sent = {"q": "g 2 fr Gezeiten! site:a.test", "format": "json", "language": "de", "time_range": "week"}
    assert server.requests[0].query == sent


async def test_hits_dated_outside_the_range_are_dropped(server, searxng):
    server.add("/search", {"results": [RESULT, {"url": "https://undated.test/"}]})
    assert [hit.url for hit in await searxng.search(Query("tides", until=date(2023, 1, 1)))] == [
        "https://undated.test/"
    ]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Response("Forbidden", 403), "add json to search.formats"),
        (Response("Too Many Requests", 429), "server.limiter"),
        ({"results": [], "unresponsive_engines": FAILED}, r"duckduckgo \(CAPTCHA\), brave \(timeout\)"),
        ("<html>A front page</html>", "not JSON"),
        ({"answer": 42}, "unexpected form"),
    ],
)
async def test_failures_are_named(server, searxng, reply, message):
    server.add("/search", reply)
    with pytest.raises(SearchError, match=message):
        await searxng.search(Query("tides"))


async def test_it_needs_an_address(http):
    with pytest.raises(ConfigError, match="SEARXNG_URL"):
        SearXNG(Settings(), http)
