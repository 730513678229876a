"""What the small models do: embed a text, score a passage for a query, and point to an answer in it."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.background import cancel_all
from quoth.errors import ModelError
from quoth.evidence.language import detect_language
from quoth.models.encoders import checkpoints
from quoth.models.encoders.checkpoints import Checkpoint
from quoth.models.encoders.encoder import Encoder, in_parallel
from quoth.models.hub import Emit

MAX_ANSWER_TOKENS = 24
SPANS = 20
MAX_QUERY_CHARACTERS = 400


class Span(NamedTuple):
    """A possible answer in a text, by its characters."""

    start: int
    end: int
    margin: float
    """The log odds of this answer against there being none."""


class Encoders:
    """The models as one run uses them. Each is loaded when it is first needed, and no pair is scored twice."""

    def __init__(self, cache: Path, emit: Emit) -> None:
        self._cache = cache
        self._emit = emit
        self._loading: dict[Checkpoint, asyncio.Task[Encoder | ModelError]] = {}
        self._scores: dict[tuple[Checkpoint, str, str], float] = {}

    async def embed(self, checkpoint: Checkpoint, texts: Sequence[str]) -> NDArray[np.float32]:
        encoder = await self.load(checkpoint)
        return unit_vectors(await in_parallel(lambda text: encoder.run(text)[1].mean(axis=0), texts))

    async def relevance(self, query: str, texts: Sequence[str], language: str) -> list[float]:
        """The log odds that each text answers `query`. `language` is that of most of the texts."""
        checkpoint, query = reranker_for(query, language), query[:MAX_QUERY_CHARACTERS]
        encoder = await self.load(checkpoint)
        new = [key for text in dict.fromkeys(texts) if (key := (checkpoint, query, text)) not in self._scores]
        self._scores |= zip(new, await in_parallel(lambda key: encoder.run(key[1:])[1].item(), new), strict=True)
        return [self._scores[checkpoint, query, text] for text in texts]

    async def spans(self, checkpoint: Checkpoint, question: str, texts: Sequence[str]) -> list[list[Span]]:
        """For each text, its likeliest answers, best first."""
        return await in_parallel(partial(_spans, await self.load(checkpoint), question[:MAX_QUERY_CHARACTERS]), texts)

    async def load(self, checkpoint: Checkpoint) -> Encoder:
        """One that failed is not tried again in this run."""
        if checkpoint not in self._loading:
            self._loading[checkpoint] = asyncio.create_task(self._try_to_load(checkpoint))
        if isinstance(loaded := await asyncio.shield(self._loading[checkpoint]), ModelError):
            raise loaded
        return loaded

    async def aclose(self) -> None:
        await cancel_all(self._loading.values())

    async def _try_to_load(self, checkpoint: Checkpoint) -> Encoder | ModelError:
        try:
            return await checkpoints.load(checkpoint, self._cache, self._emit)
        except ModelError as error:
            return error


def reranker_for(query: str, language: str) -> Checkpoint:
    is_english = language == detect_language(query) == "en"
    return checkpoints.ENGLISH_RERANKER if is_english else checkpoints.MULTILINGUAL_RERANKER


def unit_vectors(rows: Sequence[object]) -> NDArray[np.float32]:
    matrix = np.array(rows, np.float32)
    unit: NDArray[np.float32] = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)
    return unit


def _spans(encoder: Encoder, question: str, text: str) -> list[Span]:
    """For a RoBERTa, whose tokens decode to exactly the text that they came from."""
    ids, logits = encoder.run((question, text))
    first = ids.index(ids[-1]) + 2  # <s> question </s></s> text </s>
    starts, ends = logits[first:-1].T
    lengths = np.arange(len(ends)) - np.arange(len(starts))[:, None]
    scores = np.where((lengths >= 0) & (lengths < MAX_ANSWER_TOKENS), starts[:, None] + ends, -np.inf)
    best = (divmod(int(place), len(ends)) for place in np.argsort(-scores, axis=None)[:SPANS])

    def offset(token: int) -> int:
        return len(encoder.tokenizer.decode(ids[first : first + token]))

    none = logits[0].sum()
    return [
        Span(offset(start), offset(end + 1), float(scores[start, end] - none)) for start, end in best if end >= start
    ]
