"""A batch in the terminal: a line for each task that ends, above a bar, and the totals."""

import asyncio
import contextlib
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.text import Text

from quoth.batch.folder import BatchFolder
from quoth.batch.runner import run_tasks
from quoth.batch.tasks import Task, named_tasks, split_tasks
from quoth.characters import shorten
from quoth.cli.options import DEFAULT_JOBS, read_text
from quoth.cli.output import complain, harmless, say_json
from quoth.plural import count
from quoth.report import summary
from quoth.researcher import Researcher
from quoth.researcher.options import Options, make_request, stated_options
from quoth.runs import events
from quoth.runs.result import Result, Usage
from quoth.runs.spending import monthly_usage

STATUS_COLOURS = {"answered": "green", "failed": "red"}


async def run_batch(
    researcher: Researcher,
    file: IO[bytes],
    options: dict[str, Any],
    *,
    out: Path | None = None,
    jobs: int = DEFAULT_JOBS,
    queued: bool = False,
    as_json: bool = False,
) -> list[Result]:
    shared = make_request("batch", stated_options(options))
    tasks = named_tasks(split_tasks(read_text(file)), shared.model_dump_json(exclude_defaults=True))
    folder = BatchFolder(out or Path(f"{Path(file.name).stem.strip('<>')}-reports"))
    async with researcher.services() as services:
        with batch_progress(len(tasks), as_json=as_json, queued=queued) as view:
            by_task = await run_tasks(researcher, tasks, cast(Options, options), folder, view, jobs=jobs, queued=queued)
        totals = await services.journal.in_db_thread(monthly_usage, services.journal, time.strftime("%Y-%m"))
    results = list(by_task.values())
    for line in filter(None, (_totals_line(results), summary.month_line(totals), f"Summary: {folder.summary}")):
        print(harmless(line), file=sys.stderr)
    return results


@contextlib.contextmanager
def batch_progress(total: int, *, as_json: bool = False, queued: bool = False) -> Iterator["BatchView"]:
    try:
        with contextlib.closing(BatchView(total, as_json=as_json)) as view:
            yield view
    except asyncio.CancelledError:
        complain(f"{'The queued runs go on' if queued else 'Stopped'}. Run the same command again to go on.")
        raise


def _totals_line(results: list[Result]) -> str:
    tally, usage = Counter(each.status for each in results), sum((each.usage for each in results), Usage())
    parts = (
        ", ".join(f"{number:,} {status.replace('_', ' ')}" for status, number in tally.items()),
        f"{usage.input_tokens:,} + {usage.output_tokens:,} tokens",
        count(usage.searches, "search", "searches"),
        "cost unknown" if usage.cost is None else f"${usage.cost:.4f}",
    )
    return " · ".join(parts)


class BatchView:
    def __init__(self, total: int, *, as_json: bool) -> None:
        self._console = Console(stderr=True, highlight=False)
        self._as_json = as_json
        self._done, self._total = 0, total
        self._shown_notices: set[str] = set()
        self._progress_bars: dict[str, TaskID] = {}
        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self._bars = Progress(
            *columns,
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._tasks = self._bars.add_task("Tasks", total=total)
        self._bars.start()

    def show(self, event: events.Event) -> None:
        """Of the runs' own events, only those that explain a wait."""
        if isinstance(event, events.Notice) and event.text not in self._shown_notices:
            self._shown_notices.add(event.text)
            self._print(event.text, "dim")
        elif isinstance(event, events.Progress):
            if event.task not in self._progress_bars:
                self._progress_bars[event.task] = self._bars.add_task(shorten(harmless(event.task), 24))
            bar = self._progress_bars[event.task]
            self._bars.update(bar, completed=event.done, total=event.total, visible=event.done < event.total)

    def finish(self, task: Task, result: Result, report: Path, *, skipped: bool) -> None:
        self._done += 1
        self._bars.update(self._tasks, completed=self._done)
        status = result.status.replace("_", " ") + " before" * skipped
        line = f"[{self._done}/{self._total}] {status}: {shorten(task.question, 100)}"
        self._print(line, "dim" if skipped else STATUS_COLOURS.get(result.status, "yellow"))
        if result.error:
            self._print(f"  {result.error}", "red")
        if self._as_json:
            fields = result.model_dump(mode="json") | {"task": task.number, "report": str(report), "skipped": skipped}
            self.close()  # Both streams may be the same terminal.
            say_json(json.dumps(fields, ensure_ascii=False))
            self._bars.start()

    def close(self) -> None:
        self._bars.live.stop()

    def _print(self, text: str, style: str) -> None:
        self._console.print(Text(harmless(text), style), soft_wrap=not self._console.is_terminal)
