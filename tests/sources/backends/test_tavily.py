from datetime import date

import pytest

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Query
from quoth.sources.backends.tavily import Tavily
from tests.support.server import Response


@pytest.fixture
def tavily(server, http):
    return Tavily(Settings.load(tavily_url=server.url, tavily_api_key="the-tavily-key"), http)


async def test_page_text_comes_with_the_hits_that_have_it(server, tavily):
    read = {"url": "https://a.test/", "raw_content": "One.\n\nTwo.", "published_date": "Tue, 05 Mar 2024 17:00:00 GMT"}
    server.add("/search", {"results": [read, {"url": "https://b.test/", "content": "Moon", "raw_content": None}]})
    hits = await tavily.search(Query("tides"))
    assert [(hit.text, hit.published) for hit in hits] == [("One.\n\nTwo.", "2024-03-05"), (None, None)]
    assert server.requests[0].headers["authorization"] == "Bearer the-tavily-key"


async def test_filters_and_limits(server, tavily):
    server.add("/search", {"results": []})
    day = date(2024, 3, 5)
    assert await tavily.search(Query("tides " * 99, 30, "en", date(2024, 3, 1), day, ("a.test",), ("b.test",))) == []
    assert server.requests[0].json == {
        "query": " ".join(["tides"] * 66),
        "max_results": 20,
        "include_raw_content": "text",
        "include_domains": ["a.test"],
        "exclude_domains": ["b.test"],
        "start_date": "2024-03-01",
        "end_date": "2024-03-06",
    }


@pytest.mark.parametrize(("status", "message"), [(401, "check TAVILY_API_KEY"), (432, "credits are used up")])
async def test_failures_are_named(server, tavily, status, message):
    server.add("/search", Response({"detail": {"error": "No."}}, status))
    with pytest.raises(SearchError, match=message):
        await tavily.search(Query("tides"))
