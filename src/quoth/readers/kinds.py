"""Which reader a file needs. Its content decides; a suffix or content type only chooses among text formats."""

import re
from typing import Literal

from quoth.errors import Unreadable
from quoth.readers.archives import DAMAGED, open_zip
from quoth.readers.decoding import Content

Kind = Literal["pdf", "docx", "pptx", "spreadsheet", "epub", "html", "markdown", "delimited", "json", "text"]
"""The name of a reader's module."""

BINARY_KINDS = frozenset(("pdf", "docx", "pptx", "spreadsheet", "epub"))

TEXT_SUFFIXES: dict[str, Kind] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".csv", ".tsv"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".org", ".tex"), "text"),
}
_CONTENT_TYPES: dict[str, Kind] = {
    "html": "html",
    "markdown": "markdown",
    "csv": "delimited",
    "tab-separated": "delimited",
    "json": "json",
}
_ZIP_MEMBERS: dict[str, Kind] = {
    "word/document": "docx",
    "ppt/presentation.": "pptx",
    "xl/workbook.": "spreadsheet",
    "META-INF/container.xml": "epub",
}
_UNREADABLE_STREAMS = {
    "EncryptedPackage": "the file is encrypted: save a copy without the password",
    "WordDocument": "this is an old Word file (.doc): save it as .docx",
    "PowerPoint Document": "this is an old PowerPoint file (.ppt): save it as .pptx",
}
_UNREADABLE_MEDIA = {
    "image": "this is an image: quoth reads text, so run it through OCR first",
    "audio": "this is a sound file: quoth reads text, so give it a transcript",
    "video": "this is a video: quoth reads text, so give it a transcript",
}
_SAMPLE_SIZE = 16_384
# Some servers put stray output ahead of a PDF, and viewers allow it.
_PDF = re.compile(rb"%PDF-|.{1,1024}?%PDF-\d\.\d\s.{0,200}?\d 0 obj", re.DOTALL)
_WHOLE_PAGE = re.compile(r"(?>\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_HTML_TAG = re.compile(r"</[a-z][\w:]*>|<(?:p|br|div|body)[ />]", re.IGNORECASE)
_MARKDOWN_SIGN = re.compile(r"\A# \S|^#{1,6} \S.*\r?\n\r?\n|^```|-{3}:? ?\| ?:?-{3}|\]\((?:https?:|\.|#)", re.MULTILINE)
_JSON_START = re.compile(r'[\[\s]*+\{\s*["}]|\[[\[\s]*+(?:"|[-\d.]+\s*,)')


def kind_of(content: Content, suffix: str) -> Kind:
    data = content.data
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        return _zip_kind(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _old_office_kind(data)
    if _PDF.match(data):
        return "pdf"
    if data.startswith(rb"{\rtf"):
        raise Unreadable("this is a Rich Text file: save it as .docx")
    if _WHOLE_PAGE.match(data[:_SAMPLE_SIZE].decode("latin-1")):  # The usual case needs no look at the encoding.
        return "html"
    declared = next((kind for word, kind in _CONTENT_TYPES.items() if word in content.content_type.lower()), None)
    return _text_kind(_text_sample(content), TEXT_SUFFIXES.get(suffix, declared))


def _zip_kind(data: bytes) -> Kind:
    with open_zip(data) as archive:
        names = archive.namelist()
        media_type = archive.read("mimetype") if "mimetype" in names else b""
    for member, kind in _ZIP_MEMBERS.items():
        if any(name.startswith(member) for name in names):
            return kind
    if b"opendocument.spreadsheet" in media_type:
        return "spreadsheet"
    if b"opendocument" in media_type:
        raise Unreadable("this is an OpenDocument file: save it as .docx, .pptx or PDF")
    raise Unreadable("this is a zip archive: unpack it and give quoth the files")


def _old_office_kind(data: bytes) -> Kind:
    """By the first stream that the file's directory names: later ones belong to objects embedded in it."""
    streams = (*_UNREADABLE_STREAMS, "Workbook", "Book")
    # A directory entry pads its name with zeros, which tells it from the same word in the text.
    places = {data.find(stream.encode("utf-16-le") + bytes(8)): stream for stream in streams}
    places.pop(-1, None)
    if not places:
        raise Unreadable(f"this is an Office file of a kind that quoth does not read, or {DAMAGED}")
    if reason := _UNREADABLE_STREAMS.get(places[min(places)]):
        raise Unreadable(reason)
    return "spreadsheet"


def _text_sample(content: Content) -> str:
    # Terminal colours make a log look binary.
    if content.binary_type and not re.search(rb"\x1b\[[\d;]*m", content.data[:_SAMPLE_SIZE]):
        media = content.binary_type.partition("/")[0]
        raise Unreadable(_UNREADABLE_MEDIA.get(media, "this is a binary file, not a document"))
    return content.text[:_SAMPLE_SIZE].lstrip(" \r\n")


def _text_kind(sample: str, hint: Kind | None) -> Kind:
    if _WHOLE_PAGE.match(sample):
        return "html"
    if _JSON_START.match(sample):
        return "json"
    if hint == "markdown":
        return hint
    starts_with_tag = sample.lstrip().startswith("<")
    has_tags = bool(_HTML_TAG.search(sample))
    if hint == "html" and has_tags:
        return hint

    from quoth.readers.delimited import is_table

    if not starts_with_tag and is_table(sample, expected=hint == "delimited"):
        return "delimited"
    if len(_MARKDOWN_SIGN.findall(sample)) >= 2:
        return "markdown"
    if starts_with_tag and has_tags:
        return "html"
    return hint if hint in ("delimited", "json") else "text"
