"""The client for one search service, with rate limiting, retries and error messages."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from quoth.errors import ConfigError, SearchError
from quoth.settings import Settings
from quoth.web.client import HttpClient, ServiceResponse
from quoth.web.limits import RateLimiter, retry_after

T = TypeVar("T")

ATTEMPTS = 4
FIRST_BACKOFF = 1.0
MAX_RETRY_WAIT = 10
"""Past this many seconds, another back end serves the user better than waiting."""
MAX_COOLDOWN = 3600


def required(value: T | None, setting: str, advice: str) -> T:
    if not value:
        raise ConfigError(f"{setting} is not set. {advice}")
    return value


def is_busy(reply: ServiceResponse) -> bool:
    return reply.status in (429, 503)


class SlidingWindowLimiter(RateLimiter):
    """At most `per_minute` requests in any 60 seconds. They may all come in one burst."""

    def __init__(self, per_minute: int) -> None:
        super().__init__()
        self._per_minute = per_minute
        self._starts: deque[float] = deque()

    @property
    def remaining(self) -> int:
        while self._starts and self._starts[0] <= time.monotonic() - 60:
            self._starts.popleft()
        return max(1, int(self._per_minute * self.share)) - len(self._starts)

    async def acquire(self) -> None:
        await super().acquire()
        self._starts.append(time.monotonic())
        if self.remaining <= 0:
            self.pause_for(self._starts[0] + 60 - time.monotonic())


class ServiceClient:
    """`advice` maps a failure's status, or words in its body, to what the user is told. The first match counts."""

    def __init__(
        self,
        settings: Settings,
        http: HttpClient,
        limiter: RateLimiter,
        *,
        concurrency: int,
        advice: Mapping[int | bytes, str],
        busy: Callable[[ServiceResponse], bool] = is_busy,
    ) -> None:
        self._settings = settings
        self._http = http
        self._limiter = limiter
        limiter.share = settings.quoth_rate_share
        self._slots = asyncio.Semaphore(max(1, int(concurrency * limiter.share)))
        self._advice = advice
        self._busy = busy
        self._cooldown_until = 0.0
        self._cooldown_reason = ""

    @property
    def ready(self) -> bool:
        """Whether a call would start at once."""
        return not (self._slots.locked() or self._limiter.delay or self._cooldown_until > time.monotonic())

    async def call(self, method: str, url: str, **request: Any) -> ServiceResponse:
        """A successful reply, or `SearchError`. Takes httpx's arguments."""
        for attempt in range(ATTEMPTS):
            async with self._slots:
                await self._acquire()
                if attempt:
                    self._limiter.pause_for(FIRST_BACKOFF)  # Retries are spaced out, or they would collide again.
                reply = await self._http.call(method, url, **request)
            if not self._busy(reply):
                break
            self._back_off(reply, attempt)
        if self._busy(reply) or reply.status != 200:
            raise SearchError(self._error_message(reply))
        return reply

    async def _acquire(self) -> None:
        if (cooldown := self._cooldown_until - time.monotonic()) > 0:
            raise SearchError(f"{self._cooldown_reason} (it will be asked again in {cooldown:.0f} s)")
        await self._limiter.acquire()

    def _back_off(self, reply: ServiceResponse, attempt: int) -> None:
        if any(isinstance(pattern, bytes) and pattern in reply.body for pattern in self._advice):
            raise SearchError(self._error_message(reply))  # Such as a used-up quota, where a retry cannot help.
        asked = retry_after(reply.headers.get("retry-after"))
        pause = FIRST_BACKOFF * 2**attempt if asked is None else asked
        if pause > MAX_RETRY_WAIT:
            self._cooldown_until = time.monotonic() + min(pause, MAX_COOLDOWN)
            self._cooldown_reason = self._error_message(reply)
            raise SearchError(self._cooldown_reason)
        self._limiter.pause_for(pause)

    def _error_message(self, reply: ServiceResponse) -> str:
        for pattern, advice in self._advice.items():
            if pattern in reply.body if isinstance(pattern, bytes) else pattern == reply.status:
                return advice
        if self._busy(reply):
            return f"is throttling or overloaded (HTTP {reply.status}); try again later"
        # Redact before truncating, which could leave half of a key.
        excerpt = " ".join(self._settings.redact(reply.body.decode("utf-8", "replace"))[:300].split())
        return f"answered HTTP {reply.status}" + (f": {excerpt}" if excerpt else "")
