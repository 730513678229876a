"""Characters that do harm in a terminal, or that keep a file from opening."""

import re

# Control characters, and the marks that reverse the direction of the text after them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def harmless(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", _CONTROLS.sub("", text))


def harmless_json(text: str) -> str:
    """JSON leaves some control characters as they are. Escaped, they are the same value and do nothing."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def shorten(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"
