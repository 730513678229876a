"""What an English question asks for, as far as its wording shows."""

import re

from quoth.evidence.terms import key_terms

# No words of a passage answer these, though a reader will point to some: yes or no, why, how to, and comparisons.
_NEEDS_REASONING = re.compile(
    r"""^\W*(?: is|are|was|were|do|does|did|has|have|had|can|could|should|will|would )\b | \bwhy\b
        | ^\W*how\ (?: do|does|can|did|to|is|are|should )\b
        | \b(?: or|both|more|same|than|compare[sd]?|difference )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_FOR_A_NUMBER = re.compile(
    r"\bhow (?:many|much|long|big|large|often|wide|old|far|deep)\b"
    r"|\bwh(?:at|ich) (?:year|port|number|percent|version|size)",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|hundred|thousand|[mb]illion|half|once|twice)\b",
    re.IGNORECASE,
)
_EXACT = re.compile(r"(?<=[^.?!] )[A-Z]\w+|\b[A-Z]{2}\w*|\w*[\d_]\w*")


def has_short_answer(question: str) -> bool:
    return not _NEEDS_REASONING.search(question)


def is_nested(question: str) -> bool:
    """Whether it has a clause that describes something, which may have to be found first."""
    return bool(re.search(r"^.{12,}\w\w (?:that|who|whose|which|where)\b", question))


def could_answer(question: str, answer: str) -> bool:
    """Whether it says something new, of the kind that is asked for."""
    is_echo = set(key_terms(answer, "en")) <= set(key_terms(question, "en"))
    return not is_echo and not (_ASKS_FOR_A_NUMBER.search(question) and not _NUMBER.search(answer))


def exact_words(question: str) -> list[str]:
    """Its names, codes and figures, for which no other word can stand."""
    return _EXACT.findall(question)
