"""EPUB books, chapter by chapter in reading order."""

import posixpath
import re
from dataclasses import replace
from urllib.parse import unquote
from zipfile import ZipFile

from quoth.errors import Unreadable
from quoth.evidence.document import Block, Document, Link
from quoth.readers.archives import open_zip, read_xml
from quoth.readers.decoding import decode
from quoth.readers.html import read_markup
from quoth.readers.metadata import iso_date, meaningful
from quoth.readers.office import attribute
from quoth.readers.strikethrough import AllStruckOut, require_remaining_text

_SELF_CLOSED = re.compile(r"<(?!br\b)(\w++)([^<>]*+)(?<=/)>")
_STYLE_LINK = re.compile(r"""<link\b[^<>]*?\bhref=["']([^"'<>]+\.css)["']""")


def read(data: bytes, url: str) -> Document:
    blocks: list[Block] = []
    links: list[Link] = []
    had_struck = False
    with open_zip(data) as archive:
        package_name = attribute(read_xml(archive, "META-INF/container.xml"), ".//rootfile", "full-path")
        package = read_xml(archive, package_name)
        items = {item.get("id"): item for item in package.iterfind("manifest/item")}
        spine = dict.fromkeys(items.get(entry.get("idref")) for entry in package.iterfind("spine/itemref"))
        chapters = {_member(package_name, item.get("href", "")): item for item in spine if item is not None}
        if _encrypted(archive) & chapters.keys():
            raise Unreadable("the book is locked by DRM: quoth can only read a copy without it")
        absent = [name for name in chapters if name not in archive.NameToInfo]
        for name, item in chapters.items():
            if name not in archive.NameToInfo:
                continue
            xhtml = decode(archive.read(name))
            try:
                chapter = _read_chapter(xhtml, _linked_css(archive, name, xhtml))
            except AllStruckOut:
                had_struck = True
                continue
            is_contents = "nav" in item.get("properties", "").split()
            blocks += (_in_book(block, is_contents) for block in chapter.blocks)
            links += chapter.links
    if had_struck:
        require_remaining_text(blocks)
    authors = filter(None, (meaningful(creator.text) for creator in package.iterfind("metadata//creator")))
    return Document(
        url,
        meaningful(package.findtext("metadata//title")) or "",
        tuple(blocks),
        tuple(dict.fromkeys(links)),
        author=", ".join(authors) or None,
        published=iso_date(package.findtext("metadata//date")),
        missing=f"{len(absent)} of the book's {len(chapters)} chapters are not in the file" if absent else None,
    )


def _in_book(block: Block, is_contents: bool) -> Block:
    """A book has no boilerplate but its navigation."""
    is_navigation = is_contents or block.is_navigation
    return replace(block, main=not is_navigation, is_navigation=is_navigation)


def _member(package_name: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(package_name), unquote(href)))


def _encrypted(archive: ZipFile) -> set[str]:
    """The members that are. Free books list their fonts here too."""
    name = "META-INF/encryption.xml"
    if name not in archive.NameToInfo:
        return set()
    return {unquote(reference.get("URI", "")) for reference in read_xml(archive, name).iter("CipherReference")}


def _linked_css(archive: ZipFile, chapter: str, xhtml: str) -> str:
    names = dict.fromkeys(_member(chapter, href) for href in _STYLE_LINK.findall(xhtml))
    return "".join(archive.read(name).decode("utf-8-sig", "replace") for name in names if name in archive.NameToInfo)


def _read_chapter(xhtml: str, css: str) -> Document:
    """XHTML may close any element in its own tag. Read as HTML, `<title/>` would swallow the chapter."""
    return read_markup(_SELF_CLOSED.sub(r"<\1\2></\1>", xhtml), "", linked_css=css)
