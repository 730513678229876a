"""What the small models make of the best passages for a question."""

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from quoth.agents.extractive import gate
from quoth.agents.extractive.candidates import Candidate, find_candidates
from quoth.agents.extractive.questions import has_short_answer
from quoth.agents.extractive.quotes import Quote, as_markdown, quotable, stated
from quoth.agents.extractive.versions import other_versions
from quoth.agents.spec import Answer
from quoth.errors import ModelError
from quoth.evidence.index import Index, MemoryIndex
from quoth.evidence.language import detect_language
from quoth.evidence.passage import Passage, commonest_language
from quoth.evidence.ranking import best_first, rank
from quoth.evidence.scoring import IdfCache
from quoth.evidence.terms import key_terms, share_held, terms
from quoth.models.encoders.loading import Encoders

QUOTED = 3
MAX_SENTENCES = 40
# A sentence is judged with its passage: by the reranker's log odds for it, and by its place in the search.
PASSAGE_WEIGHT = 0.5
PLACE_WEIGHT = 0.7
POINTED_AT = 2.0
# How far behind the best sentence another may be, and still be quoted.
BEHIND, BESIDE_AN_ANSWER = 10.0, 2.0
SHORT = 60
"""In characters, of a sentence that is quoted with the answer before it."""
# Below these log odds, the best passage is about something else.
UNRELATED = -9.0


@dataclass(frozen=True)
class Reading:
    passages: Mapping[int, Passage]
    quotes: tuple[Quote, ...] = ()
    likely: Candidate | None = None
    is_sure: bool = False
    """Whether `likely` passed the gate."""

    def as_answer(self) -> Answer:
        marked = Quote(self.likely.passage_id, self.likely.start, self.likely.end) if self.likely else None
        if not (self.likely and self.is_sure):
            return Answer(as_markdown(self.quotes, self.passages, marked), is_only_quotes=bool(self.quotes))
        quotes = as_markdown(self.quotes, self.passages, marked)
        return Answer(f"{stated(self.likely.text, self.likely.passage_id)}\n\n{quotes}")


@dataclass(frozen=True)
class Reader:
    encoders: Encoders
    idf: Callable[[], IdfCache]
    """Of all that the run can search, by now."""
    on_failure: Callable[[ModelError], None]

    async def read(self, question: str, passages: Mapping[int, Passage]) -> Reading:
        """`passages` are best first. Where the models cannot be had, keywords pick the sentences."""
        sentences = list(quotable(passages))[:MAX_SENTENCES]
        if not sentences:
            return Reading(passages)
        try:
            return await self._read(question, passages, sentences)
        except ModelError as error:
            self.on_failure(error)
            by_text = {each.of(passages): each for each in sentences}
            best = rank(question, MemoryIndex.of(by_text))[:QUOTED]
            return Reading(passages, tuple(by_text[each.passage] for each in best))

    async def add_second_hop(self, reading: Reading, queries: Sequence[str]) -> Reading:
        """With the sentence that best answers a search for a name. It shares few words with the question itself."""
        excerpts = {
            each: each.of(reading.passages) for each in quotable(reading.passages) if each not in reading.quotes
        }
        language = commonest_language(reading.passages.values())
        with contextlib.suppress(ModelError):  # Reading them has reported it.
            for query in queries:
                wanted = key_terms(query, language)
                texts = {each: excerpt.labelled for each, excerpt in excerpts.items()}
                texts = {each: text for each, text in texts.items() if share_held(wanted, terms(text, language)) > 0.5}
                odds = await self.encoders.relevance(query, list(texts.values()), language)
                if best := _best(dict(zip(texts, odds, strict=True)))[:1]:
                    return replace(reading, quotes=(*reading.quotes[: QUOTED - 1], *best))
        return reading

    async def _read(self, question: str, passages: Mapping[int, Passage], sentences: list[Quote]) -> Reading:
        language = commonest_language(passages.values())
        odds = await self.encoders.relevance(question, [each.labelled for each in passages.values()], language)
        if max(odds) < UNRELATED:
            return Reading(passages)
        context = {
            passage_id: PASSAGE_WEIGHT * odds[place] - PLACE_WEIGHT * place for place, passage_id in enumerate(passages)
        }
        own = await self.encoders.relevance(question, [each.of(passages).labelled for each in sentences], language)
        scores = {each: score + context[each.passage_id] for each, score in zip(sentences, own, strict=True)}
        likely, likelihood, idf = None, -math.inf, self.idf()
        if language == detect_language(question) == "en" and has_short_answer(question):
            candidates = await find_candidates(question, passages, idf, self.encoders)
            likely, likelihood = gate.likeliest(question, candidates, passages, idf.index)
            # "The default is 100" has none of the question's words, and only a reader sees that it answers it.
            for each in (each for each in candidates if max(each.margins) > gate.NO_ANSWER):
                if (sentence := Quote(each.passage_id, *each.sentence)) in scores:
                    scores[sentence] += POINTED_AT
        if not likely or likelihood < gate.MARKED:
            return Reading(passages, _chosen(question, scores, passages, idf.index))
        is_sure, first = likelihood >= gate.STATED, Quote(likely.passage_id, *likely.sentence)
        others = _best(scores, BESIDE_AN_ANSWER) if is_sure else _chosen(question, scores, passages, idf.index)
        quotes = (
            first,
            *(_rider(first, passages) if is_sure else ()),
            *(each for each in others if not first.holds(each)),
        )
        return Reading(passages, tuple(dict.fromkeys(quotes))[:QUOTED], likely, is_sure)


def _chosen(
    question: str, scores: Mapping[Quote, float], passages: Mapping[int, Passage], index: Index
) -> tuple[Quote, ...]:
    """The best sentence of the search's first passage, that of each other version of it, and then the best of all."""
    first = next(iter(passages))
    wanted = first, *other_versions(question, passages[first], passages, index)
    leading = (_best({each: score for each, score in scores.items() if each.passage_id == one})[:1] for one in wanted)
    return tuple(dict.fromkeys(chain(*leading, _best(scores))))[:QUOTED]


def _rider(answer: Quote, passages: Mapping[int, Passage]) -> list[Quote]:
    """A few words right after an answer may take it back: "The motion was rejected." """
    passage = passages[answer.passage_id]
    after = [each for each in quotable({answer.passage_id: passage}) if each.start == answer.end + 1]
    return [each for each in after if each.end - each.start < SHORT and passage.text[answer.end] == " "]


def _best(scores: Mapping[Quote, float], behind: float = BEHIND) -> tuple[Quote, ...]:
    return tuple(each for each in best_first(scores)[:QUOTED] if scores[each] > max(scores.values()) - behind)
