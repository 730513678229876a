"""A converted model, and what it does with texts: embed them, score them for a query, or point to an answer."""

import asyncio
import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

T = TypeVar("T")
Result = TypeVar("Result")

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"
MAX_ANSWER_TOKENS = 24
SPANS = 20

# One text on each core is faster than all cores on one text. The interpreter waits for these threads before it ends,
# without which the runtime would abort the process.
_threads = ThreadPoolExecutor(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())


class Span(NamedTuple):
    """A possible answer in a text, by its characters."""

    start: int
    end: int
    margin: float
    """The log odds of this answer against there being none."""


class Encoder:
    def __init__(self, folder: Path, max_tokens: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
        self._tokenizer = tokenizer.compile()

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.array(await _in_parallel(lambda text: self._run(text)[1].mean(axis=0), texts))

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return await _in_parallel(lambda text: self._run((query, text))[1].item(), texts)

    async def spans(self, question: str, texts: Sequence[str]) -> list[list[Span]]:
        """For each text, its likeliest answers, best first."""
        return await _in_parallel(functools.partial(self._spans, question), texts)

    def _spans(self, question: str, text: str) -> list[Span]:
        """For a RoBERTa, whose tokens decode to exactly the text that they came from."""
        ids, logits = self._run((question, text))
        first = ids.index(ids[-1]) + 2  # <s> question </s></s> text </s>
        starts, ends = logits[first:-1].T
        lengths = np.arange(len(ends)) - np.arange(len(starts))[:, None]
        margins = starts[:, None] + ends - logits[0].sum()
        margins[(lengths < 0) | (lengths >= MAX_ANSWER_TOKENS)] = -np.inf
        best = (divmod(int(place), len(ends)) for place in np.argsort(-margins, axis=None)[:SPANS])

        def offset(token: int) -> int:
            return len(self._tokenizer.decode(ids[first : first + token]))

        return [Span(offset(start), offset(end + 1), float(margins[start, end])) for start, end in best if end >= start]

    def _run(self, text: str | tuple[str, str]) -> tuple[list[int], NDArray[np.float32]]:
        """The tokens of a text or a pair, and the model's output for them."""
        tokens = self._tokenizer.encode(text, encode_special_tokens=True)  # "[SEP]" in a document stays text.
        inputs = {"ids": tokens.ids, "types": tokens.type_ids, "positions": range(len(tokens.ids))}
        (output,) = self._session.run(None, {name: np.array([row], np.int64) for name, row in inputs.items()})
        return list(tokens.ids), output[0]


open_encoder = functools.cache(Encoder)


async def _in_parallel(function: Callable[[T], Result], items: Sequence[T]) -> list[Result]:
    loop = asyncio.get_running_loop()
    return await asyncio.gather(*(loop.run_in_executor(_threads, function, item) for item in items))
