import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.evidence.terms import share_held, terms, words


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Rivers’ floods—rising_fast, “6,650 km²”…", "en", " river flood rise fast 6 650 km2 "),
        ("长江Yangtze，全长", "zh", " 长江 yangtz 全长 "),
        ("half\ud83dof it", "en", " half of it "),
        ("— …", "en", "  "),
    ],
)
def test_terms_are_those_that_stored_indexes_hold(text, language, expected):
    assert terms(text, language) == expected


@settings(derandomize=True)
@given(st.text("abS1 _.'\n\x1f\xa0’—éΣд长江ก"))
def test_terms_are_cut_where_words_are(text):
    assert terms(text, "en").split() == [term for word in words(text) for term in terms(word, "en").split()]


def test_the_share_held_counts_whole_terms():
    held = terms("The ferries carry cars", "en")
    assert [share_held(wanted, held) for wanted in (["ferri", "car"], ["ferri", "ca"], [])] == [1, 0.5, 0]
