"""Embedding a library: now, or in a process of low priority that outlives the question which started it."""

import asyncio
import contextlib
import pickle
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from quoth.background import start_detached
from quoth.errors import ConfigError, QuothError
from quoth.models.embedders import LocalEmbedder, ProviderEmbedder
from quoth.models.encoders.checkpoints import ENGLISH_EMBEDDER, MULTILINGUAL_EMBEDDER
from quoth.models.encoders.loading import Encoders
from quoth.models.providers import Endpoint, locate
from quoth.settings import Settings
from quoth.sources.library.index import LibraryIndex
from quoth.sources.library.vectors import Vectors
from quoth.web.client import HttpClient

MIN_ENGLISH_SHARE = 0.9


def vectors_of(index: LibraryIndex, settings: Settings, encoders: Encoders, http: HttpClient) -> Vectors:
    """With the embedder that the settings and the library's languages call for."""
    if settings.embeddings.lower() in ("auto", "local"):
        is_english = index.languages.get("en", 0) >= MIN_ENGLISH_SHARE * len(index)
        return Vectors(index, LocalEmbedder(ENGLISH_EMBEDDER if is_english else MULTILINGUAL_EMBEDDER, encoders))
    if not isinstance(endpoint := locate(settings.embeddings, settings), Endpoint):
        raise ConfigError("EMBEDDINGS must be auto, local, off, or PROVIDER:MODEL.")
    return Vectors(index, ProviderEmbedder(endpoint, http))


def embed_in_background(index: Path, settings: Settings) -> None:
    """Unless that is under way. The process ends when it is done, or when the index is deleted."""
    with contextlib.suppress(Timeout):
        with _lock(index):
            _failure_file(index).unlink(missing_ok=True)
        start_detached(__name__, (index, settings))


def background_failure(index: Path) -> str:
    """Why the last such process gave up, if it did."""
    return file.read_text() if (file := _failure_file(index)).exists() else ""


def main() -> None:
    index, settings = pickle.load(sys.stdin.buffer)
    with contextlib.suppress(Timeout), _lock(index, timeout=1):
        try:
            asyncio.run(_embed_until_deleted(index, settings))
        except QuothError as error:
            if index.exists():
                _failure_file(index).write_text(settings.redact(str(error)))


async def _embed_until_deleted(path: Path, settings: Settings) -> None:
    if not path.exists():
        return
    index = LibraryIndex(path)
    index.recount()
    with contextlib.closing(index.db):
        async with contextlib.aclosing(HttpClient(settings, ())) as http:
            encoders = Encoders(settings.cache_dir, lambda event: None)
            async for _ in vectors_of(index, settings, encoders, http).embed_backlog():
                if not path.exists():
                    break


def _lock(index: Path, timeout: float = 0) -> FileLock:
    return FileLock(f"{index}.embedding", timeout=timeout)


def _failure_file(index: Path) -> Path:
    return Path(f"{index}.failure")
