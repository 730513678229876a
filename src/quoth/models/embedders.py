"""Models that turn text into vectors: a small one on this machine, or the user's provider."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quoth.errors import ModelError, SearchError
from quoth.models.encoders.checkpoints import Checkpoint
from quoth.models.encoders.loading import Encoders
from quoth.models.providers import Endpoint
from quoth.web.client import HttpClient

ALIBABA_BATCH = 10
"""It refuses more texts in one request."""


class LocalEmbedder:
    def __init__(self, checkpoint: Checkpoint, encoders: Encoders) -> None:
        self.name = checkpoint.repository
        self._checkpoint = checkpoint
        self._encoders = encoders

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return _unit_vectors(await (await self._encoders.load(self._checkpoint)).embed(texts))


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
            return _unit_vectors([item["embedding"] for item, _ in zip(reply.json()["data"], texts, strict=True)])
        except (SearchError, LookupError, TypeError, ValueError) as error:
            raise ModelError(
                f"{self.name} gave no embeddings ({error}). Check EMBEDDINGS and {endpoint.key_setting}."
            ) from None


def _unit_vectors(rows: ArrayLike) -> NDArray[np.float32]:
    matrix = np.array(rows, np.float32)
    unit: NDArray[np.float32] = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)
    return unit
