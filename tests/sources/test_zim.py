import asyncio
import contextlib
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.errors import Unreadable
from quoth.readers.formats import read_document
from quoth.sources.backend import Query
from quoth.sources.backends.mediawiki import Article, Disambiguation, Missing
from quoth.sources.zim import Archive

pytest.importorskip("libzim", reason="the zim extra is not installed")

from bench.zim import write_archive

pytestmark = pytest.mark.asyncio(loop_scope="module")

BODIES = {
    "Bay of Teal": """<table><tr><td><p><a href="Teal_(colour)">Boxed</a></p></td></tr></table>
        <p>The Bay of Teal is a bay, charted by <a href="./Mara_Venn#Life">Venn</a>, with a
        <a href="Teal_Point/Light">lighthouse</a>, <a href="Nowhere">reefs</a>, <a href="#Tides">tides</a> and an
        <a href="http://[odd">odd link</a>.</p><h2>Tides</h2><p>See <a href="Teal">Teal</a>.</p>""",
    "Mara Venn": "<p>Mara Venn (1801–1870) was a surveyor, born in Oakhaven. She charted the northern coast.</p>",
    "Teal Point/Light": '<p>A granite tower, lit in 1852, above the <a href="../Bay_of_Teal">bay</a>.</p>',
    "Teal (colour)": "<p>Teal is a colour between blue and green.</p>",
    "Teal": """<p>Teal may refer to:</p><ul><li><a href="Teal_(colour)">Teal (colour)</a>, a shade</li>
        <li><a href="Bay_of_Teal">Bay of Teal</a></li></ul>""",
    "Venn": '<p>Venn ist:</p><ul><li><a href="Mara_Venn">Mara Venn</a>, Vermesserin</li></ul><div id="disambigbox">',
    "Café 100%?": "<p>A café on the quay.</p>",
    "灯塔": "<p>灯塔是引导船只航行的建筑。</p>",
    "长城": "<p>长城全长两万多公里。</p>",
    **{f"Village {number}": f"<p>Village {number} lies on the coast.</p>" for number in range(20)},
}
PAGES = {
    title: f"<html><head><title>{title}</title></head><body>{body}</body></html>" for title, body in BODIES.items()
}
STUB = """<html><head><meta http-equiv="refresh" content="0;URL='./{}'" /></head><body></body></html>"""
PAGES |= {"Teal tides": STUB.format("Bay_of_Teal#Tides"), "chart.bin": b"\x00\x01"}
REDIRECTS = {"The Pathfinder": "Mara Venn", "Teal Bay": "Bay of Teal"}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("an archive") / "coast.zim", PAGES, REDIRECTS)


@pytest.fixture(scope="module")
def archive(path):
    with contextlib.closing(Archive(path)) as opened:
        yield opened


async def titles(archive, text, **options):
    return [hit.title for hit in await archive.search(Query(text, **options))]


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("In which town did Mara Venn grow up?", "Mara Venn"),
        ("When was the granite tower on the coast first switched on?", "Teal Point/Light"),
        ("who was the pathfinder", "Mara Venn"),
        ('How deep is the "Bay of Teal"?', "Bay of Teal"),
    ],
)
async def test_a_question_finds_its_article_though_some_words_are_not_in_it(archive, question, best):
    assert (await titles(archive, question))[0] == best


async def test_chinese_is_searched_without_spaces(archive):
    assert (await titles(archive, "长城到底有多长？", language="zh"))[0] == "长城"
    assert (await titles(archive, "什么建筑给船只指路？", language="zh"))[0] == "灯塔"


async def test_both_sides_of_a_comparison_are_found(archive):
    assert set(await titles(archive, "Is Mara Venn older than the granite tower?", limit=2)) == {
        "Mara Venn",
        "Teal Point/Light",
    }


async def test_a_hit_has_an_address_and_a_snippet_and_stands_once(archive):
    hits = await archive.search(Query("Teal Bay tides", limit=3))
    assert hits[0].url == f"{archive.url}/Bay_of_Teal"
    assert hits[0].snippet.startswith("The Bay of Teal is a bay")
    assert len({hit.url for hit in hits}) == 3


@pytest.mark.parametrize("text", ["", "?", "xylophone quasar"])
async def test_nothing_is_found_for_words_that_the_archive_lacks(archive, text):
    assert await titles(archive, text) == []


async def test_titles_serve_where_there_is_no_full_text_index(tmp_path):
    with contextlib.closing(Archive(write_archive(tmp_path / "a.zim", PAGES, REDIRECTS, full_text=False))) as archive:
        assert (await titles(archive, "Where was Mara Venn born?"))[0] == "Mara Venn"
        assert (await titles(archive, "What did Mara chart?"))[0] == "Mara Venn"
        assert await titles(archive, "granite") == []


async def test_searches_at_once_each_get_their_own_hits(archive):
    found = await asyncio.gather(*(titles(archive, f"Village {number}") for number in range(10, 20)))
    assert [each[0] for each in found] == [f"Village {number}" for number in range(10, 20)]


async def test_a_cancelled_search_leaves_the_archive_usable(archive):
    search = asyncio.create_task(titles(archive, "Village"))
    for _ in range(3):
        await asyncio.sleep(0)
    search.cancel()
    assert (await titles(archive, "surveyor")) == ["Mara Venn"]


@pytest.mark.parametrize("name", ["Bay_of_Teal", "Bay_of_Teal#Tides", "Teal_Bay", "Teal_tides"])
async def test_content_follows_redirects(archive, name):
    assert await archive.content(f"{archive.url}/{name}") == (
        f"{archive.url}/Bay_of_Teal",
        PAGES["Bay of Teal"].encode(),
    )


async def test_relative_links_and_odd_titles_lead_to_entries(archive):
    url, content = await archive.content(f"{archive.url}/Teal_Point/Light")
    (link,) = read_document(content, url).links
    assert (await archive.content(link.url))[0] == f"{archive.url}/Bay_of_Teal"

    page = await archive.page("Café 100%?", "en")
    assert page.url == f"{archive.url}/Caf%C3%A9_100%25%3F"
    assert await archive.content(page.url) == (page.url, page.html.encode())


@pytest.mark.parametrize("url", ["{}/Nowhere", "{}", "{}/", "{}x/Teal", "Teal", "{}/../coast.zim"])
async def test_an_absent_entry_is_unreadable(archive, url):
    with pytest.raises(Unreadable, match="no such entry"):
        await archive.content(url.format(archive.url))


@pytest.mark.parametrize("title", ["Bay of Teal", "Bay_of_Teal#Tides", "bay of teal", "BAY OF TEAL", "teal bay"])
async def test_a_page_comes_with_the_links_of_its_lead(archive, title):
    assert await archive.page(title, "en") == Article(
        "Bay of Teal", f"{archive.url}/Bay_of_Teal", PAGES["Bay of Teal"], ("Mara Venn", "Teal Point/Light")
    )


async def test_a_disambiguation_page_lists_its_options(archive):
    assert await archive.page("Teal", "en") == Disambiguation(
        "Teal", f"{archive.url}/Teal", (("Teal (colour)", "a shade"), ("Bay of Teal", ""))
    )
    assert (await archive.page("Venn", "de")).options == (("Mara Venn", "Vermesserin"),)


async def test_a_missing_page_names_similar_ones(archive):
    assert await archive.page("Mara", "en") == Missing(("Mara Venn",))
    assert await archive.page("Oakhaven harbour", "en") == Missing(("Mara Venn",))
    assert await archive.page(" ", "en") == Missing(())
    assert isinstance(await archive.page("chart.bin", "en"), Missing)


@given(
    st.text() | st.lists(st.sampled_from(["Teal", "OR", "NOT", '"', "(", "*", "-", "\0", "\ud800", " "])).map("".join)
)
async def test_any_text_can_be_searched_and_looked_up(archive, text):
    assert len(await titles(archive, text, limit=2)) <= 2
    assert isinstance(await archive.page(text, "en"), Article | Disambiguation | Missing)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: b"<html>" * 99, lambda data: data[: len(data) // 2]])
async def test_a_damaged_archive_is_unreadable(path, tmp_path, damage):
    (tmp_path / "bad.zim").write_bytes(damage(path.read_bytes()))
    with (
        contextlib.closing(Archive(tmp_path / "bad.zim")) as bad,
        pytest.raises(Unreadable, match=r"bad\.zim is damaged"),
    ):
        await titles(bad, "Teal")


async def test_one_damaged_entry_spares_the_others(path, tmp_path):
    data = bytearray(path.read_bytes())
    # The 16 bytes before an entry's path start with the number of its MIME type.
    entry = data.index(b"Mara_Venn\0Mara Venn\0") - 16
    data[entry : entry + 2] = (999).to_bytes(2, "little")
    (tmp_path / "bad.zim").write_bytes(data)
    with contextlib.closing(Archive(tmp_path / "bad.zim")) as bad:
        with pytest.raises(Unreadable, match=r"bad\.zim is damaged"):
            await bad.page("Mara Venn", "en")
        assert (await bad.page("Teal (colour)", "en")).title == "Teal (colour)"


async def test_a_reader_that_dies_is_reported_and_replaced(path):
    with contextlib.closing(Archive(path)) as archive:
        search = asyncio.create_task(titles(archive, "surveyor"))
        await asyncio.sleep(0)
        archive.close()  # Kills the process, as an abort in libzim would.
        with pytest.raises(Unreadable, match="crashed its reader"):
            await search
        assert await titles(archive, "surveyor") == ["Mara Venn"]


async def test_a_file_that_has_gone_is_unreadable(tmp_path):
    with (
        contextlib.closing(Archive(tmp_path / "gone.zim")) as gone,
        pytest.raises(Unreadable, match="cannot be opened"),
    ):
        await titles(gone, "Teal")


async def test_without_libzim_the_error_says_how_to_get_it(archive, monkeypatch):
    monkeypatch.setitem(sys.modules, "libzim", None)
    with pytest.raises(Unreadable, match=r'pip install "\.\[zim\]"'):
        await titles(archive, "Teal")
