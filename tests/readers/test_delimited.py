import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.readers.decoding import decode
from quoth.readers.delimited import read
from quoth.readers.tables import row_text
from tests.support.documents import rows_of, texts_of


def rows(text, encoding="utf-8"):
    return rows_of(read(decode(text.encode(encoding)), ""))


@pytest.mark.parametrize(
    "text",
    [
        'Port,Height\nBrest,"7,10"\nHull,"6,4"\n',
        "Port;Height\r\nBrest;7,10\r\nHull;6,4",
        "Port\tHeight\rBrest\t7,10\rHull\t6,4\r",
        "Port|Height\nBrest|7,10\nHull|6,4\n",
        "\ufeffsep=:\nPort:Height\nBrest:7,10\nHull:6,4\n",
        'Port, Height\nBrest, "7,10"\nHull, "6,4"\n',
        "\n\n;Port;Height;\n;;;\n;Brest;7,10;\n\n;Hull;6,4;\n;;;\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_usual_spelling_gives_the_same_rows(text, encoding):
    assert rows(text, encoding) == [("Port | Height", "Brest | 7,10"), ("Port | Height", "Hull | 6,4")]


def test_ragged_rows_keep_every_cell():
    assert [text for _, text in rows("a,b,c\n1,2\n3,4,5,6\n007,1e3,=A1\n")] == [
        "1 | 2",
        "3 | 4 | 5 | 6",
        "007 | 1e3 | =A1",
    ]


def test_a_stray_quote_swallows_no_rows():
    found = rows('name,size\n"Big one,12\nSmall,3\n"Odd, rare",4\n"Hi" there,5\n')
    assert [text for _, text in found] == ['"Big one | 12', "Small | 3", "Odd, rare | 4", '"Hi" there | 5']


def test_one_column_is_not_cut_at_a_comma():
    assert ("Name", "Lee, Ann") in rows("Name\nBo\nLee, Ann\nCy\nDi\n")


def test_a_cell_may_be_very_long():
    assert rows("id,text\n1," + "x" * 200_000) == [("id | text", "1 | " + "x" * 200_000)]


def test_a_header_alone_is_kept():
    assert texts_of(read("Port,Height\n", "")) == ["Port | Height"]


@given(st.lists(st.text('ab1 ,;"|\t\n', max_size=8), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(notes, separator):
    table = [[f"row{index}", f"x{note}", "1.5"] for index, note in enumerate(notes)]
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows([["id", "note", "size"], *table])
    assert rows(output.getvalue()) == [("id | note | size", row_text(row)) for row in table]
