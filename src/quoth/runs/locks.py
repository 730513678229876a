"""Which runs this process has locked. Only one process at a time executes a run."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from quoth.errors import RunLost, StillRunning, StorageError
from quoth.runs import schema
from quoth.runs.database import Database
from quoth.runs.lock_backends import FileLocks, Leases, LockBackend, RunLock
from quoth.runs.result import LIVE

_runs = schema.runs.c
_UPDATE_LOCKED_RUN = schema.runs.update().where(_runs.id == sa.bindparam("held"), _runs.holder == sa.bindparam("token"))


class RunLocks:
    """Its methods block."""

    def __init__(self, database: Database, lease_seconds: float) -> None:
        self._backend: LockBackend = (
            Leases(database.engine, lease_seconds)
            if database.is_shared
            else FileLocks(Path(f"{database.engine.url.database}-locks"))
        )
        self.leased = self._backend.leased.label("leased")
        """A column that `is_locked` needs."""
        self._database = database
        self._held: dict[str, RunLock] = {}

    def is_locked(self, row: sa.Row[*tuple[Any, ...]]) -> bool:
        """By any process. `row` has the run's `id` and `leased`."""
        return bool(row.leased) or self._backend.is_locked(row.id)

    def acquire(self, run: str, *conditions: sa.ColumnElement[bool]) -> RunLock:
        crashes = _runs.crashes + sa.case((_runs.holder.is_not(None), 1), else_=0)
        with self.acquiring(run) as (lock, held), self._database.transaction() as connection:
            update = schema.runs.update().values(crashes=crashes, **held)
            if not connection.execute(update.where(_runs.id == run, ~self._backend.leased, *conditions)).rowcount:
                raise _still_running(run)
        return lock

    def acquire_if_live(self, run: str) -> RunLock | None:
        """For a job, which may be a stale one. It must not get in the way of resuming or deleting a run that ended."""
        with contextlib.suppress(StillRunning):
            return self.acquire(run, _runs.status.in_(LIVE))
        return None

    def release(self, lock: RunLock, crashed: bool = False) -> None:
        """It may be called twice. If it cannot be recorded, the lock lapses by itself."""
        if self._held.get(lock.run) == lock:
            with contextlib.suppress(StorageError), self._database.transaction() as connection:
                update_locked_run(connection, lock, held_until=None, holder=lock.token if crashed else None)
            self.unlock(lock)

    @contextlib.contextmanager
    def holding(self, run: str) -> Iterator[RunLock]:
        lock = self.acquire(run)
        try:
            yield lock
        finally:
            self.release(lock)

    @contextlib.contextmanager
    def acquiring(self, run: str) -> Iterator[tuple[RunLock, dict[str, object]]]:
        """A lock, and the columns that the block must write to the run's row. If the block fails, it is given up."""
        lock = RunLock(run, secrets.token_hex(8))
        if self._held.setdefault(run, lock) != lock:
            raise _still_running(run)
        with contextlib.ExitStack() as undo:
            undo.callback(self._held.pop, run)
            with self._database.storage_errors():
                if not self._backend.acquire(lock):
                    raise _still_running(run)
            undo.callback(self._backend.release, lock)
            yield lock, {"holder": lock.token, "held_until": self._backend.lease_end}
            undo.pop_all()

    def unlock(self, lock: RunLock) -> None:
        """For a run whose row already says that it is free."""
        self._backend.release(lock)
        del self._held[lock.run]

    def forget(self, run: str) -> None:
        self._backend.forget(run)

    def close(self) -> None:
        for lock in list(self._held.values()):
            self.release(lock)
        self._backend.close()


def update_locked_run(connection: sa.Connection, lock: RunLock, **changes: object) -> None:
    if not connection.execute(_UPDATE_LOCKED_RUN, {"held": lock.run, "token": lock.token, **changes}).rowcount:
        raise RunLost(f"Run {lock.run} was taken over by another process while this one could not be heard from.")


def _still_running(run: str) -> StillRunning:
    return StillRunning(f"Run {run} is still going. Wait for it, or end it with: quoth stop {run}")
