import asyncio
import re
import threading
import time

import pytest

from quoth.errors import SearchError
from quoth.evidence.language import detect_language
from quoth.settings import Settings
from quoth.sources.backend import Query
from quoth.sources.backends.mediawiki import Disambiguation, MediaWiki, Missing
from quoth.sources.backends.mediawiki import api as wiki_api
from quoth.sources.backends.mediawiki.api import WikiApi
from quoth.sources.backends.wikipedia import Wikipedia
from tests.support.mediawiki import running_wiki
from tests.support.server import Response

LIGHTHOUSE = "Skerry Point Lighthouse"


@pytest.fixture(scope="module")
def real():
    with running_wiki() as running:
        yield running


@pytest.fixture
async def connect(http):
    clients = []

    def to(url, contact=None, **settings):
        clients.append(MediaWiki(Settings.load(wikipedia_api_url=url, quoth_contact=contact, **settings), http))
        return clients[-1]

    yield to
    for client in clients:
        await client.aclose()


@pytest.fixture
def wiki(real, connect):
    return connect(real.api_url)


class TestOnARealWiki:
    async def test_an_article(self, wiki, real):
        page = await wiki.page(LIGHTHOUSE, "en")
        assert (page.title, page.url) == (LIGHTHOUSE, f"{real.url}/index.php/Skerry_Point_Lighthouse")
        assert "41 m" in page.html and "Register of Lights" in page.html and "action=edit&amp;section" not in page.html
        assert page.links == ("Harrow Island", "Bay of Teal", "Ansel Quill")

    @pytest.mark.parametrize(
        ("asked", "title", "requests"),
        [
            ("Port_Wren", "Port Wren", 1),
            ("Skerry Light", LIGHTHOUSE, 1),
            ("Odile Marsh", "Odile Marsh", 1),
            ("灯塔", "灯塔", 1),
            ("ansel QUILL", "Ansel Quill", 3),
            ("bay of teal", "Bay of Teal", 3),
        ],
    )
    async def test_titles(self, wiki, real, asked, title, requests):
        await wiki.page("Harrow", "en")
        before = len(real.requests)
        for _ in range(2):
            page = await wiki.page(asked, "en")
        assert (page.title, bool(page.html), len(real.requests) - before) == (title, True, requests)

    async def test_a_disambiguation_page(self, wiki, real):
        options = (
            ("Harrow Island", "an island in the Bay of Teal"),
            (LIGHTHOUSE, "also called Harrow Light"),
            ("Port Wren", "Harrow, a ship built in Port Wren"),
        )
        for _ in ("from the wiki", "from the cache"):
            assert await wiki.page("Harrow", "en") == Disambiguation("Harrow", f"{real.url}/index.php/Harrow", options)

    @pytest.mark.parametrize(("asked", "near"), [("Skerry Point", LIGHTHOUSE), ("Quill (engineer)", "Ansel Quill")])
    async def test_a_missing_page_has_near_titles(self, wiki, asked, near):
        assert (await wiki.page(asked, "en")).similar[0] == near

    @pytest.mark.parametrize("asked", ["Zzyzx", "", "|", "zz<zz", "[[]]", "Special:Random", "z" * 9000])
    async def test_titles_that_lead_nowhere(self, wiki, asked):
        assert await wiki.page(asked, "en") == Missing(())

    async def test_chinese_in_either_script(self, connect):
        with running_wiki(language="zh") as chinese:
            wiki = connect(chinese.api_url)
            page = await wiki.page("燈塔", "zh")
            assert (page.title, page.links) == ("灯塔", ("Harrow Island",)) and "灯光在夜间可见" in page.html
            assert (await wiki.search("什么建筑为船只导航？", "zh", 3))[0].title == "灯塔"

    @pytest.mark.parametrize(
        ("question", "title"),
        [
            ("Who designed the Skerry Point Lighthouse?", LIGHTHOUSE),
            ("How many people live on Harrow Island?", "Harrow Island"),
            ("Which fishing town dates from 1790?", "Port Wren"),
        ],
    )
    async def test_a_question_finds_its_page(self, wiki, question, title):
        assert (await wiki.search(question, "en", 3))[0].title == title

    @pytest.mark.parametrize("text", ["zzyzx qwerty", "?"])
    async def test_nothing_found(self, wiki, text):
        assert await wiki.search(text, "en", 3) == []

    async def test_the_back_end_gives_addresses_that_open(self, real, http):
        [hit] = await Wikipedia(Settings.load(wikipedia_api_url=real.api_url), http).search(
            Query("a well-known shanty")
        )
        assert (hit.title, hit.snippet, hit.published) == (
            "Salt & Tar? (song)",
            "Salt & Tar? is a well-known shanty.",
            "2024-03-05",
        )
        assert b"shanty" in (await http.download(hit.url)).path.read_bytes()


def parsed(request):
    return {"parse": {"title": request.query["page"], "text": "<p>Text.</p>", "links": [], "properties": {}}}


@pytest.fixture
def api(server, monkeypatch):
    """A scripted wiki that is treated as one of Wikimedia's."""
    monkeypatch.setattr(wiki_api, "WIKIMEDIA", re.compile(re.escape("127.0.0.1")))
    return server.add("/api.php", parsed)


@pytest.fixture
def gate(server, api):
    """Holds back the pages whose titles start with "Slow" until it is set."""
    opened = threading.Event()

    def answer(request):
        if request.query["page"].startswith("Slow"):
            opened.wait()
        return parsed(request)

    server.add("/api.php", answer)
    yield opened
    opened.set()


def asked_for(server):
    return [request.query["page"] for request in server.requests]


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.005)


class TestCache:
    async def test_a_page_serves_other_clients_for_a_day(self, server, api, connect, monkeypatch):
        assert await connect(api).page("Tide", "en") == await connect(api).page("Tide", "en")
        assert asked_for(server) == ["Tide"]
        tomorrow = time.time() + 86_401
        monkeypatch.setattr(time, "time", lambda: tomorrow)
        await connect(api).page("Tide", "en")
        assert asked_for(server) == ["Tide", "Tide"]

    async def test_a_damaged_file_is_a_miss(self, api, connect):
        page = await connect(api).page("Tide", "en")
        [body] = (Settings.load().cache_dir / "wiki").glob("*.body")
        body.write_text('{"title": "Ti')
        assert await connect(api).page("Tide", "en") == page

    async def test_simultaneous_requests_are_made_once(self, server, api, connect):
        wiki = connect(api)
        await asyncio.gather(*(wiki.page("Tide", "en") for _ in range(4)))
        assert asked_for(server) == ["Tide"]

    async def test_one_reader_leaving_does_not_stop_another(self, server, api, connect, gate):
        wiki = connect(api)
        leaves, stays = (asyncio.create_task(wiki.page("Slow", "en")) for _ in range(2))
        await until(lambda: server.requests)
        leaves.cancel()
        gate.set()
        assert (await stays).title == "Slow"


class TestPrefetch:
    async def test_each_page_is_asked_for_once(self, server, api, connect, gate):
        wiki = connect(api, "me@example.org")
        wiki.prefetch(["Moon", "Slow"], "en")
        await until(lambda: len(server.requests) == 2)
        pages = asyncio.gather(wiki.page("Moon", "en"), wiki.page("Slow", "en"))
        gate.set()
        assert [page.title for page in await pages] == asked_for(server) == ["Moon", "Slow"]

    async def test_it_gives_its_place_to_a_real_look_up(self, server, api, connect, gate):
        wiki = connect(api, "me@example.org", quoth_rate_share=0.6)
        wiki.prefetch(["Slow"], "en")
        await until(lambda: server.requests)
        assert (await asyncio.wait_for(wiki.page("Tide", "en"), 10)).title == "Tide"

    async def test_a_guess_that_somebody_waits_for_keeps_its_place(self, server, api, connect, gate):
        wiki = connect(api, "me@example.org", quoth_rate_share=0.6)
        wiki.prefetch(["Slow"], "en")
        await until(lambda: server.requests)
        pages = asyncio.gather(wiki.page("Slow", "en"), wiki.page("Tide", "en"))
        await asyncio.sleep(0.02)
        gate.set()
        assert [page.title for page in await pages] == asked_for(server) == ["Slow", "Tide"]

    async def test_a_small_allowance_has_nothing_to_spare(self, server, api, connect):
        wiki = connect(api)
        wiki.prefetch(["Moon"], "en")
        await wiki.page("Tide", "en")
        assert asked_for(server) == ["Tide"]

    async def test_closing_cancels_it(self, server, api, connect, gate):
        before = asyncio.all_tasks()
        wiki = connect(api, "me@example.org")
        wiki.prefetch(["Slow", "Moon"], "en")
        await until(lambda: server.requests)
        await wiki.aclose()
        assert (asyncio.all_tasks(), asked_for(server)) == (before, ["Slow"])


class TestWikimedia:
    @pytest.mark.parametrize(
        ("url", "contact", "allowed"),
        [
            (None, None, 10),
            ("https://de.wiktionary.org/w/api.php", "me", 200),
            ("http://127.0.0.1/api.php", None, None),
        ],
    )
    async def test_whose_requests_are_rationed(self, http, url, contact, allowed):
        limiter = WikiApi(Settings.load(wikipedia_api_url=url, quoth_contact=contact), http).limiter
        assert (limiter and limiter.remaining) == allowed

    async def test_the_language_picks_the_wikipedia_and_no_other_host(self, http):
        api = WikiApi(Settings.load(), http)
        assert await api.article_url_template("zh") == "https://zh.wikipedia.org/wiki/$1"
        with pytest.raises(SearchError, match="not a language code"):
            api.url("a.test/")

    async def test_three_at_once(self, server, api, connect, gate):
        wiki = connect(api)
        pages = asyncio.gather(*(wiki.page(f"Slow {number}", "en") for number in range(5)))
        await until(lambda: len(server.requests) >= 3)
        await asyncio.sleep(0.05)
        assert len(server.requests) == 3
        gate.set()
        assert len(await pages) == 5

    async def test_lag_is_waited_out(self, server, api, connect):
        lag = Response(
            {"error": {"code": "maxlag", "info": "Lagged"}}, 200, {"MediaWiki-API-Error": "maxlag", "Retry-After": "0"}
        )
        server.add("/api.php", lambda request: lag if len(server.requests) == 1 else parsed(request))
        assert (await connect(api).page("Tide", "en")).title == "Tide"
        assert server.requests[0].query["maxlag"] == "5"
        assert server.requests[0].headers["user-agent"].startswith("quoth/")

    async def test_a_search_is_relaxed_once(self, server, api, connect):
        found = [{"title": "Tide", "snippet": 'The <span class="searchmatch">moon</span>'}]
        server.add(
            "/api.php", lambda request: {"query": {"search": found if " OR " in request.query["srsearch"] else []}}
        )
        [hit] = await connect(api).search("What causes tides?", "en", 5)
        assert (hit.url, hit.snippet) == (f"{server.url}/wiki/Tide", "The moon")
        assert [request.query["srsearch"] for request in server.requests] == ["causes tides", "causes OR tides"]

    @pytest.mark.parametrize(
        ("reply", "message"),
        [
            (Response("Slow down", 429, {"Retry-After": "60"}), "set QUOTH_CONTACT"),
            ({"error": {"code": "readapidenied", "info": "You need read permission."}}, "need read permission"),
            (Response("Nothing here", 404), "should end in api.php"),
            ("<html>Main page</html>", "not JSON"),
            ({"parse": {"title": "Tide"}}, "unexpected form"),
        ],
    )
    async def test_a_failure_is_not_a_missing_page(self, server, api, connect, reply, message):
        server.add("/api.php", reply)
        with pytest.raises(SearchError, match=message):
            await connect(api).page("Tide", "en")


@pytest.mark.parametrize(
    ("question", "edition"),
    [
        ("Van Gogh birthplace?", "en"),
        ("Per capita GDP Norway?", "en"),
        ("Wer baute Rom?", "de"),
        ("Яка столиця України?", "uk"),
        ("پایتخت ایران کجاست؟", "fa"),
    ],
)
async def test_a_question_picks_its_edition_of_wikipedia(http, question, edition):
    url = WikiApi(Settings.load(), http).url(detect_language(question))
    assert url == f"https://{edition}.wikipedia.org/w/api.php"
