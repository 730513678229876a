"""Bytes to text."""

from dataclasses import dataclass
from email.message import Message
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chardet import DetectionDict

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Given all the encodings that it knows, chardet takes a column of € for a DOS code page.
_COMMON = (
    *_UNICODE,
    *("cp1252", "cp1250", "iso8859-2", "cp1254", "cp1257", "mac-roman"),
    *("cp1251", "koi8-r", "koi8-u", "iso8859-5", "cp1253", "iso8859-7", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2", "cp949"),
)
_CANDIDATES = {
    # Many servers declare one of these for every file.
    "ascii": _COMMON,
    "utf-8": _COMMON,
    "iso8859-1": (*_UNICODE, "gb18030", "cp1252"),  # With more scripts, true Western tables are misread.
    # As in browsers, these stand for their Windows supersets.
    "shift_jis_2004": (*_UNICODE, "cp932"),
    "euc_kr": (*_UNICODE, "cp949"),
    "iso8859-9": (*_UNICODE, "cp1254"),
    "tis-620": (*_UNICODE, "cp874"),
}


@dataclass(frozen=True)
class Content:
    """A file or a response's body. Its encoding is detected once, when first needed."""

    data: bytes
    content_type: str = ""

    @cached_property
    def text(self) -> str:
        return self.data.decode(self._detected["encoding"] or "utf-8", "replace").lstrip("\ufeff")

    @property
    def binary_type(self) -> str | None:
        """Its media type, if it is not text."""
        return None if self._detected["encoding"] else self._detected["mime_type"] or "application/octet-stream"

    @cached_property
    def _detected(self) -> "DetectionDict":
        import chardet
        from chardet.registry import lookup_encoding

        headers = Message()
        headers["content-type"] = self.content_type
        declared = lookup_encoding(headers.get_content_charset("")) or "ascii"
        candidates = _CANDIDATES.get(declared, (*_UNICODE, declared))
        # chardet also reads byte order marks and <meta> tags, and tells text from binary.
        return chardet.detect(
            self.data,
            max_bytes=len(self.data) + 1,
            include_encodings=candidates,
            no_match_encoding="cp1252" if "cp1252" in candidates else candidates[-1],
            prefer_superset=True,
        )


def decode(data: bytes, content_type: str = "") -> str:
    return Content(data, content_type).text
