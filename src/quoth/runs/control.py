"""Steering and stopping a live run, from any process. These functions block."""

import contextlib
import time

from quoth.errors import NotRunning, StillRunning
from quoth.runs.events import SYSTEM_AGENT, Finished
from quoth.runs.history import History
from quoth.runs.journal import Batch, Journal, UserMessage
from quoth.runs.lock_backends import RunLock
from quoth.runs.result import LIVE, Status

STOP_SECONDS = 10


def send(journal: Journal, run: str, message: UserMessage) -> None:
    if (status := History(journal).status(run)) not in LIVE:
        raise NotRunning(f"Run {run} is not running; it is {status.replace('_', ' ')}.")
    journal.send(run, message)
    if message.kind == "stop" and status == "queued":
        # If a worker has just taken it, that one gets the message.
        with contextlib.suppress(StillRunning), journal.locks.holding(run) as lock:
            end(journal, lock, "stopped")


def request_stop(journal: Journal, run: str) -> None:
    """Does not wait. A run that has ended already stays as it is."""
    with contextlib.suppress(NotRunning):
        send(journal, run, UserMessage(kind="stop"))


def stop_and_wait(journal: Journal, run: str) -> bool:
    """False if the run's process does not answer."""
    request_stop(journal, run)
    deadline = time.monotonic() + STOP_SECONDS
    while (is_live := History(journal).status(run) in LIVE) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not is_live


def end(journal: Journal, lock: RunLock, status: Status, error: str | None = None) -> None:
    """Finish a run without executing it. One that has finished already stays as it is."""
    history = History(journal)
    current, last_seq = history.states([lock.run])[lock.run]
    if current in LIVE:
        result = history.result(lock.run).model_copy(update={"status": status, "error": error})
        finished = Finished(run=lock.run, seq=last_seq + 1, agent=SYSTEM_AGENT, result=result)
        journal.append(lock, Batch([finished]), result.usage)
