"""The answers that two reader models find in the best passages, with what speaks for and against each."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from quoth.agents.extractive.questions import could_answer, exact_words, telling_terms
from quoth.agents.extractive.versions import known_by
from quoth.background import gather_or_cancel
from quoth.evidence.index import label_terms
from quoth.evidence.passage import Passage
from quoth.evidence.scoring import IdfCache
from quoth.evidence.segments import quotable_spans, segments
from quoth.evidence.terms import key_terms, proper_names, share_held, terms
from quoth.models.encoders.checkpoints import FIRST_READER, SECOND_READER
from quoth.models.encoders.loading import Encoders

if TYPE_CHECKING:
    from quoth.models.encoders.encoder import Span

COMMON = 0.4
MAX_HOLDERS = 5

_EDGE = " \t\n,;:|“”\"'"
_WORD = re.compile(r"\w+(?:[.,]\d\w*)*")


@dataclass(frozen=True)
class Candidate:
    text: str
    passage_id: int
    start: int
    """In the passage's text."""
    sentence: tuple[int, int]
    margins: tuple[float, float]
    """Each reader's log odds for its own best answer in this passage."""
    is_agreed: bool
    relevance: float
    """The reranker's log odds for its passage."""
    lacking: float
    """How many of the question's words the passage lacks, the rarest counting as one."""
    lacks_a_rare_word: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class _Pick(NamedTuple):
    text: str
    start: int
    margin: float


async def find_candidates(
    question: str, passages: Mapping[int, Passage], idf: IdfCache, encoders: Encoders
) -> list[Candidate]:
    """At most one for each passage. For English only."""
    texts = [each.labelled for each in passages.values()]
    firsts, seconds = await gather_or_cancel(
        encoders.spans(reader, question, texts) for reader in (FIRST_READER, SECOND_READER)
    )
    relevance = await encoders.relevance(question, texts, "en")
    found = []
    for place, (passage_id, passage) in enumerate(passages.items()):
        first, second = (_best_fitting(question, spans[place], passage) for spans in (firsts, seconds))
        if not first:
            continue
        answer, start = first.text, first.start
        around = [each for each in quotable_spans(passage.text) if each[0] < start + len(answer) and each[1] > start]
        lacking = _lacking(question, passage)
        found.append(
            Candidate(
                answer, passage_id, start, (around[0][0], around[-1][1]),
                (first.margin, second.margin if second else -math.inf),
                bool(second and is_same_answer(answer, second.text)), relevance[place],
                sum(map(idf.rarity, lacking)), _lacks_a_rare_word(question, lacking, passage, idf),
            )
        )  # fmt: skip
    return found


def _lacking(question: str, passage: Passage) -> list[str]:
    held = passage.terms + label_terms(passage)
    return [term for term in telling_terms(question) if f" {term} " not in held]


def _lacks_a_rare_word(question: str, lacking: Sequence[str], passage: Passage, idf: IdfCache) -> bool:
    """One that no source has, or a name, code or figure. A name that is everywhere, as a product's is, is not rare."""
    spelt = exact_words(question)
    codes = (word for word in spelt if "_" in word)
    if any(not re.search(rf"\b{code}\b", passage.labelled, re.IGNORECASE) for code in codes):
        return True
    exact, own_names = terms(" ".join(spelt), "en"), known_by(passage, idf.index)

    def is_name(term: str) -> bool:
        """By the question's spelling or, since people type in lower case, by the sources'."""
        names = (name for each in idf.index.holding(term, MAX_HOLDERS) for name in proper_names(each.text))
        return f" {term} " in exact or any(f" {term} " in terms(name, "en") for name in names)

    unknown = (term for term in lacking if f" {term} " not in own_names)
    return any(not idf.index.frequency(term) or (idf.rarity(term) > COMMON and is_name(term)) for term in unknown)


def is_same_answer(one: str, other: str) -> bool:
    """As "128 megabytes" and "typically 128 megabytes" are."""
    shorter, longer = sorted((terms(one, "en"), terms(other, "en")), key=len)
    return bool(shorter.strip()) and shorter in longer


def _best_fitting(question: str, spans: "Sequence[Span]", passage: Passage) -> _Pick | None:
    """The readers see the headings too, but only the passage's own words can be quoted."""
    label = len(passage.labelled) - len(passage.text)
    for span in spans:
        start, end = _whole_words(passage.labelled, span)
        words = passage.labelled[start:end]
        start = start - label if start >= label else passage.text.find(words)
        if words and start >= 0 and could_answer(question, words) and _is_readable(question, words, start, passage):
            return _Pick(words, start, span.margin)
    return None


def _is_readable(question: str, words: str, start: int, passage: Passage) -> bool:
    """A reader cannot follow a table's columns. So a cell counts only if the question settles which one is meant."""
    if "|" in words or "\n" in words:
        return False
    cells = [each for each in segments(passage.text) if each.is_cell]
    if not (cell := next((each for each in cells if each.start <= start < each.end), None)):
        return True
    asked = key_terms(question, "en")
    figures = (each for each in cells if each.line == cell.line and each.row and re.search(r"\d", each.text))
    fit = share_held(asked, terms(cell.column, "en"))
    return all(fit > share_held(asked, terms(each.column, "en")) for each in figures if each != cell)


def _whole_words(text: str, span: "Span") -> tuple[int, int]:
    """A model's tokens may end inside a word or a figure, or leave a bracket open."""
    touched = [word for word in _WORD.finditer(text) if word.start() < span.end and word.end() > span.start]
    start = min([span.start, *(word.start() for word in touched)])
    words = text[start : max([span.end, *(word.end() for word in touched)])]
    if words.count("(") > words.count(")"):
        words = f"{words})" if text.startswith(f"{words})", start) else words.rpartition("(")[0]
    words = words.rstrip(f"{_EDGE}.")
    return start + len(words) - len(words.lstrip(_EDGE)), start + len(words)
