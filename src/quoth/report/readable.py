"""Markdown for people to read as it is, with a backslash only where the text would otherwise be markup."""

import re
from collections.abc import Iterable

from quoth.answer.nodes import Node
from quoth.answer.parsing import parse
from quoth.report.presentation import as_markdown

# Each group is tried as one. The backslash is last, as dropping it may make it escape what follows.
_GROUPS = ("[]", *"<>|~*_`#+-=:.)&\\")
# Answers have no HTML, links or notes, so parsing cannot show that these escapes are needed in other viewers.
_NEEDED_ELSEWHERE = r"\\<(?=[A-Za-z/!?])|\\\](?=[(:])|\\\[(?=\\?\^)"
_ESCAPE = re.compile(rf"(`+).*?\1|{_NEEDED_ELSEWHERE}|\\(.)", re.DOTALL)


def as_readable(blocks: Iterable[Node]) -> str:
    return "\n\n".join(_with_fewer_escapes(as_markdown([block])) for block in blocks)


def _with_fewer_escapes(markdown: str) -> str:
    escaped = {found[2] for found in _ESCAPE.finditer(markdown) if found[2]}
    if not escaped:
        return markdown
    tree, needless = parse(markdown), ""
    for group in _GROUPS:
        if escaped.intersection(group) and parse(_unescaped(markdown, needless + group)) == tree:
            needless += group
    return _unescaped(markdown, needless)


def _unescaped(markdown: str, characters: str) -> str:
    return _ESCAPE.sub(lambda found: found[2] if found[2] and found[2] in characters else found[0], markdown)
