"""Running a converted model over many texts, on all of the processor's cores."""

import asyncio
import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

T = TypeVar("T")
Result = TypeVar("Result")

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"

# One text on each core is faster than all cores on one text. The interpreter waits for these threads before it ends,
# without which the runtime would abort the process.
_threads = ThreadPoolExecutor(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())


class Encoder:
    def __init__(self, folder: Path, max_tokens: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
        self.tokenizer = tokenizer.compile()

    def run(self, text: str | tuple[str, str]) -> tuple[list[int], NDArray[np.float32]]:
        """The tokens of a text or a pair, and the model's output for them. Blocks."""
        tokens = self.tokenizer.encode(text, encode_special_tokens=True)  # "[SEP]" in a document stays text.
        inputs = {"ids": tokens.ids, "types": tokens.type_ids, "positions": range(len(tokens.ids))}
        (output,) = self._session.run(None, {name: np.array([row], np.int64) for name, row in inputs.items()})
        return list(tokens.ids), output[0]


@functools.cache
def open_encoder(folder: Path, max_tokens: int) -> Encoder:
    return Encoder(folder, max_tokens)


async def in_parallel(function: Callable[[T], Result], items: Sequence[T]) -> list[Result]:
    loop = asyncio.get_running_loop()
    return await asyncio.gather(*(loop.run_in_executor(_threads, function, item) for item in items))
