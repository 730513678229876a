from datetime import date

import pytest

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.openalex import OpenAlex
from tests.support.server import Response

WORK = {
    "id": "https://openalex.org/W1",
    "doi": "https://doi.org/10.1/tides",
    "display_name": "Tides of <i>Europa</i>",
    "publication_date": "2024-03-05",
    "authorships": [{"author": {"display_name": "Odile Marsh"}}, {"author": None}],
    "abstract_inverted_index": {"the": [1, 3], "Ice": [0], "sea,": [2], "moon.": [4]},
}
BARE = {"id": "https://openalex.org/W2", "doi": None, "primary_location": {"landing_page_url": "https://a.test/"}}


async def test_search(server, http):
    server.add("/works", {"results": [WORK, BARE | {"display_name": "Bare", "abstract_inverted_index": None}]})
    openalex = OpenAlex(Settings.load(openalex_url=server.url, openalex_api_key="the-openalex-key"), http)
    abstract = "Ice the sea, the moon."
    assert await openalex.search(Query("What heats Europa?", since=date(2024, 1, 2), until=date(2024, 3, 5))) == [
        Hit("https://doi.org/10.1/tides", "Tides of Europa", abstract, "2024-03-05", "Odile Marsh", abstract),
        Hit("https://a.test/", "Bare"),
    ]
    [request] = server.requests
    assert request.query["search"] == "heats Europa"
    assert request.query["filter"] == "from_publication_date:2024-01-02,to_publication_date:2024-03-05"
    assert request.headers["authorization"] == "Bearer the-openalex-key" and "the-openalex-key" not in request.target


@pytest.mark.parametrize(
    ("key", "status", "said", "message"),
    [
        (None, 429, "Insufficient budget.", "allowance without a key is used up"),
        ("the-openalex-key", 429, "Insufficient budget.", "midnight UTC"),
        (None, 503, "Anonymous search is paused.", "rationing searches without a key; set OPENALEX_API_KEY"),
        ("the-openalex-key", 429, "Retry in five minutes.", "is throttling"),
        ("the-openalex-key", 403, "key_not_activated", "not active yet"),
    ],
)
async def test_what_no_short_wait_mends_is_named_and_not_tried_again(server, http, key, status, said, message):
    server.add("/works", Response({"message": said}, status, {"Retry-After": "300"}))
    with pytest.raises(SearchError, match=message):
        await OpenAlex(Settings.load(openalex_url=server.url, openalex_api_key=key), http).search(Query("tides"))
    assert len(server.requests) == 1
