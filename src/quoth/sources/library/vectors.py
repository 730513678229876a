"""Semantic search: a library's passages as vectors, to find what says the same in other words."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quoth.evidence.index import Index
from quoth.evidence.passage import Passage
from quoth.evidence.ranking import ScoredPassage, rank
from quoth.runs.events import Progress
from quoth.sources.library.index import LibraryIndex

BATCH = 32
TOP_K = 20
# What the nearest passage gains, as a share of the best keyword score.
WEIGHT = 0.5
# Below this, even the nearest passage is unrelated.
MIN_SIMILARITY = 0.2


class Embedder(Protocol):
    name: str

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text."""


class HybridRanker:
    """Ranks by keywords and by vectors together."""

    def __init__(self, index: LibraryIndex, embedder: Embedder) -> None:
        self._index = index
        self._embedder = embedder
        self._loaded: tuple[list[int], NDArray[np.float32]] | None = None
        self.backlog = index.unembedded(embedder.name)

    async def embed_backlog(self, emit: Callable[[Progress], None]) -> None:
        """Embed the passages that have no vector yet. Each batch is kept even if this is interrupted."""
        total = len(self.backlog)
        while batch := self.backlog[-BATCH:]:
            passages = self._index.by_id(batch)
            rows = await self._embedder.embed(
                [f"{each.title}. {each.section}\n{each.text}" for each in passages.values()]
            )
            self._index.put_vectors(
                self._embedder.name, zip(passages, (row.astype(np.float16).tobytes() for row in rows), strict=True)
            )
            del self.backlog[-BATCH:]
            emit(Progress(task="Embedding", done=total - len(self.backlog), total=total, unit="passages"))

    async def rank(self, query: str, index: Index) -> list[ScoredPassage]:
        return rank(query, index, await self._similar(query))

    async def _similar(self, query: str) -> dict[Passage, float]:
        """Nothing until every passage has its vector: the ones that came first would have an unfair lead."""
        if self.backlog or not len(self._index):
            return {}
        if not self._loaded:
            ids, blobs = zip(*self._index.vectors(self._embedder.name), strict=True)
            self._loaded = (
                list(ids),
                np.frombuffer(b"".join(blobs), np.float16).reshape(len(ids), -1).astype(np.float32),
            )
        known, matrix = self._loaded
        similarity = matrix @ (await self._embedder.embed([query]))[0]
        nearest = np.argsort(-similarity)[:TOP_K]
        best, floor = float(similarity[nearest[0]]), max(MIN_SIMILARITY, float(similarity[nearest[-1]]))
        shares = {
            known[place]: WEIGHT * (float(similarity[place]) - floor) / (best - floor)
            for place in nearest
            if similarity[place] > floor
        }
        return {passage: shares[passage_id] for passage_id, passage in self._index.by_id(list(shares)).items()}
