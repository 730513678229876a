"""A few reader processes, started as they are needed.

Each is fed by a thread of its own. Were the event loop to hand out the jobs, a busy one would keep the readers idle.
"""

import asyncio
import contextlib
import os
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from quoth.background import ChildDied, ChildProcess
from quoth.errors import Unreadable
from quoth.evidence.document import Document
from quoth.evidence.passage import SplitDocument
from quoth.readers.worker import ParseJob, as_document, as_split_document

T = TypeVar("T")

PROCESSES = max(2, min(os.cpu_count() or 1, 6))
# A page takes milliseconds and a new process a fifth of a second. So it pays to wait this long for a busy reader, and
# for one whose job nobody wants any more.
WAIT_SECONDS = 0.3
SECONDS_PER_DOCUMENT = 120


@dataclass
class _Task:
    work: tuple[Callable[[ParseJob], Any], ParseJob]
    outcome: Future[Any] = field(default_factory=Future)
    child: ChildProcess | None = None
    taken_at: float = float("inf")

    def abandon(self) -> None:
        if self.child and not self.outcome.done():
            self.child.kill()


class ReaderPool:
    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[_Task | None] = queue.SimpleQueue()
        self._children: list[ChildProcess] = []
        self._closed = False

    @property
    def is_behind(self) -> bool:
        return not self._tasks.empty()

    def warm(self) -> None:
        if not self._children:
            self._add_reader()

    async def split_document(self, job: ParseJob) -> SplitDocument:
        return await self.parse(as_split_document, job)

    async def document(self, job: ParseJob) -> Document:
        return await self.parse(as_document, job)

    def close(self) -> None:
        self._closed = True
        for child in self._children:
            child.kill()
            self._tasks.put(None)

    async def parse(self, parser: Callable[[ParseJob], T], job: ParseJob) -> T:
        self.warm()
        self._tasks.put(task := _Task((parser, job)))
        outcome: asyncio.Future[T] = asyncio.wrap_future(task.outcome)
        try:
            while not (await asyncio.wait([outcome], timeout=WAIT_SECONDS))[0]:
                if not task.child and len(self._children) < PROCESSES:
                    self._add_reader()
                if time.monotonic() - task.taken_at > SECONDS_PER_DOCUMENT:
                    raise Unreadable(f"reading it took more than {SECONDS_PER_DOCUMENT} s")
            return outcome.result()
        finally:
            if outcome.cancel():
                asyncio.get_running_loop().call_later(WAIT_SECONDS, task.abandon)

    def _add_reader(self) -> None:
        self._children.append(ChildProcess("quoth.readers.worker"))
        threading.Thread(target=self._feed, args=(len(self._children) - 1,), daemon=True).start()

    def _feed(self, place: int) -> None:
        # It takes no job until it has started, since another reader may be free before that.
        with contextlib.suppress(ChildDied):
            self._children[place].exchange((bool, None))
        while (task := self._tasks.get()) and not self._closed:
            if task.outcome.set_running_or_notify_cancel():
                try:
                    if not self._children[place].alive:
                        self._children[place] = ChildProcess("quoth.readers.worker")
                    task.child, task.taken_at = self._children[place], time.monotonic()
                    task.outcome.set_result(task.child.exchange(task.work))
                except ChildDied as death:
                    task.outcome.set_exception(Unreadable(f"it crashed its reader ({death})"))
                except Exception as error:  # noqa: BLE001 (raised again in the waiting task)
                    task.outcome.set_exception(error)
