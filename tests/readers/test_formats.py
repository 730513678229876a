import contextlib
import gzip
import io
import struct
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from PIL import Image

from quoth.errors import Unreadable
from quoth.readers.decoding import Content
from quoth.readers.formats import SUFFIXES, read_document
from quoth.readers.kinds import kind_of
from tests.support.documents import make_docx, make_pdf, make_zip, saved

PDF = make_pdf(["Tides rise twice a day."])
DOCX = make_docx("<p><r><t>Tides rise twice a day.</t></r></p>")
PAGE = b"<!-- cached --><!DOCTYPE html><html><body><p>Tides rise twice a day.</p></body></html>"
MARKDOWN = b'<p align="center"><img src="logo.png"></p>\n\n# Tides\n\nSee [the table](https://example.org).\n'
CSV = b"port,height\nBrest,7.1\nHull,6.4\n"


def workbook():
    book = Workbook()
    book.active.append(["Tides rise twice a day."])
    return saved(book)


def picture(kind):
    output = io.BytesIO()
    Image.new("RGB", (8, 8)).save(output, kind)
    return output.getvalue()


def old_office(*streams):
    return b"\xd0\xcf\x11\xe0".ljust(512, b"\0") + b"".join(s.encode("utf-16-le").ljust(128, b"\0") for s in streams)


def declaring_size(archive, size):
    field = archive.index(b"PK\1\2") + 24
    return archive[:field] + struct.pack("<I", size) + archive[field + 4 :]


@pytest.mark.parametrize(("name", "content_type"), [("", ""), ("a.md", "text/html"), ("a.csv", "image/png")])
@pytest.mark.parametrize(
    "data",
    [PDF, b"<b>Notice</b>\n" + PDF, DOCX, workbook(), PAGE, gzip.compress(PDF), b'["Tides rise twice a day."]'],
    ids=["pdf", "late pdf", "docx", "xlsx", "html", "gzip", "json"],
)
def test_the_content_outweighs_name_and_type(data, name, content_type):
    assert read_document(data, f"https://example.org/{name}", content_type).text.endswith("Tides rise twice a day.")


@pytest.mark.parametrize(
    ("data", "suffix", "content_type", "kind"),
    [
        (MARKDOWN, ".md", "", "markdown"),
        (MARKDOWN, "", "text/plain", "markdown"),
        (b"<div>Hello</div>", ".txt", "", "html"),
        (b"Warning: no cache<br><p>Hello</p>", "", "text/html; charset=utf-8", "html"),
        (b"Only words.", ".pdf", "text/html", "text"),
        (b"A PDF starts with %PDF-1.7\nand goes on.", "", "", "text"),
        (CSV, "", "application/vnd.ms-excel", "delimited"),
        (CSV.decode().encode("utf-16"), ".txt", "", "delimited"),
        (b"Well, one.\nThen, two.\nLast, three.\n", ".txt", "", "text"),
        (b"2024-01-05 10:00:01,120 INFO up\n" * 5, ".log", "", "text"),
        (b"\x1b[32mok\x1b[0m all is well\n" * 5, "", "", "text"),
        (b'{"a": 1}\n{"a": 2}\n', ".csv", "", "json"),
        (b"[1] Smith, 2020.\n[2] Jones, 2021.", "", "", "text"),
    ],
)
def test_text_formats_are_told_apart(data, suffix, content_type, kind):
    assert kind_of(Content(data, content_type), suffix) == kind


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (gzip.compress(b""), "empty"),
        (make_docx("<p/>"), "no text"),
        (picture("PNG"), "image.*OCR"),
        (picture("JPEG"), "image.*OCR"),
        (b"ID3\3" + bytes(200), "transcript"),
        (bytes(range(256)) * 4, "binary"),
        (rb"{\rtf1 Hello}", r"save it as \.docx"),
        (old_office("WordDocument", "Workbook"), r"save it as \.docx"),
        (old_office("PowerPoint Document"), r"save it as \.pptx"),
        (old_office("EncryptedPackage"), "without the password"),
        (old_office("Workbook"), "damaged"),
        (make_zip({"notes.txt": "Hello"}), "unpack it"),
        (make_zip({"mimetype": "application/vnd.oasis.opendocument.text"}), "OpenDocument"),
        (DOCX[:-40], "damaged"),
        (make_docx("<p>"), "damaged"),
        (PDF[:200], "damaged"),
        (gzip.compress(PDF)[:-30], "damaged"),
        (declaring_size(DOCX, 2_000_000_000), "unpacks to more than 1000 MB"),
        (gzip.compress(bytes(1_000_000)) * 101, "unpacks to more than 100 MB"),
        (make_docx("<sdt>" * 500 + "</sdt>" * 500), "nests deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(data, reason):
    with pytest.raises(Unreadable, match=reason):
        read_document(data, "file:///a")


def test_the_file_name_stands_in_for_a_title():
    assert read_document(CSV, "https://example.org/tide%20table.csv?v=2").title == "tide table.csv"


def test_the_suffix_under_gz_is_the_hint():
    assert read_document(gzip.compress(b"Some *stress*."), "file:///manual.md.gz").text == "Some stress."


def test_a_folder_is_searched_for_documents_only():
    assert {".pdf", ".rst", ".txt", ".md", ".html", ".doc"} <= SUFFIXES
    assert not {".png", ".zip", ".py"} & SUFFIXES


def test_no_format_library_loads_before_its_format_is_met():
    heavy = "{'pypdfium2', 'python_calamine', 'resiliparse', 'pydantic', 'chardet'}"
    code = f"import sys, quoth.readers.formats; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@given(st.sampled_from([PDF, DOCX, workbook(), CSV, gzip.compress(CSV)]), st.integers(0), st.binary(max_size=6))
def test_a_corrupted_file_is_read_or_refused(data, place, noise):
    place %= len(data)
    with contextlib.suppress(Unreadable):
        assert read_document(data[:place] + noise + data[place + len(noise) :], "file:///a").text
