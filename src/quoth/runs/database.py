"""Access to the journal's database: transactions, a thread for blocking calls, and error messages."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import sqlalchemy as sa

from quoth.errors import DatabaseDown, StorageError
from quoth.runs.engines import is_postgres, open_database
from quoth.settings import Settings

T = TypeVar("T")

OUTAGE_SECONDS = 300
RETRY_SECONDS = 0.5


class Database:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.data_dir
        self.is_shared = is_postgres(settings)
        self._location = "QUOTH_DATABASE_URL" if settings.quoth_database_url else str(self.folder)
        with self.storage_errors():
            self.engine = open_database(settings)
        self._reader = self.engine.execution_options(isolation_level="AUTOCOMMIT") if self.is_shared else self.engine
        self._thread = ThreadPoolExecutor(1, "quoth-journal")

    def in_db_thread(self, method: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._thread.submit(method, *args))

    def close(self) -> None:
        self._thread.shutdown()
        self.engine.dispose()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self.storage_errors(), self.engine.begin() as connection:
            yield connection

    @contextlib.contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A connection for reads. On Postgres it saves the round trips for BEGIN and COMMIT."""
        with self.storage_errors(), self._reader.connect() as connection:
            yield connection

    @contextlib.contextmanager
    def secure_delete(self) -> Iterator[sa.Connection]:
        """A transaction that leaves no trace in SQLite's files of what it deletes."""
        with self.transaction() as connection:
            if not self.is_shared:
                connection.exec_driver_sql("PRAGMA secure_delete=ON")
            yield connection
        if not self.is_shared:
            with self.transaction() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextlib.contextmanager
    def storage_errors(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            what = f"The history in {self._location} cannot be used: {cause}."
            if not self.is_shared:
                advice = "Check its disk space and permissions, or set QUOTH_HOME to another folder."
                raise StorageError(f"{what} {advice}") from None
            is_transient = isinstance(error, sa.exc.OperationalError) or getattr(error, "connection_invalidated", True)
            raise (DatabaseDown if is_transient else StorageError)(f"{what} Check the URL and its server.") from None


async def retry_on_outage(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try again while the database server is unavailable, as in a restart."""
    deadline = time.monotonic() + OUTAGE_SECONDS
    while True:
        try:
            return await attempt()
        except DatabaseDown:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(RETRY_SECONDS)
