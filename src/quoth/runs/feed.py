"""Following a run's events through the journal, whichever process executes it."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass

from quoth.background import in_thread
from quoth.runs.database import retry_on_outage
from quoth.runs.history import History, event_rows
from quoth.runs.journal import Journal
from quoth.runs.polling import Poller
from quoth.runs.result import LIVE

POLL_SECONDS = 0.04

Cursor = tuple[str, int]
"""A run, and the last of its events that the reader has."""


@dataclass(frozen=True)
class NewEvents:
    events: list[tuple[int, str]]
    """Each one's `seq` and JSON."""
    ended: bool


class EventFeed:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._poller = Poller[Cursor, NewEvents](
            lambda cursors: retry_on_outage(lambda: in_thread(self._read, cursors)), POLL_SECONDS
        )

    async def follow(self, run: str, after: int = 0) -> AsyncGenerator[list[tuple[int, str]]]:
        """Events in batches, with no gap and no repeat, until the run has ended."""
        while True:
            new = await self._poller.next((run, after))
            if new.events:
                after = new.events[-1][0]
                yield new.events
            if new.ended:
                return

    def _read(self, cursors: set[Cursor]) -> dict[Cursor, NewEvents]:
        # The state is read first: a run that had ended by then has no events but those read after.
        states = History(self._journal).states({run for run, _ in cursors})
        found = {}
        with self._journal.reading() as connection:
            for run, after in cursors:
                status, last_seq = states.get(run, ("forgotten", 0))
                ended = status not in LIVE
                rows = event_rows(connection, run, after) if ended or last_seq > after else []
                found[run, after] = NewEvents(rows, ended)
        return found

    def close(self) -> None:
        self._poller.close()
