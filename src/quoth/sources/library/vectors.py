"""Semantic search: a library's passages as vectors, to find what says the same in other words."""

from collections.abc import AsyncIterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quoth.evidence.passage import Passage
from quoth.runs.events import Progress
from quoth.sources.library.index import LibraryIndex

BATCH = 32
NEAREST = 25
# Below this, a passage is unrelated.
MIN_SIMILARITY = 0.2
# With fewer embedded, the passages that came first would have an unfair lead.
USABLE_SHARE = 0.9


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text."""


class Vectors:
    def __init__(self, index: LibraryIndex, embedder: Embedder) -> None:
        self._index = index
        self._embedder = embedder
        self._loaded: tuple[NDArray[np.int64], NDArray[np.float32]] | None = None

    def progress(self) -> Progress:
        done, total = self._index.embedded(self._embedder.name)
        return Progress(task="Embedding", done=done, total=total, unit="passages")

    @property
    def is_usable(self) -> bool:
        return bool(self._loaded) or 0 < (progress := self.progress()).done >= USABLE_SHARE * progress.total

    async def embed_backlog(self) -> AsyncIterator[None]:
        """Yields after each batch, which is kept even if this is interrupted. Several processes may do it at once."""
        name, last = self._embedder.name, 0
        while batch := self._index.unembedded(name, BATCH, last):
            rows = await self._embedder.embed([each.labelled for each in batch.values()])
            self._index.put_vectors(name, zip(batch, (row.astype(np.float16).tobytes() for row in rows), strict=True))
            last = max(batch)
            yield

    async def nearest(self, query: str, documents: Sequence[str] = ()) -> list[Passage]:
        """In these documents, or else in all."""
        if not self.is_usable:
            return []
        vector = (await self._embedder.embed([query]))[0]
        ids, matrix = self._loaded = self._loaded or self._load()
        similarity = matrix @ vector
        if documents:
            similarity[~np.isin(ids, self._index.ids_in(documents))] = 0
        best = [int(ids[place]) for place in np.argsort(-similarity)[:NEAREST] if similarity[place] > MIN_SIMILARITY]
        passages = self._index.by_id(best)
        return [passages[each] for each in best if each in passages]

    def _load(self) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        ids, rows = zip(*self._index.vectors(self._embedder.name), strict=True)
        return np.array(ids), np.frombuffer(b"".join(rows), np.float16).reshape(len(ids), -1).astype(np.float32)
