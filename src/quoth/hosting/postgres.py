"""The queue that many machines share: Procrastinate's jobs, in the journal's own database.

A job only says "look at this run". Who may execute it is settled by the run's lease, so a job may be lost or doubled.
"""

import asyncio
import contextlib
import functools
import logging
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, ParamSpec, Self, TypeVar

import procrastinate
import psycopg
import sqlalchemy as sa
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager

from quoth.background import cancel_all
from quoth.errors import ConfigError, StorageError
from quoth.hosting.job import execute_queued
from quoth.hosting.queue import NORMAL_PRIORITY, RESUMED_PRIORITY, Queue
from quoth.hosting.waiting import waiting_runs
from quoth.researcher import Researcher
from quoth.researcher.services import Services
from quoth.runs import schema
from quoth.runs.database import RETRY_SECONDS
from quoth.runs.engines import POSTGRES_TIMEOUTS, database_url, lock_schema

P = ParamSpec("P")
T = TypeVar("T")

TASK = "quoth.advance"
SWEEPS_PER_LEASE = 5
# Runs that were in this many crashes execute one at a time, to isolate the one that causes them.
SUSPECT_CRASHES = 2
# Procrastinate deletes the record of a worker that was silent for this long, after which it could take no job.
FORGET_WORKER_SECONDS = 30 * 24 * 3600

log = logging.getLogger("quoth")
_jobs = sa.table("procrastinate_jobs", sa.column("queueing_lock"), sa.column("status"))
_has_no_job = ~sa.exists().where(_jobs.c.queueing_lock == schema.runs.c.id, _jobs.c.status == sa.text("'todo'"))


def _retrying(query: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    @functools.wraps(query)
    async def retry(*args: P.args, **kwargs: P.kwargs) -> T:
        while True:
            try:
                return await query(*args, **kwargs)
            except ConnectorException as error:
                if not isinstance(error.__cause__, psycopg.OperationalError):
                    raise
                await asyncio.sleep(RETRY_SECONDS)

    return retry


async def _enable_autocommit(connection: psycopg.AsyncConnection) -> None:
    """So that a worker that is paused keeps no job locked."""
    await connection.set_autocommit(True)


class _RetryingConnector(procrastinate.PsycopgConnector):
    """Procrastinate's worker shuts down at the first failed query. With this it waits for the database."""

    execute_query_async: Any = _retrying(procrastinate.PsycopgConnector.execute_query_async)
    execute_query_one_async: Any = _retrying(procrastinate.PsycopgConnector.execute_query_one_async)
    execute_query_all_async: Any = _retrying(procrastinate.PsycopgConnector.execute_query_all_async)
    listen_notify: Any = _retrying(procrastinate.PsycopgConnector.listen_notify)


class PostgresQueue(Queue):
    connector: type[procrastinate.PsycopgConnector] = procrastinate.PsycopgConnector

    def __init__(self, researcher: Researcher, services: Services) -> None:
        super().__init__(researcher, services)
        if sys.platform == "win32":
            raise ConfigError("A queue on Postgres needs Linux or macOS. On Windows, run it in WSL.")
        url = database_url(services.settings)
        arguments = POSTGRES_TIMEOUTS | url.translate_connect_args(username="user", database="dbname") | dict(url.query)
        pool: dict[str, Any] = {"min_size": 1, "max_size": 2, "timeout": 3, "reconnect_timeout": 3}
        self.app = procrastinate.App(connector=self.connector(kwargs=arguments, configure=_enable_autocommit, **pool))

    @contextlib.asynccontextmanager
    async def connected(self) -> AsyncIterator[Self]:
        await self.journal.in_db_thread(self._create_tables)
        async with self.app.open_async():
            yield self

    async def notify(self, run: str, priority: int = NORMAL_PRIORITY, crashes: int = 0) -> None:
        lock = "suspects" if crashes >= SUSPECT_CRASHES else None
        job = self.app.configure_task(TASK, queueing_lock=run, lock=lock, priority=priority)
        try:
            await job.defer_async(run=run)
        except AlreadyEnqueued:
            pass
        except ConnectorException as error:
            log.warning("left for a worker to find: %s", error, extra={"fields": {"run": run}})

    def _create_tables(self) -> None:
        with self.journal.transaction() as connection:
            lock_schema(connection)
            if not sa.inspect(connection).has_table(_jobs.name):
                connection.exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))


class Worker(PostgresQueue):
    connector = _RetryingConnector

    async def work(self, defaults: Mapping[str, Any]) -> None:
        """Until SIGTERM or Ctrl-C, which hands its runs back."""
        settings = self.services.settings

        @self.app.task(name=TASK)
        async def job(run: str) -> None:
            try:
                await execute_queued(self.researcher, self.services, run, defaults)
            except asyncio.CancelledError:
                await self.notify(run, RESUMED_PRIORITY)
                raise

        async with self.connected():
            sweeping = asyncio.create_task(self._sweep_forever())
            log.info("ready", extra={"fields": {"concurrency": settings.quoth_concurrency}})
            try:
                await self.app.run_worker_async(
                    concurrency=settings.quoth_concurrency,
                    delete_jobs="always",
                    shutdown_graceful_timeout=0,
                    update_heartbeat_interval=settings.quoth_lease_seconds / SWEEPS_PER_LEASE,
                    stalled_worker_timeout=FORGET_WORKER_SECONDS,
                )
            finally:
                await cancel_all([sweeping])

    async def _sweep_forever(self) -> None:
        """Gives a new job to each run whose worker has died, and clears that worker's jobs away."""
        lease, jobs = self.services.settings.quoth_lease_seconds, self.app.job_manager
        while True:
            try:
                for stalled in await jobs.get_stalled_jobs(seconds_since_heartbeat=lease):
                    with contextlib.suppress(ConnectorException):  # Another worker was quicker.
                        await jobs.finish_job(stalled, Status.ABORTED, delete_job=True)
                waiting = await self.journal.in_db_thread(waiting_runs, self.journal, _has_no_job)
                for run, crashes in waiting.items():
                    await self.notify(run, RESUMED_PRIORITY if crashes else NORMAL_PRIORITY, crashes)
            except (StorageError, ConnectorException) as error:
                log.warning("%s", error)
            await asyncio.sleep(lease / SWEEPS_PER_LEASE)
