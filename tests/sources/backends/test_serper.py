from datetime import date

import pytest

from quoth.errors import ConfigError, SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.serper import Serper
from tests.support.server import Response


@pytest.fixture
def serper(server, http):
    return Serper(Settings.load(serper_url=server.url, serper_api_key="the-serper-key"), http)


async def test_search(server, serper):
    server.add(
        "/search",
        {"organic": [{"link": "https://a.test/", "title": "Tides", "snippet": "Moon", "date": "Mar 5, 2024"}]},
    )
    assert await serper.search(Query("tides")) == [Hit("https://a.test/", "Tides", "Moon", "2024-03-05")]
    [request] = server.requests
    assert (request.method, request.headers["x-api-key"]) == ("POST", "the-serper-key")
    assert request.json == {"q": "tides", "num": 10}


async def test_filters_and_limits(server, serper):
    server.add("/search", {"organic": []})
    query = Query("tide " * 40, 50, since=date(2024, 1, 2), until=date(2024, 3, 4), exclude_sites=("a.test",))
    assert await serper.search(query) == []
    dates = "cdr:1,cd_min:01/02/2024,cd_max:03/04/2024"
    assert server.requests[0].json == {"q": "tide " * 31 + "-site:a.test", "num": 10, "tbs": dates}


@pytest.mark.parametrize(
    ("status", "said", "message"),
    [
        (400, "Not enough credits", "credits are used up"),
        (400, "Query pattern not allowed for free accounts", "a free account may not"),
        (403, "Unauthorized.", "check SERPER_API_KEY"),
    ],
)
async def test_failures_are_named(server, serper, status, said, message):
    server.add("/search", Response({"message": said, "statusCode": status}, status))
    with pytest.raises(SearchError, match=message):
        await serper.search(Query("tides"))


async def test_it_slows_to_the_limit_that_a_free_plan_names(server, serper):
    replies = iter([Response({"message": "You are allowed to submit up to 5 requests per second."}, 429)])
    server.add("/search", lambda request: next(replies, {"organic": []}))
    for _ in range(3):
        assert await serper.search(Query("tides")) == []
    assert server.requests[-1].at - server.requests[1].at > 0.2


async def test_it_needs_a_key(http):
    with pytest.raises(ConfigError, match="SERPER_API_KEY"):
        Serper(Settings.load(), http)
