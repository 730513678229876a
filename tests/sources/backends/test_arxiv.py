from datetime import date

import pytest

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends import arxiv as module

ENTRY = """<entry><id>http://arxiv.org/abs/2403.00001v2</id><published>2024-03-05T16:02:02-05:00</published>
<title>Tides of
  icy moons</title><summary> We find $a&lt;b$
in all. </summary>{}</entry>""".format("".join(f"<author><name>{name}</name></author>" for name in "ABCD"))
ERROR = "<entry><id>http://arxiv.org/api/errors#bad</id><title>Error</title><summary>bad field</summary></entry>"


def feed(entries=""):
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title>{entries}</feed>'


@pytest.fixture
def arxiv(server, http, monkeypatch):
    monkeypatch.setattr(module, "INTERVAL", 0)
    return module.Arxiv(Settings.load(arxiv_url=server.url), http)


async def test_a_question_finds_papers(server, arxiv):
    server.add("/api/query", feed("<entry/>" + ENTRY))
    abstract = "We find $a<b$ in all."
    assert await arxiv.search(Query("What heats ice-rich moons?")) == [
        Hit(
            "https://arxiv.org/abs/2403.00001v2",
            "Tides of icy moons",
            abstract,
            "2024-03-05",
            "A, B, C et al.",
            abstract,
        )
    ]
    assert [request.query["search_query"] for request in server.requests] == [
        'all:heats AND all:"ice-rich" AND all:moons'
    ]


async def test_the_words_are_relaxed_and_the_dates_are_not(server, arxiv):
    server.add("/api/query", lambda request: feed(ENTRY if " OR " in request.query["search_query"] else ""))
    assert len(await arxiv.search(Query("icy moons", since=date(2024, 1, 2), until=date(2024, 3, 5)))) == 1
    sent = "(all:icy OR all:moons) AND submittedDate:[202401020000 TO 202403052359]"
    assert server.requests[1].query["search_query"] == sent


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (feed(ERROR), "refused the query: bad field"),
        ("<html/>", "unexpected form"),
        (feed(ENTRY)[:90], "unexpected form"),
    ],
)
async def test_failures_are_named(server, arxiv, reply, message):
    server.add("/api/query", reply)
    with pytest.raises(SearchError, match=message):
        await arxiv.search(Query("tides"))
