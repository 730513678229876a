"""The queue of a server on SQLite: tasks in its own process."""

import asyncio
import logging

from quoth.background import cancel_all
from quoth.errors import StorageError
from quoth.hosting.job import execute_queued
from quoth.hosting.queue import NORMAL_PRIORITY, Queue
from quoth.hosting.waiting import waiting_runs
from quoth.researcher import Researcher
from quoth.researcher.services import Services

SWEEP_SECONDS = 3

log = logging.getLogger("quoth")


class LocalQueue(Queue):
    def __init__(self, researcher: Researcher, services: Services) -> None:
        super().__init__(researcher, services)
        self._slots = asyncio.Semaphore(services.settings.quoth_concurrency)
        self._waiting: set[str] = set()
        self._tasks = {asyncio.create_task(self._sweep_forever())}

    async def notify(self, run: str, priority: int = NORMAL_PRIORITY) -> None:
        if run not in self._waiting:
            self._waiting.add(run)
            self._tasks.add(task := asyncio.create_task(self._execute(run)))
            task.add_done_callback(self._tasks.discard)

    async def aclose(self) -> None:
        await cancel_all(self._tasks)

    async def _execute(self, run: str) -> None:
        async with self._slots:
            self._waiting.remove(run)
            await execute_queued(self.researcher, self.services, run, {})

    async def _sweep_forever(self) -> None:
        """Finds the runs that a restart, or another server's death, has cut off."""
        while True:
            try:
                for run in await self.journal.in_db_thread(waiting_runs, self.journal):
                    await self.notify(run)
            except StorageError as error:
                log.warning("%s", error)
            await asyncio.sleep(SWEEP_SECONDS)
