"""A batch's folder: a report for each task, the summary, and which run belongs to which task."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from quoth.batch.tasks import Task
from quoth.errors import StorageError
from quoth.report import summary
from quoth.report.markdown import as_document
from quoth.report.spreadsheet import as_csv
from quoth.runs.result import Result

COLUMNS = (
    "task", "question", "status", "confidence", "answer", "claims", "claims_not_supported", "sources", "input_tokens",
    "output_tokens", "searches", "seconds", "cost", "run", "report", "error",
)  # fmt: skip


def is_done(result: Result) -> bool:
    had_outage = any(gap.setback in ("search", "model") for gap in result.gaps)
    return result.status in ("answered", "partial", "no_evidence") and not had_outage


class BatchFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.summary = path / "summary.csv"
        self._runs = path / ".runs"
        with self._storage_errors():
            self._runs.mkdir(parents=True, exist_ok=True)

    def run_of(self, task: Task) -> str:
        """Empty if the task was never begun."""
        with self._storage_errors():
            return run_file.read_text("utf-8") if (run_file := self._runs / task.name).exists() else ""

    def begin(self, task: Task, run: str) -> None:
        with self._storage_errors():
            (self._runs / task.name).write_text(run, "utf-8")
            self._final_marker(task).unlink(missing_ok=True)

    def report(self, task: Task) -> Path:
        return self.path / f"{task.name}.md"

    def write_report(self, task: Task, result: Result) -> None:
        """A final report is written once, since the user may go on to edit it."""
        with self._storage_errors():
            if not (self._final_marker(task).exists() and self.report(task).exists()):
                self.report(task).write_text(as_document(result), "utf-8")
            if is_done(result):
                self._final_marker(task).touch()

    def write_summary(self, tasks: Sequence[Task], results: Mapping[Task, Result]) -> None:
        rows = (
            {"task": task.number, "question": task.question} | self._outcome(task, results.get(task)) for task in tasks
        )
        with self._storage_errors():
            self.summary.write_bytes(as_csv(COLUMNS, rows))

    def _final_marker(self, task: Task) -> Path:
        return self._runs / f"{task.name}.final"

    def _outcome(self, task: Task, result: Result | None) -> dict[str, object]:
        if not result:
            return {"status": "unfinished", "run": self.run_of(task)}
        return {
            **result.model_dump(include={"status", "confidence", "answer", "run", "error"}),
            **result.usage.model_dump(include=set(COLUMNS)),
            "claims": len(result.claims),
            "claims_not_supported": len(summary.failed_claims(result)),
            "sources": "\n".join(f"[{passage.id}] {passage.url}" for passage in result.passages),
            "report": self.report(task).name,
        }

    @contextlib.contextmanager
    def _storage_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(
                f"Cannot write {error.filename or self.path} ({error.strerror}). Close it if it is open, check the "
                "disk space and permissions, and run the batch again."
            ) from None
