"""One run in progress: its numbered passages, its spending, and its writes to the journal."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import fields
from typing import TypeVar
from weakref import WeakValueDictionary

from quoth.digests import digest
from quoth.evidence.passage import Passage
from quoth.runs.budget import Budget
from quoth.runs.entries import EntryType
from quoth.runs.events import Event, Finished, Text
from quoth.runs.journal import Batch, StoredRun
from quoth.runs.result import Usage

T = TypeVar("T")

BATCH_SECONDS = 0.1
HEARTBEAT_SECONDS = 5

_EMITTED = EntryType("emitted", bool)


class Run:
    """Nothing is shown or acted on before it is in the journal.

    To resume is to do the whole run again: whatever goes through `once` then comes from the journal instead.
    """

    def __init__(self, stored: StoredRun, store: Callable[[Batch, Usage], Awaitable[None]]) -> None:
        self.id = stored.id
        self.request = stored.request
        self.budget = Budget(stored.request, stored.spent)
        self.passages = stored.parse_passages()
        self.entries = stored.entries
        self.messages = list(stored.messages)
        self._stored_events: asyncio.Queue[Event] = asyncio.Queue()
        self._store = store
        self._ids = {passage: passage_id for passage_id, passage in self.passages.items()}
        self._seq = stored.last_seq
        self._finished = False
        self._in_flight: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._batch = Batch()
        self._unwritten: list[Batch] = []
        self._writing = asyncio.Lock()
        self._changed = asyncio.Event()

    @property
    def steering(self) -> list[str]:
        """What the user has said since asking."""
        return [message.text for message in self.messages if message.text]

    def emit(self, agent: str, event: Event) -> None:
        if self._finished:
            return
        self._finished = isinstance(event, Finished)
        waiting = self._batch.events
        if isinstance(event, Text) and waiting and isinstance(last := waiting[-1], Text) and last.agent == agent:
            waiting[-1] = last.model_copy(update={"text": last.text + event.text})
            return
        self._seq += 1
        waiting.append(event.model_copy(update={"run": self.id, "seq": self._seq, "agent": agent}))
        self._changed.set()

    def emit_once(self, key: str, agent: str, event: Event) -> None:
        """For an event that a resume must not repeat."""
        if not self.entries.get(_EMITTED, key := digest(key, agent, event)):
            self.record(_EMITTED, key, True)
            self.emit(agent, event)

    def charge(self, service: str, usage: Usage) -> None:
        self.budget.spend(usage)
        self._batch.charges.append((service, usage))

    def id_of(self, passage: Passage) -> int:
        """A new passage gets the next id, and is stored no later than the result that it came with."""
        if passage not in self._ids:
            self._ids[passage] = passage_id = len(self._ids) + 1
            self.passages[passage_id] = passage
            self._batch.passages[passage_id] = json.dumps({f.name: getattr(passage, f.name) for f in fields(passage)})
        return self._ids[passage]

    def record(self, kind: EntryType[T], key: str, value: T) -> None:
        self._batch.entries |= self.entries.add(kind, key, value)
        self._changed.set()

    async def once(self, kind: EntryType[T], key: str, produce: Callable[[], Awaitable[T]]) -> T:
        """Do something that costs time or money and store its result, unless it is done or under way already."""
        async with self._in_flight.setdefault(kind.row_key(key), asyncio.Lock()):
            if (value := self.entries.get(kind, key)) is None:
                self.record(kind, key, value := await produce())
                await self.flush()
        return value

    async def next_event(self, writers: Sequence[asyncio.Task[None]]) -> Event:
        """The next one that is in the journal. If one of the tasks that write events fails first, that is raised."""
        if not self._stored_events.empty():
            return self._stored_events.get_nowait()
        getting = asyncio.create_task(self._stored_events.get())
        try:
            await asyncio.wait([getting, *writers], return_when=asyncio.FIRST_COMPLETED)
            for task in writers:
                if task.done() and not getting.done():
                    task.result()
            return await getting
        finally:
            getting.cancel()

    async def flush(self) -> None:
        # Shielded, because a batch that was taken must be written and published even if its caller is cancelled.
        writing = asyncio.create_task(self._write())
        # If it then fails, nobody is waiting. Its batch is kept, and the next flush reports the error.
        writing.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.shield(writing)

    async def keep_flushing(self) -> None:
        """Store events as they come, streamed text in batches. Ends only if the journal fails."""
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._changed.wait()
            except TimeoutError:
                self._unwritten.append(Batch())  # So that the time spent is known, to a watcher and after a crash.
            self._changed.clear()
            await self.flush()
            await asyncio.sleep(BATCH_SECONDS)

    async def _write(self) -> None:
        async with self._writing:
            if self._batch != Batch():
                self._unwritten.append(self._batch)
                self._batch = Batch()
            # A later batch may refer to the passages of one that failed, so none goes in before it.
            while self._unwritten:
                await self._store(self._unwritten[0], self.budget.usage)
                for event in self._unwritten.pop(0).events:
                    self._stored_events.put_nowait(event)
