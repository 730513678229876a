"""Choosing the queue that goes with the database."""

import contextlib
from collections.abc import AsyncIterator

from quoth.errors import missing_extra
from quoth.hosting.local import LocalQueue
from quoth.hosting.queue import Queue
from quoth.researcher import Researcher


@contextlib.asynccontextmanager
async def open_queue(researcher: Researcher) -> AsyncIterator[Queue]:
    """On Postgres the workers take its runs, and on SQLite this process does."""
    async with researcher.services() as services:
        if services.journal.is_shared:
            with missing_extra("postgres", "A queue on Postgres"):
                from quoth.hosting.postgres import PostgresQueue
            async with PostgresQueue(researcher, services).connected() as queue:
                yield queue
        else:
            async with contextlib.aclosing(LocalQueue(researcher, services)) as local:
                yield local
