import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.errors import Unreadable
from quoth.readers.json import read
from tests.support.documents import rows_of, texts_of


def test_values_stand_under_their_paths_as_written():
    document = read('{"title": "Tides", "port": {"high": 7.10, "open": true, "tags": ["a", 1e3], "end": null}}', "")
    assert document.title == "Tides"
    assert texts_of(document)[1:] == ["port.high: 7.10", "port.open: true", "port.tags: a, 1e3", "port.end: null"]


def test_flat_records_are_a_table():
    document = read('{"ports": [{"name": "Hull", "high": 6.4}, {"high": 7.1, "name": "Brest", "pier": 2}]}', "")
    header = "ports\nname | high | pier"
    assert rows_of(document) == [(header, "Hull | 6.4 |"), (header, "Brest | 7.1 | 2")]


@pytest.mark.parametrize("data", ['\ufeff{"a": 1}\r\n\r\n{"a": 2}\r\n', '[["a"], [1], [2]]'])
def test_lines_and_rows_are_tables_too(data):
    assert rows_of(read(data, "")) == [("a", "1"), ("a", "2")]


def test_nested_records_and_long_texts_keep_their_paths():
    data = json.dumps([{"a": {"b": 1}}, {"a": "word " * 200 + "\n\nEnd."}])
    assert texts_of(read(data, ""))[::2] == ["[0].a.b: 1", "[1].a: End."]


def test_json_with_comments_is_still_read():
    assert '"high": 7.1' in read('{\n// metres\n"high": 7.1,\n}', "").text


def test_half_a_character_is_replaced():
    assert texts_of(read(r'{"a": "x\ud83d"}', "")) == ["a: x\ufffd"]


@pytest.mark.parametrize("depth", [150, 100_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(Unreadable, match="deeper than 100"):
        read("[" * depth + "]" * depth, "")


@given(
    st.recursive(
        st.integers(100, 999),
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
    )
)
def test_no_value_is_lost(value):
    numbers = []
    json.loads(json.dumps(value), parse_int=numbers.append)
    text = read(json.dumps(value), "").text
    assert all(number in text for number in numbers)
