"""Which small models there are, and getting one ready: downloaded and converted once, then loaded."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import AsyncFileLock

from quoth.background import ChildDied, ChildProcess, in_thread, threadsafe
from quoth.errors import ModelError
from quoth.models.hub import Emit, fetch

if TYPE_CHECKING:
    from quoth.models.encoders.encoder import Encoder

# Part of a converted model's folder name. Raise it when the conversion changes.
VERSION = 1


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    max_tokens: int
    is_precise: bool = False
    """For a model whose scores meet thresholds, and so must not depend on the processor."""
    tokenizer_from: str | None = None
    """A repository with the same vocabulary, where its own has no tokenizer.json."""

    def folder(self, cache: Path) -> Path:
        return cache / "models" / f"{self.repository.replace('/', '--')}-onnx{VERSION}"


ENGLISH_EMBEDDER = Checkpoint("sentence-transformers/all-MiniLM-L6-v2", 256)
MULTILINGUAL_EMBEDDER = Checkpoint("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 128)
ENGLISH_RERANKER = Checkpoint("cross-encoder/ms-marco-MiniLM-L6-v2", 320)
MULTILINGUAL_RERANKER = Checkpoint("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", 384)
SECOND_READER = Checkpoint("deepset/tinyroberta-squad2", 384, is_precise=True)
FIRST_READER = Checkpoint("deepset/roberta-base-squad2", 384, is_precise=True, tokenizer_from=SECOND_READER.repository)


async def load(checkpoint: Checkpoint, cache: Path, emit: Emit) -> "Encoder":
    """Raises ModelError if it is not on the disk and cannot be downloaded."""
    await install(checkpoint, cache, emit)
    return await in_thread(_open, checkpoint, cache)


async def install(checkpoint: Checkpoint, cache: Path, emit: Emit) -> None:
    if (folder := checkpoint.folder(cache)).exists():
        return
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        async with AsyncFileLock(f"{folder}.lock"):
            if not folder.exists():
                await _convert(checkpoint, folder, emit)
    except (OSError, ChildDied) as error:
        raise ModelError(
            f"{checkpoint.repository} could not be set up ({error}). Check disk space and memory."
        ) from None


async def _convert(checkpoint: Checkpoint, folder: Path, emit: Emit) -> None:
    from quoth.models.encoders.conversion import ConvertJob
    from quoth.models.encoders.encoder import GRAPH, TOKENIZER

    name, emit = checkpoint.repository, threadsafe(emit)
    weights, config = await in_thread(fetch, name, ["model.safetensors", "config.json"], emit)
    (tokenizer,) = await in_thread(fetch, checkpoint.tokenizer_from or name, [TOKENIZER], emit)
    (unfinished := Path(f"{folder}.part")).mkdir(exist_ok=True)
    shutil.copyfile(tokenizer, unfinished / TOKENIZER)
    child = ChildProcess("quoth.models.encoders.conversion")  # It takes memory that this process would keep.
    try:
        await child.ask(ConvertJob(weights, config, unfinished / GRAPH, checkpoint.is_precise))
    finally:
        child.kill()
    unfinished.rename(folder)


def _open(checkpoint: Checkpoint, cache: Path) -> "Encoder":
    from quoth.models.encoders.encoder import open_encoder

    try:
        return open_encoder(folder := checkpoint.folder(cache), checkpoint.max_tokens)
    except Exception as error:  # noqa: BLE001 (the runtime's errors have no class in common)
        raise ModelError(f"{checkpoint.repository} did not load ({error}). Delete {folder} to get it anew.") from None
