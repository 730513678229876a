"""Merging the buffered chunks of a streamed reply before the provider library sees them.

The library spends about a third of a millisecond on each chunk, and a chunk is one token. With many runs in one
process that was most of its work. Text is shown 10 times a second anyway, and the end of a reply waits for nothing.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from itertools import groupby
from typing import Any

import httpx2

from quoth.background import cancel_all
from quoth.web.transport import Transport

GATHER_SECONDS = 0.08
TEXT_FIELDS = ("content", "reasoning_content")


class CoalescingTransport(Transport):
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response = await super().handle_async_request(request)
        is_stream = response.headers.get("content-type", "").startswith("text/event-stream")
        if is_stream and request.url.path.endswith("/chat/completions") and "content-encoding" not in response.headers:
            assert isinstance(response.stream, httpx2.AsyncByteStream)
            response.stream = _CoalescingStream(response.stream)
        return response


class _CoalescingStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream
        self._pieces: list[bytes] = []
        self._arrived = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._pieces or not self._reading.done():
            await self._arrived.wait()
            self._arrived.clear()
            buffered, self._pieces = b"".join(self._pieces), []
            yield coalesced(buffered)
            await asyncio.wait([self._reading], timeout=GATHER_SECONDS)
        self._reading.result()

    async def aclose(self) -> None:
        await cancel_all([self._reading])
        await self._stream.aclose()

    async def _read(self) -> None:
        try:
            async for piece in self._stream:
                self._pieces.append(piece)
                self._arrived.set()
        finally:
            self._arrived.set()


def coalesced(stream: bytes) -> bytes:
    """Part of an event stream, with consecutive text-only chunks merged into one."""
    events = stream.split(b"\n\n")
    # The first and the last may be parts of events.
    return b"\n\n".join([events[0], *_joined(events[1:-1]), events[-1]]) if len(events) > 3 else stream


def _joined(events: list[bytes]) -> Iterator[bytes]:
    for field, row in groupby(((*_text_chunk(event), event) for event in events), lambda each: each[0]):
        _, chunks, originals = zip(*row, strict=True)
        if not field:
            yield from originals
            continue
        text = "".join(chunk["choices"][0]["delta"][field] for chunk in chunks)
        chunks[-1]["choices"][0]["delta"][field] = text
        yield b"data: " + json.dumps(chunks[-1]).encode()


def _text_chunk(event: bytes) -> tuple[str | None, Any]:
    """The one field of text that a chunk holds, if it holds nothing else that matters, and the chunk."""
    try:
        [choice] = (chunk := json.loads(event.removeprefix(b"data:")))["choices"]
        [(field, text)] = [(name, value) for name, value in choice["delta"].items() if value and name != "role"]
        has_more = chunk.get("usage") or chunk.get("error") or choice.get("finish_reason")
    except (ValueError, LookupError, TypeError, AttributeError):
        return None, None
    return (field if field in TEXT_FIELDS and isinstance(text, str) and not has_more else None), chunk
