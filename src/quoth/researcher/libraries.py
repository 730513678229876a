"""Getting a library ready for a question, with the embeddings that the settings and its language call for."""

import json
from pathlib import Path

from quoth.background import in_thread, threadsafe
from quoth.errors import ConfigError, ModelError
from quoth.models.hub import download
from quoth.models.providers import Endpoint, locate
from quoth.runs.events import Notice
from quoth.settings import Settings
from quoth.sources.library.library import EmbedWhen, Emit, Library
from quoth.web.client import HttpClient

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
LOCAL_FILES = ["onnx/model_quantized.onnx", "tokenizer.json"]


async def prepare_library(
    library: Library,
    settings: Settings,
    http: HttpClient,
    emit: Emit,
    *,
    may_download: bool,
    embed: EmbedWhen = "never",
) -> None:
    """`may_download` is false where the user expects nothing to leave the machine."""
    await library.update(emit)
    choice = settings.embeddings.lower()
    # The local model knows English only.
    if choice == "off" or not len(library.index) or (choice == "auto" and library.index.languages[0] != "en"):
        return
    if choice not in ("auto", "local"):
        from quoth.models.embedders import ProviderEmbedder

        if not isinstance(endpoint := locate(settings.embeddings, settings), Endpoint):
            raise ConfigError("EMBEDDINGS must be auto, local, off, or PROVIDER:MODEL.")
        await library.use_embeddings(ProviderEmbedder(endpoint, http), embed)
    elif files := await _local_files(settings, emit, may_download=may_download or choice == "local"):
        from quoth.models.embedders import OnnxEmbedder

        await library.use_embeddings(OnnxEmbedder(LOCAL_MODEL, *files), embed)


async def _local_files(settings: Settings, emit: Emit, *, may_download: bool) -> list[Path]:
    note = settings.cache_dir / "models" / "embeddings.json"
    files = list(map(Path, json.loads(note.read_text()))) if note.exists() else []
    if files and all(file.exists() for file in files):
        return files
    if not may_download:
        return []
    try:
        files = await in_thread(download, LOCAL_MODEL, lambda names: LOCAL_FILES, threadsafe(emit))
    except ModelError as error:
        emit(Notice(text=f"Searching by keywords alone: {error}"))
        return []
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_text(json.dumps(list(map(str, files))))
    return files
