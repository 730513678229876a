"""Running a batch's tasks, and resuming those that an earlier attempt left unfinished."""

import asyncio
import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from quoth.background import cancel_all
from quoth.batch.executors import Executor, LocalExecutor, queue_executor
from quoth.batch.folder import BatchFolder, is_done
from quoth.batch.tasks import Task
from quoth.errors import ConfigError
from quoth.researcher import Researcher
from quoth.researcher.options import Options
from quoth.runs.events import Event
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.runs.modes import DEFAULT_MODE
from quoth.runs.request import RunRequest
from quoth.runs.result import Result


class BatchProgress(Protocol):
    def show(self, event: Event) -> None: ...

    def finish(self, task: Task, result: Result, report: Path, *, skipped: bool) -> None: ...


async def run_tasks(
    researcher: Researcher,
    tasks: list[Task],
    options: Options,
    folder: BatchFolder,
    progress: BatchProgress,
    *,
    jobs: int,
    queued: bool = False,
) -> dict[Task, Result]:
    """Every task's result, with the reports and the summary written."""
    async with researcher.services() as services, contextlib.AsyncExitStack() as closing:
        executor: Executor = LocalExecutor(researcher, services.journal, options, folder, progress.show)
        if queued:
            executor = await closing.enter_async_context(queue_executor(researcher, options, folder))
        batch = _BatchRunner(executor, services.journal, folder, progress, options.get("mode") or DEFAULT_MODE)
        await batch.skip_done(tasks)
        try:
            await batch.run_rest(tasks, jobs)
        finally:
            # A try that achieved nothing, as with a misspelt option, leaves an earlier summary alone.
            if batch.results:
                folder.write_summary(tasks, batch.results)
    return batch.results


class _BatchRunner:
    def __init__(
        self, executor: Executor, journal: Journal, folder: BatchFolder, progress: BatchProgress, mode: str
    ) -> None:
        self._executor = executor
        self._journal = journal
        self._mode = mode
        self._folder = folder
        self._progress = progress
        self.results: dict[Task, Result] = {}

    async def skip_done(self, tasks: list[Task]) -> None:
        """Before any work, so that the summary of a batch that is stopped again still holds them all."""
        for task in tasks:
            if (result := await self._recorded(task)) and is_done(result):
                self._finish(task, result, skipped=True)

    async def run_rest(self, tasks: list[Task], jobs: int) -> None:
        """An error that would hit every task, such as a wrong setting or a full disk, stops them all."""
        waiting = iter([task for task in tasks if task not in self.results])
        workers = [asyncio.create_task(self._work(waiting)) for _ in tasks[:jobs]]
        try:
            # Not `gather`: each worker must be cancelled only once, so that its run can record that it stopped.
            ended, _ = await asyncio.wait(workers, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            await cancel_all(workers)
        for worker in ended:
            worker.result()

    async def _work(self, waiting: Iterator[Task]) -> None:
        for task in waiting:
            self._finish(task, await self._research(task), skipped=False)

    def _finish(self, task: Task, result: Result, *, skipped: bool) -> None:
        self.results[task] = result
        self._folder.write_report(task, result)
        self._progress.finish(task, result, self._folder.report(task), skipped=skipped)

    async def _recorded(self, task: Task) -> Result | None:
        """None if the task was never begun, or its run has been forgotten."""
        if run := self._folder.run_of(task):
            with contextlib.suppress(ConfigError):
                return await self._journal.in_db_thread(History(self._journal).result, run)
        return None

    async def _research(self, task: Task) -> Result:
        try:
            RunRequest.of(question=task.question)
        except ConfigError as error:
            return Result(run="", question=task.question, mode=self._mode, status="failed", error=str(error))
        return await self._executor.research(task, await self._recorded(task))
