"""Formatting that changes what text means."""

import re

_SUPERSCRIPTS = str.maketrans("0123456789-−–+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺")


def superscript(text: str) -> str:
    """Digits stay superscript, or 10³ would read as 103 and a footnote's mark would join the number before it."""
    return text.translate(_SUPERSCRIPTS) if re.fullmatch(r"[-−–+\d,()\s]+", text) else text
