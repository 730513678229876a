from datetime import date
from urllib.parse import parse_qsl

import pytest

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backend import Query
from quoth.sources.backends.pubmed import PubMed
from tests.support.server import Response

SEARCH, FETCH = "/entrez/eutils/esearch.fcgi", "/entrez/eutils/efetch.fcgi"
KEY = "the-pubmed-key"
RECORDS = """<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">11</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2024</Year><Month>Mar</Month><Day>5</Day></PubDate></JournalIssue></Journal>
  <ArticleTitle>Salt and <i>E. coli</i>.</ArticleTitle>
  <Abstract><AbstractText Label="METHODS">We grew 10<sup>5</sup> cells.</AbstractText>
    <AbstractText Label="RESULTS">Fewer lived (p&lt;0.05).</AbstractText></Abstract>
  <AuthorList><Author><LastName>Marsh</LastName><ForeName>Odile</ForeName></Author>
    <Author><CollectiveName>The Salt Group</CollectiveName></Author></AuthorList>
</Article></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>22</PMID>
  <Book><BookTitle>Brines</BookTitle><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></Book>
</BookDocument></PubmedBookArticle>
<PubmedArticle/>
</PubmedArticleSet>"""


@pytest.fixture
def pubmed(server, http):
    return PubMed(Settings.load(pubmed_url=server.url, pubmed_api_key=KEY), http)


def form(request):
    return dict(parse_qsl(request.body.decode()))


async def test_papers_come_in_the_order_of_the_search(server, pubmed):
    server.add(SEARCH, {"esearchresult": {"idlist": ["22", "33", "11"]}})
    server.add(FETCH, RECORDS)
    book, article = await pubmed.search(Query("Does salt kill bacteria?"))
    assert (book.url, book.title, book.published, book.text) == (
        "https://pubmed.ncbi.nlm.nih.gov/22/",
        "Brines",
        "1998",
        None,
    )
    assert (article.title, article.published, article.author) == (
        "Salt and E. coli.",
        "2024-03-05",
        "Odile Marsh, The Salt Group",
    )
    assert article.text == "METHODS: We grew 10^5 cells.\n\nRESULTS: Fewer lived (p<0.05)."
    assert all(form(request)["api_key"] == KEY and KEY not in request.target for request in server.requests)


async def test_nothing_found_even_when_relaxed(server, pubmed):
    server.add(SEARCH, {"esearchresult": {"count": "0", "idlist": []}})
    assert await pubmed.search(Query("Does salt kill?", since=date(2024, 1, 2))) == []
    sent = [(asked["term"], asked["mindate"], asked["maxdate"]) for asked in map(form, server.requests)]
    assert sent == [("salt kill", "2024/01/02", "3000/01/01"), ("salt OR kill", "2024/01/02", "3000/01/01")]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"esearchresult": {"ERROR": f"Search Backend failed for {KEY}"}}, "Search Backend failed"),
        (Response({"error": "API key invalid", "api-key": KEY}, 400), "check PUBMED_API_KEY"),
        ({"esearchresult": {}}, "unexpected form"),
    ],
)
async def test_failures_are_named_without_the_key(server, pubmed, reply, message):
    server.add(SEARCH, reply)
    with pytest.raises(SearchError, match=message) as failure:
        await pubmed.search(Query("salt"))
    assert KEY not in str(failure.value)
