"""A file's own title, author and date, without the placeholders that programs leave there."""

import re

_PLACEHOLDER = re.compile(
    r"\(?(?:untitled.*|anonymous|unknown|unspecified|none|title|author|user|admin(?:istrator)?|owner)\)?"
    r"|(?:word )?document ?\d*|(?:powerpoint )?presentation ?\d*|slide ?\d+|microsoft (?:word|powerpoint|excel) - .*"
    r"|(?:microsoft office|windows) user|python-\w+|openpyxl|.*\.(?:docx?|pptx?|xlsx?|pdf|dvi|tex|indd|qxd|rtf|odt)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+")
_DATE = re.compile(r"((?:1[4-9]|20)\d\d)(?:-?(0[1-9]|1[0-2])(?:-?([0-2]\d|3[01]))?)?")


def meaningful(value: str | None) -> str | None:
    words = " ".join((value or "").replace("\0", "").split())
    return None if not words or _PLACEHOLDER.fullmatch(words) else words


def is_borne_out(title: str, text: str) -> bool:
    """Whether a title is made of words, and the text has nearly all of them and every one of its numbers."""
    words, known = _WORD.findall(title.casefold()), set(_WORD.findall(text.casefold()))
    missing = [word for word in words if word not in known]
    is_code = sum(map(str.isalpha, title)) < len(title) / 2 or "_" in title
    return not is_code and len(missing) <= len(words) / 5 and not any(map(str.isdecimal, missing))


def iso_date(value: str | None) -> str | None:
    """From `2024-03-01T09:00:00Z` or `20240301`, as precise as it is given."""
    date = _DATE.match((value or "").strip())
    return "-".join(filter(None, date.groups())) if date else None
