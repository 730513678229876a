"""The small models as one run uses them. Their runtime is imported only when one is loaded."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.background import cancel_all
from quoth.errors import ModelError
from quoth.evidence.language import detect_language
from quoth.models.encoders import checkpoints
from quoth.models.encoders.checkpoints import Checkpoint
from quoth.models.hub import Emit

if TYPE_CHECKING:
    from quoth.models.encoders.encoder import Encoder, Span

MAX_QUERY_CHARACTERS = 400


class Encoders:
    """Each is loaded when it is first needed, and no pair is scored twice."""

    def __init__(self, cache: Path, emit: Emit) -> None:
        self._cache = cache
        self._emit = emit
        self._loading: dict[Checkpoint, asyncio.Task[Encoder | ModelError]] = {}
        self._scores: dict[tuple[Checkpoint, str, str], float] = {}

    async def relevance(self, query: str, texts: Sequence[str], language: str) -> list[float]:
        """The log odds that each text answers `query`. `language` is that of most of the texts."""
        checkpoint, query = reranker_for(query, language), query[:MAX_QUERY_CHARACTERS]
        encoder = await self.load(checkpoint)
        new = [text for text in dict.fromkeys(texts) if (checkpoint, query, text) not in self._scores]
        for text, score in zip(new, await encoder.score(query, new), strict=True):
            self._scores[checkpoint, query, text] = score
        return [self._scores[checkpoint, query, text] for text in texts]

    async def spans(self, checkpoint: Checkpoint, question: str, texts: Sequence[str]) -> "list[list[Span]]":
        return await (await self.load(checkpoint)).spans(question[:MAX_QUERY_CHARACTERS], texts)

    async def load(self, checkpoint: Checkpoint) -> "Encoder":
        """One that failed is not tried again in this run."""
        if checkpoint not in self._loading:
            self._loading[checkpoint] = asyncio.create_task(self._try_to_load(checkpoint))
        if isinstance(loaded := await asyncio.shield(self._loading[checkpoint]), ModelError):
            raise loaded
        return loaded

    async def aclose(self) -> None:
        await cancel_all(self._loading.values())

    async def _try_to_load(self, checkpoint: Checkpoint) -> "Encoder | ModelError":
        try:
            return await checkpoints.load(checkpoint, self._cache, self._emit)
        except ModelError as error:
            return error


def reranker_for(query: str, language: str) -> Checkpoint:
    is_english = language == detect_language(query) == "en"
    return checkpoints.ENGLISH_RERANKER if is_english else checkpoints.MULTILINGUAL_RERANKER
