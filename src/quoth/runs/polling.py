"""Polling with one query for all waiters, so that the load does not grow with their number."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Mapping
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Poller(Generic[K, V]):
    def __init__(self, look_up: Callable[[set[K]], Awaitable[Mapping[K, V]]], seconds: float) -> None:
        self._look_up = look_up
        self._seconds = seconds
        self._next: tuple[set[K], asyncio.Task[Mapping[K, V]]] | None = None

    async def next(self, key: K) -> V:
        """The value that the next look-up finds."""
        if not self._next:
            keys: set[K] = set()
            self._next = keys, (task := asyncio.create_task(self._poll(keys)))
            task.add_done_callback(lambda task: task.cancelled() or task.exception())  # All may have left by then.
        keys, task = self._next
        keys.add(key)
        return (await asyncio.shield(task))[key]

    def close(self) -> None:
        if self._next:
            self._next[1].cancel()

    async def _poll(self, keys: set[K]) -> Mapping[K, V]:
        await asyncio.sleep(self._seconds)
        self._next = None
        return await self._look_up(keys)
