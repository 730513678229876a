"""Semantic search: a library's passages as vectors, to find what says the same in other words."""

from collections.abc import AsyncIterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quoth.evidence.passage import Passage
from quoth.runs.events import Progress
from quoth.sources.library.index import LibraryIndex

BATCH = 32
NEAREST = 40
# Below this, a passage is unrelated.
MIN_SIMILARITY = 0.2
# With fewer embedded, the passages that came first would have an unfair lead.
USABLE_SHARE = 0.9

_UNEMBEDDED = """
SELECT id FROM passages WHERE id > ? AND NOT is_navigation
    AND NOT EXISTS (SELECT 1 FROM vectors WHERE passage = id AND model = ?) ORDER BY id LIMIT ?
"""
# A passage that another process has removed meanwhile gets none.
_PUT = "REPLACE INTO vectors SELECT id, ?, ? FROM passages WHERE id = ?"
_IDS_OF_DOCUMENT = "SELECT passages.id FROM documents JOIN passages ON documents.id = document WHERE url = ?"


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text."""


class Vectors:
    def __init__(self, index: LibraryIndex, embedder: Embedder) -> None:
        self._index = index
        self._db = index.db
        self._embedder = embedder
        self._loaded: tuple[NDArray[np.int64], NDArray[np.float32]] | None = None

    def progress(self) -> Progress:
        done = self._index.count("SELECT count(*) FROM vectors WHERE model = ?", self._embedder.name)
        total = self._index.count("SELECT count(*) FROM passages WHERE NOT is_navigation")
        return Progress(task="Embedding", done=done, total=total, unit="passages")

    @property
    def is_usable(self) -> bool:
        return bool(self._loaded) or 0 < (progress := self.progress()).done >= USABLE_SHARE * progress.total

    async def embed_backlog(self) -> AsyncIterator[None]:
        """Yields after each batch, which is kept even if this is interrupted. Several processes may do it at once."""
        name, last = self._embedder.name, 0
        while batch := self._index.by_id([each for (each,) in self._db.execute(_UNEMBEDDED, (last, name, BATCH))]):
            rows = await self._embedder.embed([each.labelled for each in batch.values()])
            vectors = zip(rows.astype(np.float16), batch, strict=True)
            with self._db:
                self._db.executemany(_PUT, ((name, row.tobytes(), passage_id) for row, passage_id in vectors))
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
            wanted = [each for url in documents for (each,) in self._db.execute(_IDS_OF_DOCUMENT, (url,))]
            similarity[~np.isin(ids, wanted)] = 0
        best = [int(ids[place]) for place in np.argsort(-similarity)[:NEAREST] if similarity[place] > MIN_SIMILARITY]
        passages = self._index.by_id(best)
        return [passages[each] for each in best if each in passages]

    def _load(self) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        stored = self._db.execute("SELECT passage, vector FROM vectors WHERE model = ?", (self._embedder.name,))
        ids, rows = zip(*stored, strict=True)
        return np.array(ids), np.frombuffer(b"".join(rows), np.float16).reshape(len(ids), -1).astype(np.float32)
