"""A question as keywords, for services that match only documents with every word of the query."""

import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from quoth.evidence.language import FUNCTION_WORDS
from quoth.sources.backends.queries import shorten

T = TypeVar("T")

MAX_KEYWORDS = 12
MAX_CHARACTERS = 240
QUESTION_WORDS = frozenset({
    "I", "AND", "OR", "NOT", "about", "any", "between", "could", "describe", "explain", "find", "known", "latest",
    "papers", "please", "recent", "say", "should", "some", "summarise", "summarize", "tell", "we", "would",
})  # fmt: skip
CHINESE_QUESTION_WORDS = re.compile(
    "[为為]?什[么麼](?:[时時]候)?|怎[么麼][样樣]?|如何|哪(?:一?[个個年些]|[里裡儿])?|多少|[请請][问問]|[谁誰吗嗎呢是的]"
)
# A negated class, since \w would break Hindi and Thai words at their vowel signs.
WORD = re.compile(r"[^\s!-&(-,/:-@\[-^`{-~¡¿«»“”„‘–—…،؟।、。《》「」！（），：；？]+")
PHRASE = re.compile(r'["“]([^"“”]+)["”]')
POSSESSIVE = re.compile(r"['’]s$")


def keywords(text: str, language: str) -> list[str]:
    """The content words and quoted phrases, without search operators. Phrases and compounds are quoted."""
    text = shorten(text, 2000)
    common = QUESTION_WORDS | FUNCTION_WORDS.get(language, FUNCTION_WORDS["en"])
    phrases = [" ".join(_words(phrase)) for phrase in PHRASE.findall(text)]
    rest = PHRASE.sub(" ", text).removeprefix("A ")
    words = _words(CHINESE_QUESTION_WORDS.sub(" ", rest) if language == "zh" else rest)
    # Capitals tell "WHO" from "who", and "vitamin A" from "a vitamin".
    content_words = [word for word in words if (word if word.isupper() else word.lower()) not in common]
    chosen = _within_limits([term for term in phrases + content_words if term] or words)
    return [f'"{term}"' if re.search("[-.'’ ]", term) else term for term in chosen]


def _words(text: str) -> list[str]:
    return [word for found in WORD.findall(text) if (word := POSSESSIVE.sub("", found).strip("-.'’"))]


def _within_limits(terms: list[str]) -> list[str]:
    """Drop terms until they fit: lower-case words before names and numbers, and the last first."""
    terms = list(dict.fromkeys(shorten(term, MAX_CHARACTERS) for term in terms))
    while len(terms) > MAX_KEYWORDS or sum(map(len, terms)) > MAX_CHARACTERS:
        terms.remove(next(filter(str.islower, reversed(terms)), terms[-1]))
    return terms


async def search_all_then_any(
    terms: list[str], find: Callable[[str], Awaitable[list[T]]], all_of: str = " "
) -> list[T]:
    """Search with AND and, if that finds nothing, with OR. The service ranks by how many terms match."""
    found = await find(all_of.join(terms)) if terms else []
    return await find(" OR ".join(terms)) if not found and len(terms) > 1 else found
