"""The way in: tell a file's kind and hand it to that format's reader."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from quoth.errors import Unreadable
from quoth.evidence.document import Document
from quoth.readers.archives import gunzip
from quoth.readers.decoding import Content
from quoth.readers.kinds import BINARY_KINDS, TEXT_SUFFIXES, kind_of
from quoth.readers.strikethrough import without_stroked

SUFFIXES = frozenset(
    (
        *TEXT_SUFFIXES,
        *(".pdf", ".docx", ".docm", ".pptx", ".pptm", ".ppsx", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".epub"),
        *(".doc", ".ppt", ".odt", ".odp", ".rtf"),
    )
)
"""What is worth opening when a folder is indexed. The last few cannot be read, and their owner should be told."""


def read_document(data: bytes, url: str, content_type: str = "") -> Document:
    name = unquote(PurePosixPath(urlsplit(url).path).name)
    if data.startswith(b"\x1f\x8b"):
        data = gunzip(data)
    if not data or data.isspace():
        raise Unreadable("the file is empty")
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    content = Content(data, content_type)
    kind = kind_of(content, suffix)
    read: Callable[..., Document] = import_module(f"quoth.readers.{kind}").read
    if kind == "html":  # Its reader drops the scripts before it decodes the rest.
        document = read(data, url, content_type)
    else:
        document = read(data if kind in BINARY_KINDS else content.text, url)
    document = without_stroked(document)
    if not any(block.text.strip() for block in document.blocks):
        raise Unreadable("the document holds no text")
    return document if document.title.strip() else replace(document, title=name or url)
