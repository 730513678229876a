"""Getting a model's weights onto the disk, with the download announced and shown."""

import logging
import threading
import time
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import httpx2

from quoth.errors import ModelError
from quoth.runs.events import Notice, Progress

Emit = Callable[[Notice | Progress], object]

CONNECT_SECONDS = 10
PLAIN_FILES = ("*.safetensors", "*.json", "*.jinja", "tokenizer.model")
GGUF_PREFERENCE = ("*Q4_K_M.gguf", "*q4_k_m.gguf", "*Q4*.gguf", "*q4*.gguf", "*.gguf")


class HubRefused(ModelError):
    """The hub does not have this model, or will not give it out."""


def fetch(repository: str, names: list[str], emit: Emit) -> list[Path]:
    """These files of a repository. The network is used only if the hub's shared cache lacks one. Blocks."""
    from huggingface_hub import try_to_load_from_cache

    cached = [Path(path) for name in names if isinstance(path := try_to_load_from_cache(repository, name), str)]
    return cached if len(cached) == len(names) else download(repository, lambda offered: names, emit)


def download(repository: str, choose: Callable[[list[str]], list[str]], emit: Emit) -> list[Path]:
    """The files that `choose` picks from a repository's list, in the hub's shared cache. Blocks."""
    import huggingface_hub as hub
    from huggingface_hub import errors

    hub.logging.set_verbosity(logging.ERROR)
    try:
        names = choose([file.rfilename for file in hub.model_info(repository, timeout=CONNECT_SECONDS).siblings or []])
        files = [hub.hf_hub_download(repository, name, dry_run=True) for name in names]
        total = sum(file.file_size or 0 for file in files if file.will_download)

        def report(done: int) -> None:
            if total:
                emit(Progress(task=f"Downloading {repository}", done=min(done, total), total=total, unit="bytes"))

        if total >= 1e7:
            emit(Notice(text=f"Downloading {repository} from the Hugging Face hub: {total / 1e6:,.0f} MB, once."))
        bar = _bar(report)
        paths = [Path(hub.hf_hub_download(repository, name, tqdm_class=bar)) for name in names]
        report(total)
        return paths
    except errors.HFValidationError:
        raise ModelError(f"{repository!r} is neither a path nor a hub repository such as owner/name.") from None
    except (httpx2.HTTPError, OSError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise HubRefused(f"the hub refused {repository} (HTTP {status})") from None
        raise ModelError(
            f"{repository} could not be downloaded ({str(error).partition(chr(10))[0]}). Check the network and the "
            "disk space, or set HF_ENDPOINT to a mirror."
        ) from None


def language_model_files(names: list[str]) -> list[str]:
    """One ready-quantised file if there is one, else the safetensors with their configuration."""
    for pattern in GGUF_PREFERENCE:
        if found := [name for name in names if fnmatch(name, pattern) and "mmproj" not in name]:
            return [min(found, key=len)]
    if not any(name.endswith(".safetensors") for name in names):
        raise ModelError("The repository holds neither GGUF nor safetensors weights.")
    return [name for name in names if "/" not in name and any(fnmatch(name, pattern) for pattern in PLAIN_FILES)]


def _bar(report: Callable[[int], object]) -> Any:
    """The hub reports through a tqdm class. This one adds up all files, and reports a few times a second."""
    from huggingface_hub.utils.tqdm import tqdm

    done, reported, lock = 0, 0.0, threading.Lock()

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal done, reported
            with lock:
                done += int(n or 0)
                if time.monotonic() - reported > 0.5:
                    reported = time.monotonic()
                    report(done)

    return Bar
