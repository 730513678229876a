"""Timeouts, size limits and rate limits for HTTP requests."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from email.utils import parsedate_to_datetime

import httpx2

from quoth.errors import QuothError, Unreadable

MAX_TEXT_BYTES = 10_000_000
MAX_BINARY_BYTES = 60_000_000
BINARY_SIGNATURES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextlib.asynccontextmanager
async def deadline(seconds: float, error_type: type[QuothError]) -> AsyncIterator[None]:
    """One timeout for the request and its body. Every network error is raised as `error_type`."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise error_type(f"timed out after {seconds:g} s") from None
    except httpx2.ConnectError as error:
        raise error_type(f"could not connect ({error})") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise error_type(f"the exchange failed ({str(error) or type(error).__name__})") from None


async def iter_limited(response: httpx2.Response, error_type: type[QuothError] = Unreadable) -> AsyncIterator[bytes]:
    """The body in chunks, up to the size limit. Decompressed bytes are counted, to stop a compression bomb."""
    declared = response.headers.get("content-length", "")[:18]
    size, start = 0, b""
    async for chunk in response.aiter_bytes():
        size += len(chunk)
        start += chunk[: 8 - len(start)]
        limit = MAX_BINARY_BYTES if len(start) < 8 or start.startswith(BINARY_SIGNATURES) else MAX_TEXT_BYTES
        if max(size, int(declared) if declared.isdecimal() else 0) > limit:
            raise error_type(f"too large: over the limit of {limit // 1_000_000} MB")
        yield chunk


def retry_after(header: str | None) -> float | None:
    """Seconds to wait, from a Retry-After header in either of its forms."""
    if not header:
        return None
    try:
        return max(0.0, float(header))
    except ValueError:
        try:
            return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
        except ValueError:
            return None


class RateLimiter:
    """Keeps a minimum interval between requests to one service, across all its callers."""

    def __init__(self, interval: float = 0) -> None:
        self.share = 1.0
        """This process's fraction of the rate limit, where several processes use one key."""
        self._interval = interval
        self._next_start = 0.0

    @property
    def delay(self) -> float:
        return max(0.0, self._next_start - time.monotonic())

    async def acquire(self) -> None:
        while delay := self.delay:
            await asyncio.sleep(delay)
        self._next_start = time.monotonic() + self._interval / self.share

    def pause_for(self, seconds: float) -> None:
        """No request starts until this time has passed."""
        self._next_start = max(self._next_start, time.monotonic() + seconds)
