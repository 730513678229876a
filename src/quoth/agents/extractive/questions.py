"""What an English question asks for, as far as its wording shows."""

import re

from quoth.evidence.terms import key_terms, proper_names, terms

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
_LIGHT_TERMS = terms(
    "long old big large often far get take make use need give go come happen mean call let say tell know find "
    "we our us your will would should could may must about any each all if up out so just usually exactly",
    "en",
)
_AND_FOR = re.compile(r"^\W*(?:and )?(?:what about|how about|and)(?: (?:for|in|of|at))?\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:it|its|he|his|him|she|her|they|their|them|this|that|those|there)\b", re.IGNORECASE)
MIN_OWN_TERMS = 3
MAX_ECHOED = 2


def self_contained(question: str, last_question: str, last_answer: str) -> str:
    """A follow-up as one question, for models that cannot follow a conversation."""
    if opening := _AND_FOR.match(question):
        new = question[opening.end() :].strip(" ?")
        replaced = re.findall(r"\b\d{4}\b", last_question) if re.search(r"\d", new) else proper_names(last_question)
        if replaced and len(new.split()) <= MIN_OWN_TERMS:  # "And for Green Leaf?" asks the same of another.
            return last_question.replace(replaced[-1], new)
    elif len(key_terms(question, "en")) >= MIN_OWN_TERMS and not _REFERS_BACK.search(question):
        return question
    # Keywords from the last turn find whom "his" means.
    stated = re.match(r"\*\*(.+?)\*\*", last_answer)
    return f"{last_question[-120:]} {stated[1][:80] if stated else ''}. {question}".replace("\\", "")


def has_short_answer(question: str) -> bool:
    return not _NEEDS_REASONING.search(question)


def is_nested(question: str) -> bool:
    """Whether it has a clause that describes something, which may have to be found first."""
    return bool(re.search(r"^.{12,}\w\w (?:that|who|whose|which|where)\b", question))


def could_answer(question: str, answer: str) -> bool:
    """Whether it says something new, of the kind that is asked for."""
    said, asked = set(key_terms(answer, "en")), set(key_terms(question, "en"))
    is_echo = said <= asked or len(said & asked) > MAX_ECHOED
    return not is_echo and not (_ASKS_FOR_A_NUMBER.search(question) and not _NUMBER.search(answer))


def telling_terms(question: str) -> list[str]:
    """Without the words that only make it a question."""
    return [term for term in key_terms(question, "en") if f" {term} " not in _LIGHT_TERMS]


def exact_words(question: str) -> list[str]:
    """Its names, codes and figures, for which no other word can stand."""
    return _EXACT.findall(question)
