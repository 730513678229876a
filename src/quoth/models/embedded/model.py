"""The embedded model: choosing it, loading it, and keeping its process healthy."""

import asyncio
import hashlib
import importlib.util
import json
from pathlib import Path

from filelock import AsyncFileLock

from quoth.background import ChildDied, ChildProcess, in_thread, threadsafe
from quoth.errors import ConfigError, ContextFull, ModelError
from quoth.models.embedded.engine import GenerateJob, GenerateResult, LoadJob
from quoth.models.embedded.parameters import count_parameters
from quoth.models.hub import HubRefused, download, language_model_files
from quoth.models.interface import Listener, Message, Prompt, Reply, ToolMessage
from quoth.models.profiles import Profile, embedded_profile
from quoth.runs.events import Notice
from quoth.runs.result import Usage
from quoth.settings import Settings

DEFAULT = "unsloth/Qwen3-1.7B-GGUF"
FALLBACK = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# The engine's prefix cache never gives memory back, so the process is replaced now and then.
REPLIES_PER_PROCESS = 12


class LoadError(ModelError):
    pass


class EmbeddedModel:
    def __init__(self, source: str | None, settings: Settings) -> None:
        if not importlib.util.find_spec("mistralrs"):
            raise ConfigError(
                "The embedded model has no build for this platform. Set a provider's key, or run Ollama and pass "
                "--model ollama:NAME."
            )
        self._settings = settings
        self._folder = settings.cache_dir / "models"
        self._choice_file = self._folder / "default.txt"
        self._chosen_by_user = source is not None
        self._source = source or (self._choice_file.read_text().strip() if self._choice_file.exists() else DEFAULT)
        self._child: ChildProcess | None = None
        self._parameters = int(sidecar.read_text()) if (sidecar := self._sidecar("parameters")).exists() else 0
        self._replies = 0
        self._busy = asyncio.Lock()

    @property
    def name(self) -> str:
        return f"local:{self._source}"

    @property
    def profile(self) -> Profile:
        """It counts as small until it has been loaded once."""
        return embedded_profile(self._parameters)

    def price(self, usage: Usage) -> float:
        return 0

    async def prepare(self, listener: Listener) -> None:
        if not self._child:
            async with self._busy:
                await self._ready_child(listener)

    async def reply(self, prompt: Prompt, listener: Listener) -> Reply:
        assert self.profile.max_prompt and self.profile.max_reply_tokens
        if len(str(prompt)) > self.profile.max_prompt:
            raise ContextFull("The question is too long for the embedded model. Shorten it, or connect a larger model.")
        messages = [{"role": "system", "content": prompt.instructions}, *map(_chat_message, prompt.messages)]
        job = GenerateJob(
            messages,
            prompt.schema,
            prompt.pattern,
            list(prompt.stop),
            prompt.max_tokens or self.profile.max_reply_tokens,
            self._settings.temperature or 0,
        )
        async with self._busy:
            child = await self._ready_child(listener)
            self._replies += 1
            try:
                done: GenerateResult = await child.ask(job)
            except ChildDied as error:
                raise ModelError(f"The embedded model's process ended ({error}). It may be short of memory.") from None
        listener.on_text(done.text)
        usage = Usage(model_calls=1, input_tokens=done.input_tokens, output_tokens=done.output_tokens)
        return Reply(done.text, usage=usage)

    async def aclose(self) -> None:
        if self._child:
            self._child.kill()

    async def _ready_child(self, listener: Listener) -> ChildProcess:
        if self._child and self._child.alive and self._replies < REPLIES_PER_PROCESS:
            return self._child
        await self.aclose()
        try:
            self._child = await _start(LoadJob(weights := await self._weights(listener)))
        except (HubRefused, LoadError) as error:
            if self._chosen_by_user or self._source == FALLBACK:
                raise ModelError(f"The embedded model cannot be used: {error}. Choose another with --model.") from None
            listener.emit(Notice(text=f"The default model cannot be used: {error}. Using {FALLBACK} from now on."))
            self._source, self._parameters = FALLBACK, 0
            self._choice_file.write_text(FALLBACK)
            return await self._ready_child(listener)
        if not self._parameters:
            self._parameters = await in_thread(count_parameters, weights)
            self._sidecar("parameters").write_text(str(self._parameters))
        self._replies = 0
        return self._child

    def _cache_path(self) -> Path:
        path = Path(self._source).expanduser()
        identity = f"{path.resolve()} {path.stat().st_mtime}" if path.exists() else self._source
        return self._folder / f"{path.name}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"

    def _sidecar(self, suffix: str) -> Path:
        return Path(f"{self._cache_path()}.{suffix}")

    async def _weights(self, listener: Listener) -> Path:
        """Weights that load as they are. Their path is saved, so a later start needs no network."""
        self._folder.mkdir(parents=True, exist_ok=True)
        path, place, sidecar = Path(self._source).expanduser(), self._cache_path(), self._sidecar("json")
        async with AsyncFileLock(f"{place}.lock"):
            if place.is_dir():
                return place
            if sidecar.exists() and (saved := Path(json.loads(sidecar.read_text()))).exists():
                return saved
            if not path.exists():
                files = await in_thread(download, self._source, language_model_files, threadsafe(listener.emit))
                path = files[0] if files[0].suffix == ".gguf" else files[0].parent
            if path.is_file() or any(path.glob("*.uqff")):
                sidecar.write_text(json.dumps(str(path.absolute())))
                return path.absolute()
            listener.emit(Notice(text=f"Quantising {self._source}, once. This takes about a minute."))
            (await _start(LoadJob(path.absolute(), quantise_to=place))).kill()  # A fresh process needs half the memory.
            return place


async def _start(job: LoadJob) -> ChildProcess:
    child = ChildProcess("quoth.models.embedded.engine", {"RUST_LOG": "off", "HF_HUB_OFFLINE": "1"})
    try:
        await child.ask(job)
    except (ModelError, ChildDied) as error:
        child.kill()
        raise LoadError(f"{job.weights.name} did not load ({error})") from None
    return child


def _chat_message(message: Message) -> dict[str, str]:
    if isinstance(message, Reply):
        return {"role": "assistant", "content": message.text}
    return {"role": "user", "content": message.text if isinstance(message, ToolMessage) else message}
