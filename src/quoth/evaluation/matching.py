"""Comparing an answer with the correct one, with no model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.answer.parsing import parse
from quoth.answer.statements import statements
from quoth.claims.normalising import normalise
from quoth.claims.values import Value, find_values
from quoth.evidence.terms import UNSPACED
from quoth.runs.result import Result

ARTICLES = ("a", "an", "the")

_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)+|[^\W_{UNSPACED}]+")
_BARE_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


@dataclass(frozen=True)
class Match:
    contains_gold: bool = False
    exact: bool = False
    f1: float = 0


def own_sentences(result: Result) -> list[str]:
    """What the answer itself says. A quoted passage may hold the correct answer beside a wrong one."""
    said = statements(parse(result.answer)) if result.claims else []
    quotations = {each.place for each in said if each.kind == "quotation"}
    source_names = {each.place for each in said if each.place + 1 in quotations and each.content[0].kind == "em"}
    return [each.text for each in said if each.place not in quotations | source_names]


def match(sentences: Sequence[str], gold: Sequence[str]) -> Match:
    """Exact match and F1 are of the first sentence, which is where an answer is given."""
    if not sentences:
        return Match()
    return Match(
        contains_gold=any(_contains("\n".join(sentences), each) for each in gold),
        exact=any(_tokens(sentences[0]) == _tokens(each) for each in gold),
        f1=max(_f1(_tokens(sentences[0]), _tokens(each)) for each in gold),
    )


def _contains(answer: str, gold: str) -> bool:
    said, wanted = _words(answer), _words(gold)
    if wanted in (["yes"], ["no"]):  # Further on, "no" is just a word.
        return said[:1] == wanted
    if not wanted:
        return gold in answer
    return f" {' '.join(wanted)} " in f" {' '.join(said)} " or _has_same_value(normalise(answer), normalise(gold))


def _has_same_value(answer: str, gold: str) -> bool:
    """For a correct answer that is one date or number, and nothing else."""
    whole = (value for value in find_values(gold) if value.text == gold.rstrip("."))
    return any(_is_same(value, said) for value in whole for said in find_values(answer))


def _is_same(gold: Value, said: Value) -> bool:
    """Rounding is for a judge to allow."""
    if gold.days:
        return gold.days[0] in said.days
    sizes = {each.size for each in said.amounts if said.spelling != "loose"}
    return any(each.size in sizes for each in gold.amounts[:1])


def _words(text: str) -> list[str]:
    unaccented = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))
    return _without_articles(_WORD.findall(unaccented))


def _tokens(text: str) -> list[str]:
    """As question-answering scorers compare: no case, punctuation or articles. Unspaced scripts go by character."""
    return _without_articles(_BARE_WORD.findall(re.sub(r"[^\w\s]|_", "", text.lower()) or text))


def _without_articles(words: list[str]) -> list[str]:
    """Unless that leaves nothing, as of the answer "A"."""
    return [word for word in words if word not in ARTICLES] or words


def _f1(given: list[str], gold: list[str]) -> float:
    return 2 * (Counter(given) & Counter(gold)).total() / (len(given) + len(gold) or 1)
