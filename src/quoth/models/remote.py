"""A model behind an API, with retries. The SDKs' own retries are switched off."""

import asyncio
import contextlib
import itertools
import random
import re
from typing import TYPE_CHECKING

import httpx2

from quoth.background import in_thread
from quoth.errors import ContextFull, ModelDown, ModelError, NoToolCalling
from quoth.models.coalescing import CoalescingTransport
from quoth.models.failures import Failure
from quoth.models.interface import Listener, Prompt, Reply
from quoth.models.profiles import REMOTE
from quoth.models.providers import Endpoint
from quoth.runs.events import Notice
from quoth.runs.result import Usage
from quoth.settings import Settings
from quoth.web.limits import RateLimiter

if TYPE_CHECKING:
    from quoth.models.wire import Wire

MAX_ATTEMPTS = {"throttled": 8, "unavailable": 5, "empty": 3, "unfinished": 5}
FIRST_BACKOFF = 0.5
MAX_RETRY_WAIT = 120
READ_TIMEOUT = 300
OPTIONAL_PARAMETERS = {
    "temperature": "temperature",
    "stop": r"\bstop(\b|_seq)",
    "reasoning": "reasoning|thinking",
    "response_format": "response.?(format|schema)|json.?schema|structured output",
}


class RemoteModel:
    profile = REMOTE

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self.name = f"{endpoint.provider.name}:{endpoint.model or ''}".rstrip(":")
        self._endpoint = endpoint
        self._settings = settings
        self._client = httpx2.AsyncClient(
            transport=CoalescingTransport(), timeout=httpx2.Timeout(READ_TIMEOUT, connect=10)
        )
        self._wire: Wire | None = None
        self._preparing = asyncio.Lock()
        self._limiter = RateLimiter()
        self._unsupported: set[str] = set()

    def price(self, usage: Usage) -> float | None:
        assert self._wire
        return self._wire.price(usage)

    async def prepare(self, listener: Listener) -> None:
        await self.connect()

    async def connect(self) -> None:
        async with self._preparing:
            if not self._wire:
                model = self._endpoint.model or await self._only_model()
                self._wire = await in_thread(self._open_wire, model)
                self.name = f"{self._endpoint.provider.name}:{model}"

    async def reply(self, prompt: Prompt, listener: Listener) -> Reply:
        await self.prepare(listener)
        assert self._wire
        for attempt in itertools.count(1):
            await self._limiter.acquire()
            omitted = set(self._unsupported)
            try:
                return self._check_not_truncated(await self._wire.send(prompt, listener, omitted), prompt)
            except Failure as failure:
                listener.on_text("")
                if failure.kind == "unfinished" and attempt > 1:
                    self._unsupported.add("finish_reason")  # Some servers never send one.
                if not (self._drop_unsupported(failure, omitted) or self._schedule_retry(failure, attempt, listener)):
                    raise await self._to_model_error(failure, prompt) from None
        raise AssertionError

    async def aclose(self) -> None:
        await self._client.aclose()

    def _open_wire(self, model: str) -> "Wire":
        from quoth.models.wire import Wire

        return Wire(self._endpoint, model, self._settings, self._client)

    def _check_not_truncated(self, reply: Reply, prompt: Prompt) -> Reply:
        """Ollama silently truncates a prompt that is too long. Its token count shows when it has."""
        is_ollama = self._endpoint.provider.name == "ollama" or ":11434" in self._endpoint.url
        read = reply.usage.input_tokens
        if is_ollama and read >= 2000 and len(str(prompt)) > read * 5.5:
            raise Failure("context", f"only {read} tokens of the prompt were read")
        return reply

    def _drop_unsupported(self, failure: Failure, omitted: set[str]) -> bool:
        named = {
            name for name, pattern in OPTIONAL_PARAMETERS.items() if re.search(pattern, failure.detail, re.IGNORECASE)
        }
        if failure.kind == "rejected" and named - omitted:
            self._unsupported |= named
            return True
        return False

    def _schedule_retry(self, failure: Failure, attempt: int, listener: Listener) -> bool:
        """False if another try is not worth it. All callers share the pause before it, and are told of it once."""
        wait = failure.wait or FIRST_BACKOFF * 2 ** (attempt - 1) * random.uniform(1, 1.25)
        if attempt >= MAX_ATTEMPTS.get(failure.kind, 0) or wait > MAX_RETRY_WAIT:
            return False
        if not self._limiter.delay:
            listener.emit(Notice(text=f"{self.name}: {self._detail(failure)}. Trying again in {wait:.3g} s."))
        self._limiter.pause_for(wait)
        return True

    async def _to_model_error(self, failure: Failure, prompt: Prompt) -> ModelError:
        what = f"{self.name} failed ({self._detail(failure)})."
        if failure.kind == "context":
            return ContextFull(f"{what} Shorten the question, or use a model with a longer context.")
        if (
            failure.kind == "rejected"
            and prompt.tools
            and re.search(r"support.*\btool|\btool.*(support|requires)", failure.detail)
        ):
            return NoToolCalling(f"{what} Use --dialect text.")
        advice = {
            "key": f"Check {self._endpoint.key_setting}.",
            "quota": "Its quota or credit is used up: top it up, or choose another with --model.",
            "throttled": "Try again later.",
            "blocked": "The provider's safety filter blocked it: reword the question, or choose another --model.",
            "unavailable": f"Check that {httpx2.URL(self._endpoint.url).netloc.decode()} is up and can be reached.",
        }.get(failure.kind, "Check the model's settings, or choose another with --model.")
        if failure.kind == "no_model":
            advice = "Check the model's name, and the endpoint's URL: most end in /v1."
            with contextlib.suppress(ModelDown):
                advice = _choose_from(await self._list_models())
        is_down = failure.kind in ("quota", "throttled", "unavailable", "empty", "unfinished", "no_model")
        return (ModelDown if is_down else ModelError)(f"{what} {advice}")

    def _detail(self, failure: Failure) -> str:
        return self._settings.redact(failure.detail)[:400].rstrip(".")

    async def _only_model(self) -> str:
        available = await self._list_models()
        if len(available) != 1:
            raise ModelDown(f"Set MODEL_NAME or --model. {_choose_from(available)}")
        return available[0]

    async def _list_models(self) -> list[str]:
        """The endpoint's own list of models, or `ModelDown`."""
        key = self._endpoint.key.get_secret_value() if self._endpoint.key else "none"
        path, headers = {
            "openai": ("models", {"Authorization": f"Bearer {key}"}),
            "gemini": ("v1beta/models", {"x-goog-api-key": key}),
            "anthropic": ("v1/models", {"x-api-key": key, "anthropic-version": "2023-06-01"}),
        }[self._endpoint.provider.wire]
        try:
            reply = await self._client.get(f"{self._endpoint.url}/{path}", headers=headers, timeout=10)
            listing = reply.raise_for_status().json()
            return [
                each.get("id") or each["name"].removeprefix("models/")
                for each in listing.get("data") or listing["models"]
            ]
        except (httpx2.HTTPError, ValueError, LookupError, AttributeError) as error:
            cause = f"HTTP {error.response.status_code}" if isinstance(error, httpx2.HTTPStatusError) else error
            advice = f"Check its URL (most end in /v1), {self._endpoint.key_setting} and MODEL_NAME."
            raise ModelDown(f"{self.name} did not list its models ({cause}). {advice}") from None


def _choose_from(available: list[str]) -> str:
    return f"Name a model that the endpoint offers: {', '.join(available[:40])}."
