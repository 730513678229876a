"""One query's keyword search of an index."""

from functools import cached_property

from quoth.evidence.index import Index
from quoth.evidence.passage import Passage
from quoth.evidence.scoring import IdfCache, Scorer
from quoth.evidence.terms import phrases

CANDIDATES = 100


class KeywordSearch:
    def __init__(self, query: str, index: Index, candidates: int = CANDIDATES) -> None:
        self.index = index
        self.idf = IdfCache(index)
        self.scorers = {language: Scorer(query, language, self.idf) for language in sorted(index.languages)}
        weights = {term: weight for scorer in self.scorers.values() for term, weight in scorer.wanted.items()}
        named = index.named(name for scorer in self.scorers.values() for name in phrases(scorer.terms))
        self.found = list(dict.fromkeys((*index.matching(weights, candidates), *named)))
        self._average_length = sum(each.terms.count(" ") for each in self.found) / (len(self.found) or 1) or 1
        self._matches: dict[Passage, dict[str, float]] = {}

    def match(self, passage: Passage) -> dict[str, float]:
        """Any passage's score for each term, phrase and name in the query."""
        if passage not in self._matches:
            self._matches[passage] = self.scorers[passage.language].match(passage, self._average_length)
        return self._matches[passage]

    @cached_property
    def scores(self) -> dict[Passage, float]:
        return {passage: sum(self.match(passage).values()) for passage in self.found}
