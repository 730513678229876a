"""The log of a server or worker: one JSON object a line, with the id of the run that it is about."""

import contextlib
import json
import logging
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, datetime

from quoth.settings import Settings

_run: ContextVar[str | None] = ContextVar("run", default=None)


@contextlib.contextmanager
def log_context(run: str) -> Iterator[None]:
    """Also for what libraries log, and for the tasks that are started inside."""
    token = _run.set(run)
    try:
        yield
    finally:
        _run.reset(token)


def log_to_stderr(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(settings))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("quoth").setLevel(logging.INFO)
    logging.captureWarnings(True)


class _JsonLines(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "run": _run.get(),
            "message": record.getMessage(),
            "traceback": record.exc_info and self.formatException(record.exc_info),
            **getattr(record, "fields", {}),
        }
        return json.dumps(
            {
                name: self._settings.redact(value) if isinstance(value, str) else value
                for name, value in line.items()
                if value is not None and value is not False
            }
        )
