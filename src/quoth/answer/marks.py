"""Citation marks and verdict marks, as they are spelt in an answer."""

import re
from collections.abc import Iterable
from typing import get_args

from quoth.runs.result import OWN_VERDICTS, Verdict

CITATION = re.compile(r"(?<!\\)\[([1-9]\d{0,8})\]")
LOOSE_CITATION = re.compile(
    r"[\[【［]\^?(?:[Pp]assages? |[Ss]ources? )?([1-9]\d{0,8}(?: ?[,，、;–-] ?\d{1,8}){0,20})[\]】］]"
)
VERDICT_MARK = re.compile(rf"\[(?:⚠ ({'|'.join(get_args(Verdict))})|({'|'.join(OWN_VERDICTS)}))\]")
LONGEST_RANGE = 10


def citations(ids: Iterable[int]) -> str:
    return "".join(f"[{each}]" for each in dict.fromkeys(ids))


def verdict_mark(verdict: Verdict | None) -> str:
    return f"[{verdict}]" if verdict in OWN_VERDICTS else f"[⚠ {verdict}]"


def ids_in(listed: str) -> list[int]:
    """Of a list such as "3, 7-9"."""
    ids: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", listed):
        span = range(int(first), int(last or first) + 1)
        ids += span if 0 < len(span) <= LONGEST_RANGE else (int(first), int(last))
    return list(filter(None, ids))
