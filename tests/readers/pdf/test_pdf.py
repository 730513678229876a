import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph

from quoth.errors import Unreadable
from quoth.evidence.document import Link
from quoth.readers.pdf import read
from tests.support.documents import STYLES, draw, make_pdf, texts_of, typeset


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (20, 30))), 0, 0, 590, 840)


def stamped_scan(canvas):
    scan(canvas)
    canvas.drawString(72, 20, "Scanned with a phone")


def words(canvas):
    canvas.drawString(72, 700, "Tides rise.")


def test_properties_are_kept_unless_they_are_placeholders():
    named = read(make_pdf(["Tides rise."], title="Tides", author="Ann Lee"), "")
    assert (named.title, named.author, named.published) == ("Tides", "Ann Lee", None)
    story = [Paragraph("On Tides", STYLES["Title"]), Paragraph("They rise twice a day.", STYLES["BodyText"])]
    unnamed = read(typeset(story, title="Microsoft Word - draft3.doc"), "")
    assert (unnamed.title, unnamed.author) == ("On Tides", None)


def test_links_keep_their_words():
    story = [Paragraph('See <a href="https://example.org/t">the table</a> here.', STYLES["BodyText"])]
    assert read(typeset(story), "").links == (Link("the table", "https://example.org/t"),)


def test_a_form_entry_follows_its_label():
    def form(canvas):
        canvas.drawString(72, 700, "Harbour master:")
        canvas.acroForm.textfield(value="Ann Lee", x=170, y=695, height=18)

    assert texts_of(read(draw(form), "")) == ["Harbour master: Ann Lee"]


@pytest.mark.parametrize("page", [scan, stamped_scan])
def test_a_scan_is_named(page):
    with pytest.raises(Unreadable, match=r"scanned.*OCR"):
        read(draw(page, page), "")


def test_scanned_pages_among_others_are_reported():
    document = read(draw(words, scan, scan, lambda canvas: None, scan), "")
    assert document.text == "Tides rise."
    assert document.missing.startswith("pages 2-3, 5 are scanned")


def test_a_password_is_named():
    with pytest.raises(Unreadable, match="needs a password"):
        read(make_pdf(["Text."], encrypt="secret"), "")
