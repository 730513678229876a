"""Where a batch's tasks are researched: in this process, or by the workers of a queue."""

import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Protocol

from quoth.batch.folder import BatchFolder
from quoth.batch.tasks import Task
from quoth.errors import ConfigError, QuothError
from quoth.hosting.factory import open_queue
from quoth.hosting.queue import BULK_PRIORITY, Queue
from quoth.researcher import Researcher
from quoth.researcher.options import Options, make_request, stated_options
from quoth.runs.database import retry_on_outage
from quoth.runs.engines import is_postgres
from quoth.runs.events import Event, Finished, Started
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.runs.polling import Poller
from quoth.runs.result import LIVE, Result
from quoth.runs.workspace import with_local_files

POLL_SECONDS = 0.5


class Executor(Protocol):
    async def research(self, task: Task, previous: Result | None) -> Result:
        """Start the task, or resume its previous run."""


class LocalExecutor:
    def __init__(
        self,
        researcher: Researcher,
        journal: Journal,
        options: Options,
        folder: BatchFolder,
        on_event: Callable[[Event], None],
    ) -> None:
        self._researcher = researcher
        self._journal = journal
        self._options = options
        self._folder = folder
        self._on_event = on_event

    async def research(self, task: Task, previous: Result | None) -> Result:
        researcher, run = self._researcher, None
        events = researcher.resume(previous.run) if previous else researcher.stream(task.question, **self._options)
        try:
            async with contextlib.aclosing(events):
                async for event in events:
                    if isinstance(event, Started):
                        self._folder.begin(task, run := event.run)
                    self._on_event(event)
        except QuothError:
            raise
        except Exception:
            # A bug in quoth is recorded as that one run's failure.
            if (
                run
                and (result := await self._journal.in_db_thread(History(self._journal).result, run)).status == "failed"
            ):
                return result
            raise
        assert isinstance(event, Finished)
        return event.result


class QueueExecutor:
    def __init__(self, queue: Queue, options: Options, folder: BatchFolder) -> None:
        self._queue = queue
        self._options = options
        self._folder = folder
        self._history = History(queue.journal)
        self.is_live = Poller[str, bool](
            lambda runs: retry_on_outage(lambda: queue.journal.in_db_thread(self._live, runs)), POLL_SECONDS
        )

    async def research(self, task: Task, previous: Result | None) -> Result:
        queue, history = self._queue, self._history

        def store() -> str:
            """Record the run's id at once, or a rerun after Ctrl-C would queue the task again."""
            if previous:
                run = queue.reopen(previous.run, {})
            else:
                run = queue.enqueue(make_request(task.question, stated_options(self._options)), bulk=True)
            self._folder.begin(task, run)
            return run

        run = previous.run if previous and previous.is_live else await queue.submit(store, BULK_PRIORITY)
        while await self.is_live.next(run):
            pass
        return await retry_on_outage(
            lambda: queue.journal.in_db_thread(lambda: with_local_files(queue.journal, history.result(run)))
        )

    def _live(self, runs: set[str]) -> dict[str, bool]:
        states = self._history.states(runs)
        return {run: run in states and states[run][0] in LIVE for run in runs}


@contextlib.asynccontextmanager
async def queue_executor(researcher: Researcher, options: Options, folder: BatchFolder) -> AsyncIterator[Executor]:
    if not is_postgres(researcher.settings):
        raise ConfigError("--queue needs QUOTH_DATABASE_URL=postgresql://... and a `quoth worker`.")
    async with open_queue(researcher) as queue:
        queue.services.backends(
            make_request("batch", stated_options(options))
        )  # A misspelt source would fail every task.
        with contextlib.closing((executor := QueueExecutor(queue, options, folder)).is_live):
            yield executor
