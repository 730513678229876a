import json

import pytest

from quoth.readers.cited import read_cited
from quoth.readers.decoding import decode
from quoth.readers.formats import read_document
from tests.support.server import Response
from tests.support.world import cli

CHINESE = "长江是亚洲最长的河流，全长约六千三百公里。"
RUSSIAN = "Волга является самой длинной рекой в Европе."
POLISH = "Wisła jest najdłuższą rzeką w Polsce, a jej źródła leżą w Beskidzie Śląskim."
GERMAN = "Die Brücke über den Fluss kostete 5 € – für größere Wagen 8 €."


@pytest.mark.parametrize("rows", [3, 200])
@pytest.mark.parametrize(("name", "amount"), [("Koch", "{},50 €"), ("Müller", "€{}.50"), ("Smith", "£{}.50")])
def test_a_windows_table_keeps_its_currency(amount, name, rows):
    lines = [f"{name};{amount.format(100 + 7 * row)}" for row in range(rows)]
    document = read_document("\r\n".join(["Customer;Total", *lines]).encode("cp1252"), "file:///sales.csv")
    assert [block.text for block in document.blocks] == [line.replace(";", " | ") for line in lines]


@pytest.mark.parametrize("rows", [3, 200])
@pytest.mark.parametrize("amount", ["{}", "{},50 €"])
@pytest.mark.parametrize("names", ["Łódź Wrocław Gdańsk", "Łukasz Michał Dąbrowski", "Dvořák Černý Růžička"])
def test_a_central_european_table_keeps_its_letters(names, amount, rows):
    text = "Name;Total\n" + "".join(f"{names.split()[row % 3]};{amount.format(100 + 7 * row)}\n" for row in range(rows))
    assert decode(text.encode("cp1250")) == text


def test_a_chinese_page_that_is_mostly_markup_is_detected():
    page = '<div class="row"><a href="/news/index.html"></a></div>\n' * 20 + f"{CHINESE}1954年"
    assert decode(page.encode("gbk")) == page


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((encoding, GERMAN) for encoding in ("cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
        ("mac-roman", "Die Brücke über den Fluss ist für größere Wagen gesperrt."),
        ("cp1250", POLISH),
        ("iso8859-2", POLISH),
        ("cp1251", RUSSIAN),
        ("koi8-r", RUSSIAN),
        ("gbk", CHINESE),
        ("big5", "長江是亞洲最長的河流，全長約六千三百公里。"),
        ("shift_jis", "富士山は日本で最も高い山で、静岡県と山梨県にまたがる。"),
        ("euc-kr", "한강은 대한민국의 중부를 흐르는 강이다."),
    ],
)
def test_an_undeclared_encoding_is_detected(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_late_character_is_enough(encoding):
    text = "The ferry leaves at noon.\n" * 20_000 + "It costs 5 €."
    assert read_document(text.encode(encoding), "file:///a.txt").text.endswith("It costs 5 €.")


@pytest.mark.parametrize(
    ("charset", "encoding", "text"),
    [
        ("ISO-8859-1", "cp1252", "René,£177 – paid"),
        ('"windows-1250"', "cp1250", "Ł177"),
        ("iso-8859-15", "iso8859-15", "177 €"),
        ("cp850", "cp850", "Müller"),
        ("gb2312", "gbk", "镕"),
        ("shift_jis", "cp932", "髙橋"),
        ("euc-kr", "cp949", "똠방"),
    ],
)
def test_a_declared_charset_decides(charset, encoding, text):
    assert decode(text.encode(encoding), f"text/plain; charset={charset}") == text


@pytest.mark.parametrize(
    ("charset", "encoding", "text"),
    [
        ("iso-8859-1", "gbk", CHINESE),
        ("utf-8", "cp1251", RUSSIAN),
        ("iso-8859-1", "utf-8", GERMAN),
        ("utf-8", "cp1252", GERMAN),
        ("gbk", "utf-8", CHINESE),
        ("windows-1251", "utf-16", RUSSIAN),
        ("none", "cp1252", GERMAN),
        ("zlib", "cp1252", GERMAN),
    ],
)
def test_a_false_charset_is_overruled(charset, encoding, text):
    assert decode(text.encode(encoding), f"text/plain; charset={charset}") == text


def test_a_false_meta_tag_is_overruled():
    page = f'<html><meta charset="iso-8859-1"><p>{CHINESE}'
    assert read_document(page.encode("gbk"), "file:///a.html").text == CHINESE


def test_a_broken_byte_spoils_only_itself():
    assert decode(CHINESE.encode("gbk") + b"\xff 1", "text/plain; charset=gbk") == f"{CHINESE}\ufffd 1"


@pytest.mark.parametrize("report", ["It costs 5 €.", "<html><p>It costs 5 €."])
def test_a_report_to_check_is_decoded_by_its_charset(report):
    cited = read_cited(report.encode("iso8859-15"), "https://example.org/a", "text/plain; charset=iso-8859-15")
    assert cited.markdown.strip() == "It costs 5 €."


def test_a_served_file_is_decoded_by_its_charset(server):
    """In ISO-8859-15, € has the byte of ¤, so nothing but the header tells."""
    files = {
        "text/csv": "Port;Fee\nBrest;5 €\n",
        "text/plain": "Brest asks 5 €",
        "text/markdown": "Brest asks *5 €*",
        "application/json": '{"Brest": "5 €"}',
        "text/html": "<html><p>Brest asks 5 €",
    }
    urls = [
        server.add(f"/{kind}", Response(text.encode("iso8859-15"), 200, {"Content-Type": f"{kind}; charset=latin9"}))
        for kind, text in files.items()
    ]
    done = cli("read", *urls, "--allow-host", "127.0.0.1", "--json")
    assert [json.loads(line)["text"].splitlines()[-1] for line in done.stdout.splitlines()] == [
        "Brest | 5 €",
        "Brest asks 5 €",
        "Brest asks 5 €",
        "Brest: 5 €",
        "Brest asks 5 €",
    ]
