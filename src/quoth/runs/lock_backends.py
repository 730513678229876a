"""Keeping a run to one process: by a file lock on one machine, by a lease in the database on many."""

import contextlib
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import sqlalchemy as sa
from filelock import FileLock, Timeout

from quoth.private import private_folder
from quoth.runs import schema

# A process that only looks whether a run is live holds its lock for a moment.
LOCK_SECONDS = 0.3
RENEWALS_PER_LEASE = 5

_runs = schema.runs.c


@dataclass(frozen=True)
class RunLock:
    """The right to write to a run. Every write names the token, so one whose holder has changed is refused."""

    run: str
    token: str


class LockBackend(Protocol):
    leased: sa.ColumnElement[bool]
    """Whether the database itself can tell that a run's holder is alive."""
    lease_end: sa.ColumnElement[Any]

    def acquire(self, run_lock: RunLock) -> bool: ...

    def release(self, run_lock: RunLock) -> None: ...

    def is_locked(self, run: str) -> bool: ...

    def forget(self, run: str) -> None: ...

    def close(self) -> None: ...


class FileLocks:
    """The system releases a lock as soon as its process dies."""

    def __init__(self, folder: Path) -> None:
        self.leased: sa.ColumnElement[bool] = sa.false()
        self.lease_end: sa.ColumnElement[Any] = sa.null()
        self._folder = folder
        self._held: dict[str, FileLock] = {}

    def acquire(self, run_lock: RunLock) -> bool:
        try:
            (lock := self._lock(run_lock.run)).acquire(timeout=LOCK_SECONDS)
        except Timeout:
            return False
        self._held[run_lock.run] = lock
        return True

    def release(self, run_lock: RunLock) -> None:
        self._held.pop(run_lock.run).release()

    def is_locked(self, run: str) -> bool:
        if run not in self._held:
            with contextlib.suppress(Timeout), self._lock(run).acquire(timeout=0):
                return False
        return True

    def forget(self, run: str) -> None:
        (self._folder / run).unlink(missing_ok=True)

    def close(self) -> None:
        pass

    def _lock(self, run: str) -> FileLock:
        return FileLock(private_folder(self._folder) / run, thread_local=False)


class Leases:
    """A thread renews this process's leases. Only the database's clock is used, since machines disagree."""

    def __init__(self, engine: sa.Engine, seconds: float) -> None:
        now = sa.extract("epoch", sa.func.now())
        # Nobody could renew while the database was down, so its start counts as a renewal.
        grace = sa.extract("epoch", sa.func.pg_postmaster_start_time()) + float(seconds)
        self.leased = sa.and_(_runs.held_until.is_not(None), sa.func.greatest(_runs.held_until, grace) > now)
        self.lease_end: sa.ColumnElement[Any] = now + float(seconds)
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._held: set[RunLock] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._renew_forever, args=(seconds / RENEWALS_PER_LEASE,), daemon=True).start()

    def acquire(self, run_lock: RunLock) -> bool:
        self._held.add(run_lock)
        return True

    def release(self, run_lock: RunLock) -> None:
        self._held.remove(run_lock)

    def is_locked(self, run: str) -> bool:
        return False

    def forget(self, run: str) -> None:
        pass

    def close(self) -> None:
        self._closed.set()

    def _renew_forever(self, interval: float) -> None:
        while not self._closed.wait(interval):
            if held := [(run_lock.run, run_lock.token) for run_lock in self._held.copy()]:
                ours = sa.tuple_(_runs.id, _runs.holder).in_(held), _runs.held_until.is_not(None)
                # If the database stays down, the runs' own writes report it.
                with contextlib.suppress(sa.exc.SQLAlchemyError), self._engine.connect() as connection:
                    connection.execute(schema.runs.update().where(*ours).values(held_until=self.lease_end))
