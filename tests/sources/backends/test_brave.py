import asyncio
from datetime import date

import pytest

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.brave import Brave
from tests.support.server import Response

PATH = "/res/v1/web/search"
NOTHING = {"type": "search", "query": {"original": "tides"}}


@pytest.fixture
def brave(server, http):
    return Brave(Settings.load(brave_url=server.url, brave_api_key="the-brave-key"), http)


async def test_search(server, brave):
    result = {
        "url": "https://a.test/",
        "title": "Tides",
        "description": "<strong>Moon</strong>&#x27;s",
        "page_age": "2024-03-05T09:26:19",
    }
    server.add(PATH, {"type": "search", "web": {"results": [result]}})
    assert await brave.search(Query("tides")) == [Hit("https://a.test/", "Tides", "Moon's", "2024-03-05")]
    assert server.requests[0].headers["x-subscription-token"] == "the-brave-key"


async def test_filters_and_limits(server, brave):
    server.add(PATH, NOTHING)
    query = Query("tide " * 70, 30, "zh", date(2024, 1, 2), date(2024, 3, 4), ("a.test",))
    assert await brave.search(query) == []
    assert server.requests[0].query == {
        "q": "tide " * 49 + "site:a.test",
        "count": "20",
        "search_lang": "zh-hans",
        "freshness": "2024-01-02to2024-03-04",
        "result_filter": "web",
    }


async def test_a_language_that_brave_lacks_is_left_out(server, brave):
    server.add(PATH, NOTHING)
    await brave.search(Query("παλίρροια", language="el"))
    assert "search_lang" not in server.requests[0].query


async def test_a_spent_second_is_waited_out(server, brave):
    server.add(PATH, Response(NOTHING, headers={"X-RateLimit-Remaining": "0, 1999"}))
    await brave.search(Query("tides"))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(brave.search(Query("waves")), 0.1)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (429, "QUOTA_LIMITED", "quota is used up"),
        (429, "RATE_LIMITED", "throttling"),
        (422, "SUBSCRIPTION_TOKEN_INVALID", "check BRAVE_API_KEY"),
        (200, "ODD", "unexpected form"),
    ],
)
async def test_failures_are_named(server, brave, status, code, message):
    server.add(
        PATH, Response({"type": "ErrorResponse", "error": {"code": code, "meta": {"quota_limit": 2000}}}, status)
    )
    with pytest.raises(SearchError, match=message):
        await brave.search(Query("tides"))
