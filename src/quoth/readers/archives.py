"""Compressed files, opened within a cap: gzip, and the zip archives behind Office and EPUB files."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from quoth.errors import Unreadable

DAMAGED = "the file is damaged or cut short: download or save it again"
# An archive may be mostly pictures, which are never unpacked. What is parsed whole gets the lower cap.
_MAX_ARCHIVE_BYTES = 1_000_000_000
_MAX_PARSED_BYTES = 100_000_000
_MAX_XML_DEPTH = 200
_ENCRYPTED_FLAG = 1


def gunzip(data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            # Seeking unpacks without keeping anything, so a zip bomb never reaches memory.
            _check_size(stream.seek(_MAX_PARSED_BYTES + 1), _MAX_PARSED_BYTES)
            stream.seek(0)
            return stream.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable(DAMAGED) from error


@contextmanager
def open_zip(data: bytes) -> Iterator[ZipFile]:
    """While it is open, a member that is absent, corrupt or malformed makes the file `Unreadable`."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()), _MAX_ARCHIVE_BYTES)
            if any(member.flag_bits & _ENCRYPTED_FLAG for member in archive.infolist()):
                raise Unreadable("the archive is encrypted: unpack it with its password and give quoth the files")
            yield archive
    except (BadZipFile, EOFError, KeyError, NotImplementedError, ParseError, ValueError, zlib.error) as error:
        raise Unreadable(DAMAGED) from error


def read_xml(archive: ZipFile, name: str) -> Element:
    """A member as a tree without namespaces, which differ between editions of a format. `r:id` keeps its prefix."""
    _check_size(archive.getinfo(name).file_size, _MAX_PARSED_BYTES)
    depth = 0
    element: Element
    with archive.open(name) as member:
        for event, element in iterparse(member, ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > _MAX_XML_DEPTH:
                raise Unreadable(f"the file's markup nests deeper than {_MAX_XML_DEPTH} levels: save it again")
            if event == "end":
                element.tag = element.tag.rpartition("}")[2]
                element.attrib = {_attribute_name(key): value for key, value in element.items()}
    return element


def _attribute_name(qualified: str) -> str:
    return "r:id" if qualified.endswith("relationships}id") else qualified.rpartition("}")[2]


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"the file unpacks to more than {limit // 1_000_000} MB: split it into smaller files")
