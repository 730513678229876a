"""What Word, PowerPoint and Excel files share: parts that point at each other, and their properties."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from quoth.evidence.document import Block, Document, Link
from quoth.readers.archives import read_xml
from quoth.readers.cover import Line, read_cover
from quoth.readers.metadata import meaningful


@dataclass(frozen=True, slots=True)
class Relation:
    kind: str
    target: str
    """A member's name, or the URL of something outside the file."""


@dataclass(frozen=True, slots=True)
class Part:
    """An XML member, with the members and URLs that it refers to by id."""

    archive: ZipFile
    root: Element
    relations: dict[str, Relation]

    @classmethod
    def open(cls, archive: ZipFile, name: str) -> "Part":
        return cls(archive, read_xml(archive, name), _relations(archive, name))

    @classmethod
    def main(cls, archive: ZipFile) -> "Part":
        package = {relation.kind: relation.target for relation in _relations(archive, "").values()}
        return cls.open(archive, package["officeDocument"])

    def target(self, reference: Element) -> str:
        """What an element's `r:id` names; empty if nothing."""
        relation = self.relations.get(reference.get("r:id", ""))
        return relation.target if relation else ""

    def follow(self, reference: Element) -> "Part":
        return Part.open(self.archive, self.target(reference))

    def members(self, kind: str) -> Iterator[str]:
        for relation in self.relations.values():
            if relation.kind == kind and relation.target in self.archive.NameToInfo:
                yield relation.target

    def related(self, kind: str) -> Iterator["Part"]:
        return (Part.open(self.archive, name) for name in self.members(kind))


def _relations(archive: ZipFile, name: str) -> dict[str, Relation]:
    folder, file = posixpath.split(name)
    listing = posixpath.join(folder, "_rels", f"{file}.rels")
    relations = {}
    for entry in read_xml(archive, listing) if listing in archive.NameToInfo else ():
        target = entry.get("Target", "")
        if entry.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        relations[entry.get("Id", "")] = Relation(entry.get("Type", "").rpartition("/")[2], target)
    return relations


def attribute(parent: Element, path: str, name: str = "val") -> str:
    """An attribute of the first element at `path`; empty if either is absent."""
    element = parent.find(path)
    return "" if element is None else element.get(name, "")


def is_on(flag: Element) -> bool:
    """A property such as `<strike/>` is on unless its value turns it off."""
    return flag.get("val") not in ("0", "false", "off")


def office_document(
    archive: ZipFile, url: str, blocks: Iterable[Block], links: Iterable[Link], opening: list[Line]
) -> Document:
    name = "docProps/core.xml"
    properties = read_xml(archive, name) if name in archive.NameToInfo else Element("coreProperties")
    cover = read_cover(opening, meaningful(properties.findtext("title")))
    return Document(
        url,
        cover.title,
        tuple(blocks),
        tuple(dict.fromkeys(link for link in links if link.url.startswith(("http://", "https://")))),
        author=meaningful(properties.findtext("creator")),
        published=cover.date,
    )
