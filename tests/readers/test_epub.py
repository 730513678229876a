import pytest

from quoth.errors import Unreadable
from quoth.readers.epub import read
from tests.support.documents import make_zip, texts_of

PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
<metadata><dc:title>Tides</dc:title><dc:creator>Ann Lee</dc:creator><dc:creator>Bo Chen</dc:creator>
<dc:date>1998-04</dc:date></metadata>
<manifest><item id="end" href="a.xhtml"/><item id="start" href="text/z%201.xhtml"/></manifest>
<spine><itemref idref="start"/><itemref idref="end"/></spine></package>"""
BOOK = {
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
    "OPS/book.opf": PACKAGE,
    "OPS/a.xhtml": "<html><head><title/></head><body><p>It ebbs.</p></body></html>",
    "OPS/text/z 1.xhtml": "<html><body><h1>Flood</h1><p>It rises.</p></body></html>",
}


def encrypting(name):
    listing = f'<encryption><EncryptedData><CipherReference URI="{name}"/></EncryptedData></encryption>'
    return make_zip(BOOK | {"META-INF/encryption.xml": listing})


def test_chapters_come_in_reading_order():
    book = read(make_zip(BOOK), "")
    assert texts_of(book) == ["Flood", "It rises.", "It ebbs."]
    assert (book.title, book.author, book.published) == ("Tides", "Ann Lee, Bo Chen", "1998-04")


def test_an_absent_chapter_is_reported():
    book = read(make_zip({name: content for name, content in BOOK.items() if name != "OPS/a.xhtml"}), "")
    assert book.missing.startswith("1 of the book's 2 chapters")


def test_drm_is_named():
    with pytest.raises(Unreadable, match="DRM"):
        read(encrypting("OPS/a.xhtml"), "")


def test_an_obscured_font_is_no_drm():
    assert "It ebbs." in read(encrypting("OPS/font.otf"), "").text


def test_the_table_of_contents_is_navigation():
    package = PACKAGE.replace('id="start"', 'id="start" properties="nav"')
    blocks = read(make_zip(BOOK | {"OPS/book.opf": package}), "").blocks
    assert [(block.is_navigation, block.main) for block in blocks] == [(True, False), (True, False), (False, True)]
