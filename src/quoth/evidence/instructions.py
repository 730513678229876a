"""Taking out of a long question the words that say how to answer it, which match passages only by chance."""

import re

MIN_WORDS = 16
"""In a shorter question, each word is likely to be meant."""

_INSTRUCTION = re.compile(
    r"""\b(?: answers? | questions? | respon(?:d|se) | please | explain(?:\ why)? | state(?=\ that|\ answer|\ the)
            | round(?:ed)?(?=\ to|\ your) | (?:\w+\ )?decimal(?:\ places?)? | calculate | compute | give | provided?
            | bas(?:e|ed|ing)(?=\ on|\ your|\ off) | judge?ments? | information | details | using | primarily | only
            | shown | clearly | assum(?:e|ing) | defined?(?:\ as)? | if | then | like | need | want | help | we | your
        )\b\ ?""",
    re.IGNORECASE | re.VERBOSE,
)


def without_instructions(question: str) -> str:
    """Where it has several sentences. One sentence on its own is the question."""
    has_instructions = len(question.split()) >= MIN_WORDS and re.search(r"[.?!:] +\w", question)
    return _INSTRUCTION.sub("", question) if has_instructions else question
