import html
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.errors import SearchError
from quoth.sources.backend import Hit
from quoth.sources.backends.hits import hit, iso_date, parse_records, plain, required_field


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('The <span class="searchmatch">tide</span>s &amp; <B>moon</B>', "The tides & moon"),
        ("one<br/>two<p>three</p>\n four", "one two three four"),
        ("10<sup>5</sup> cells of H<sub>2</sub>O", "10^5 cells of H2O"),
        ("Vec<T> where a<b and c>d", "Vec<T> where a<b and c>d"),
        ("the &lt;b&gt; element", "the <b> element"),
        (None, ""),
    ],
)
def test_plain(markup, text):
    assert plain(markup) == text


@given(st.text())
def test_escaped_text_comes_back_whole(text):
    assert plain(f"<b>{html.escape(text)}</b>") == " ".join(text.split())


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-05",
        "2024-03-05T09:26:19Z",
        "2024-03-05 09:26:19",
        "Mar 5, 2024",
        "5 Mar 2024",
        "Tue, 05 Mar 2024 17:00:00 GMT",
    ],
)
def test_dates(written):
    assert iso_date(written) == "2024-03-05"


def test_relative_dates():
    assert iso_date("3 days ago") == (date.today() - timedelta(3)).isoformat()


@pytest.mark.parametrize("written", ["2 months ago", "2024-13-45", "", None, 1700000000])
def test_what_names_no_day_is_no_date(written):
    assert iso_date(written) is None


def read(record):
    return hit(record["url"], record.get("title"), text=record.get("text"))


def test_malformed_records_are_skipped():
    records = [None, {}, {"url": 5}, {"url": "javascript:go()"}, {"url": "http://a.test", "title": ["x"]}]
    assert parse_records([*records, {"url": "http://a.test", "text": " "}], read) == [
        Hit("http://a.test", "http://a.test")
    ]


JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "words", "https://a.test"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["results", "url", "title", "text"]), inner),
    max_leaves=8,
)


@given(JSON)
def test_any_reply_gives_hits_or_a_search_error(reply):
    try:
        hits = parse_records(required_field(reply, "results"), read)
    except SearchError as error:
        assert "unexpected form" in str(error)
    else:
        assert bool(hits) == bool(reply["results"])
