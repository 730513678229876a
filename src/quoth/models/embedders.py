"""Models that turn text into vectors: a small one on this machine, or the user's provider."""

import asyncio
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quoth.background import in_thread
from quoth.errors import ModelError, SearchError
from quoth.models.providers import Endpoint
from quoth.web.client import HttpClient

MAX_TOKENS = 256
ALIBABA_BATCH = 10
"""It refuses more texts in one request."""


class OnnxEmbedder:
    def __init__(self, name: str, weights: Path, tokenizer: Path) -> None:
        self.name = name
        self._files = weights, tokenizer
        self._parts: tuple[Any, Any] | None = None
        self._lock = threading.Lock()

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        work = in_thread(lambda: _normalise([self._embed(text) for text in texts]))
        try:
            return await asyncio.shield(work)
        finally:
            await asyncio.wait([work])  # The runtime aborts the process if that ends in the middle of a call.

    def _embed(self, text: str) -> NDArray[np.float32]:
        """One at a time: on a processor, padding a batch costs more than batching saves."""
        with self._lock:
            self._parts = session, tokenizer = self._parts or self._load()
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = session.run(None, inputs)[0][0].mean(axis=0)
        return mean

    def _load(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        tokenizer = Tokenizer.from_file(str(self._files[1]))
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        return onnxruntime.InferenceSession(self._files[0], providers=["CPUExecutionProvider"]), tokenizer.compile()


class ProviderEmbedder:
    """Any OpenAI-compatible /embeddings."""

    def __init__(self, endpoint: Endpoint, http: HttpClient) -> None:
        self.name = f"{endpoint.provider.name}:{endpoint.model}"
        self._endpoint = endpoint
        self._http = http

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        is_alibaba = self._endpoint.vendor == "alibaba" or self._endpoint.provider.name == "dashscope"
        size = ALIBABA_BATCH if is_alibaba else len(texts)
        return np.concatenate(
            [await self._request(texts[start : start + size]) for start in range(0, len(texts), size)]
        )

    async def _request(self, texts: Sequence[str]) -> NDArray[np.float32]:
        endpoint = self._endpoint
        url = endpoint.url + ("/v1beta/openai" if endpoint.provider.wire == "gemini" else "") + "/embeddings"
        headers = {"Authorization": f"Bearer {endpoint.key.get_secret_value() if endpoint.key else 'none'}"}
        try:
            reply = await self._http.call("POST", url, headers=headers, json={"model": endpoint.model, "input": texts})
            if reply.status != 200:
                raise SearchError(f"HTTP {reply.status}")
            return _normalise([item["embedding"] for item, _ in zip(reply.json()["data"], texts, strict=True)])
        except (SearchError, LookupError, TypeError, ValueError) as error:
            raise ModelError(
                f"{self.name} gave no embeddings ({error}). Check EMBEDDINGS and {endpoint.key_setting}."
            ) from None


def _normalise(rows: Sequence[Any]) -> NDArray[np.float32]:
    matrix = np.array(rows, np.float32)
    unit: NDArray[np.float32] = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)
    return unit
