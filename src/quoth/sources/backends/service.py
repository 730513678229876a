"""Calls to one search service: within its limits, tried again when it is busy, explained when they fail."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from quoth.errors import ConfigError, SearchError
from quoth.settings import Settings
from quoth.web.client import HttpClient, ServiceResponse
from quoth.web.limits import Pace, retry_after

T = TypeVar("T")

ATTEMPTS = 4
FIRST_BACKOFF = 1.0
LONGEST_WAIT = 10
"""Past this many seconds, another back end serves the user better than waiting."""
LONGEST_REST = 3600


def required(value: T | None, setting: str, way_out: str) -> T:
    if not value:
        raise ConfigError(f"{setting} is not set. {way_out}")
    return value


def is_busy(reply: ServiceResponse) -> bool:
    return reply.status in (429, 503)


class Allowance(Pace):
    """So many requests in any minute, which may all come in one burst."""

    def __init__(self, per_minute: int) -> None:
        super().__init__()
        self._per_minute = per_minute
        self._starts: deque[float] = deque()

    @property
    def left(self) -> int:
        while self._starts and self._starts[0] <= time.monotonic() - 60:
            self._starts.popleft()
        return max(1, int(self._per_minute * self.share)) - len(self._starts)

    async def turn(self) -> None:
        await super().turn()
        self._starts.append(time.monotonic())
        if self.left <= 0:
            self.hold(self._starts[0] + 60 - time.monotonic())


class Service:
    """`advice` maps a failure's status, or words in its body, to what the user is told. The first match counts."""

    def __init__(
        self,
        settings: Settings,
        http: HttpClient,
        pace: Pace,
        *,
        at_once: int,
        advice: Mapping[int | bytes, str],
        busy: Callable[[ServiceResponse], bool] = is_busy,
    ) -> None:
        self._settings = settings
        self._http = http
        self._pace = pace
        pace.share = settings.quoth_rate_share
        self._slots = asyncio.Semaphore(max(1, int(at_once * pace.share)))
        self._advice = advice
        self._busy = busy
        self._resting_until = 0.0
        self._reason_to_rest = ""

    @property
    def ready(self) -> bool:
        """Whether a call would start at once."""
        return not (self._slots.locked() or self._pace.wait or self._resting_until > time.monotonic())

    async def call(self, method: str, url: str, **request: Any) -> ServiceResponse:
        """A successful reply, or `SearchError`. Takes httpx's arguments."""
        for attempt in range(ATTEMPTS):
            async with self._slots:
                await self._turn()
                if attempt:
                    self._pace.hold(FIRST_BACKOFF)  # Retries go in single file, or they would collide again.
                reply = await self._http.call(method, url, **request)
            if not self._busy(reply):
                break
            self._back_off(reply, attempt)
        if self._busy(reply) or reply.status != 200:
            raise SearchError(self._explain(reply))
        return reply

    async def _turn(self) -> None:
        if (rest := self._resting_until - time.monotonic()) > 0:
            raise SearchError(f"{self._reason_to_rest} (it will be asked again in {rest:.0f} s)")
        await self._pace.turn()

    def _back_off(self, reply: ServiceResponse, attempt: int) -> None:
        if any(isinstance(sign, bytes) and sign in reply.body for sign in self._advice):
            raise SearchError(self._explain(reply))  # Such as a spent quota, which no short wait brings back.
        asked = retry_after(reply.headers.get("retry-after"))
        pause = FIRST_BACKOFF * 2**attempt if asked is None else asked
        if pause > LONGEST_WAIT:
            self._resting_until = time.monotonic() + min(pause, LONGEST_REST)
            self._reason_to_rest = self._explain(reply)
            raise SearchError(self._reason_to_rest)
        self._pace.hold(pause)

    def _explain(self, reply: ServiceResponse) -> str:
        for sign, advice in self._advice.items():
            if sign in reply.body if isinstance(sign, bytes) else sign == reply.status:
                return advice
        if self._busy(reply):
            return f"is throttling or overloaded (HTTP {reply.status}); try again later"
        # Keys are hidden before the cut, which could leave half of one.
        said = " ".join(self._settings.redact(reply.body.decode("utf-8", "replace"))[:300].split())
        return f"answered HTTP {reply.status}" + (f": {said}" if said else "")
