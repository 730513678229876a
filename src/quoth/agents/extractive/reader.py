"""What the small models make of the best passages for a question."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from quoth.agents.extractive import gate
from quoth.agents.extractive.candidates import Candidate, find_candidates
from quoth.agents.extractive.questions import has_short_answer
from quoth.agents.extractive.quotes import Quote, as_markdown, quotable, stated
from quoth.agents.spec import Answer
from quoth.errors import ModelError
from quoth.evidence.index import MemoryIndex
from quoth.evidence.language import detect_language
from quoth.evidence.passage import Passage, commonest_language
from quoth.evidence.ranking import best_first, rank
from quoth.evidence.scoring import IdfCache
from quoth.models.encoders.tasks import Encoders

QUOTED = 3
MAX_SENTENCES = 40
# A sentence is judged with its passage: by the reranker's log odds for it, and by its place in the search.
PASSAGE_WEIGHT = 0.5
PLACE_WEIGHT = 0.7
# How far behind the best sentence another may be, and still be quoted.
BEHIND, BESIDE_AN_ANSWER = 10.0, 2.0
SECOND_HOP = 3.0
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
        others = [each for each in quotable(reading.passages) if each not in reading.quotes][:MAX_SENTENCES]
        texts, language = (
            [each.of(reading.passages).labelled for each in others],
            commonest_language(reading.passages.values()),
        )
        with contextlib.suppress(ModelError):  # Reading them has reported it.
            for query in queries:
                odds = dict(zip(others, await self.encoders.relevance(query, texts, language), strict=True))
                if best := [each for each in _best(odds)[:1] if odds[each] > SECOND_HOP]:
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
        if not (language == detect_language(question) == "en" and has_short_answer(question)):
            return Reading(passages, _best(scores))
        candidates = await find_candidates(question, passages, self.idf(), self.encoders)
        likely, likelihood = gate.likeliest(question, candidates)
        if not likely or likelihood < gate.MARKED:
            return Reading(passages, _best(scores))
        is_sure, first = likelihood >= gate.STATED, Quote(likely.passage_id, *likely.sentence)
        others = (each for each in _best(scores, BESIDE_AN_ANSWER if is_sure else BEHIND) if not first.holds(each))
        return Reading(passages, (first, *others)[:QUOTED], likely, is_sure)


def _best(scores: Mapping[Quote, float], behind: float = BEHIND) -> tuple[Quote, ...]:
    return tuple(each for each in best_first(scores)[:QUOTED] if scores[each] > max(scores.values()) - behind)
