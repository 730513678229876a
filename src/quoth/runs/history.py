"""Looking up past and live runs."""

import json
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from quoth.errors import NotFound
from quoth.evidence.passage import Passage
from quoth.runs import schema
from quoth.runs.entries import json_adapter
from quoth.runs.events import Event
from quoth.runs.journal import ID_LENGTH, Journal
from quoth.runs.refreshed import Refreshed
from quoth.runs.request import RunRequest
from quoth.runs.result import CitedPassage, Record, Result, Status, Usage

_runs, _events = schema.runs.c, schema.events.c
_LAST_SEQ = sa.select(sa.func.max(_events.seq)).where(_events.run == _runs.id).scalar_subquery().label("last_seq")
_EVENTS_AFTER = (
    sa.select(_events.seq, _events.body)
    .where(_events.run == sa.bindparam("run"), _events.seq > sa.bindparam("after"))
    .order_by(_events.seq)
)


class RunSummary(Record):
    run: str
    question: str
    mode: str
    status: Status
    """A run whose process died counts as stopped, or as queued if it will go on by itself."""
    session: str | None
    created_at: datetime


class History:
    """Its methods block. `find` takes a run's name as people type it; all others take its id."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def find(self, name: str) -> RunSummary:
        """By its id, the start of one, or `last`."""
        key = name.strip().lower()
        if key == "last":
            found = self._summaries(sa.true(), 1)
        elif key.isalnum():
            found = self._summaries(_runs.id == key if len(key) == ID_LENGTH else _runs.id.startswith(key), 2)
        else:
            found = []
        if len(found) > 1:
            raise NotFound(f"Several runs start with {name!r}. See: quoth history")
        if not found:
            raise NotFound(f"There is no run {'yet' if key == 'last' else repr(name)}. See: quoth history")
        return found[0]

    def recent(
        self, limit: int | None = 20, search: str = "", session: str | None = None, offset: int = 0
    ) -> list[RunSummary]:
        """Newest first. Every word of `search` must be in the question."""
        wanted = [_runs.question.icontains(word, autoescape=True) for word in search.replace("\0", " ").split()]
        in_session = _runs.session == session if session else sa.true()
        return self._summaries(sa.and_(in_session, *wanted), limit, offset)

    def status(self, run: str) -> Status:
        return self._status(self._row(run))

    def states(self, runs: Collection[str]) -> dict[str, tuple[Status, int]]:
        """Each run's status, and the `seq` of its last event."""
        with self._journal.reading() as connection:
            rows = connection.execute(self._select(_LAST_SEQ).where(_runs.id.in_(runs))).all()
        return {row.id: (self._status(row), row.last_seq or 0) for row in rows}

    def result(self, run: str) -> Result:
        """For a run that has not finished, only its status and spending."""
        status = self.status(run)  # First: a run that has ended by now has its result in the next read.
        row = self._row(run, *_runs["question", "mode", "result", "spent"])
        if not row.result:
            result = Result(run=run, question=row.question, mode=row.mode, status=status)
        elif (result := Result.model_validate_json(row.result)).status == status:
            return result
        return result.model_copy(update={"status": status, "usage": Usage.model_validate_json(row.spent)})

    def last_refresh(self, run: str) -> Refreshed | None:
        stored = self._row(run, _runs.refreshed).refreshed
        return Refreshed.model_validate_json(stored) if stored else None

    def request(self, run: str) -> RunRequest:
        return RunRequest.model_validate_json(self._row(run, _runs.request).request)

    def other_requests(self, run: str, holding: str) -> list[RunRequest]:
        """Those of all other runs whose JSON holds this text."""
        query = sa.select(_runs.request).where(_runs.id != run, _runs.request.contains(holding, autoescape=True))
        with self._journal.reading() as connection:
            return list(map(RunRequest.model_validate_json, connection.scalars(query)))

    def events(self, run: str, after: int = 0) -> list[Event]:
        with self._journal.reading() as connection:
            bodies = [body for _, body in event_rows(connection, run, after)]
        events: list[Event] = json_adapter(list[Event]).validate_json(f"[{','.join(bodies)}]")
        return events

    def passage(self, run: str, passage_id: int) -> CitedPassage:
        table = schema.passages.c
        with self._journal.reading() as connection:
            if not (body := connection.scalar(sa.select(table.body).where(table.run == run, table.id == passage_id))):
                raise NotFound(f"Run {run} has no passage {passage_id}.")
        return CitedPassage.of(passage_id, Passage(**json.loads(body)))

    def _summaries(self, condition: sa.ColumnElement[bool], limit: int | None, offset: int = 0) -> list[RunSummary]:
        query = self._select(*_runs["question", "mode", "session", "created_at"]).where(condition)
        with self._journal.reading() as connection:
            rows = connection.execute(query.order_by(_runs.created_at.desc()).limit(limit).offset(offset)).all()
        return [
            RunSummary(
                run=row.id, question=row.question, mode=row.mode, session=row.session, status=self._status(row),
                created_at=datetime.fromtimestamp(int(row.created_at), UTC),
            )
            for row in rows
        ]  # fmt: skip

    def _row(self, run: str, *columns: sa.ColumnElement[Any]) -> sa.Row[Any]:
        with self._journal.reading() as connection:
            if not (row := connection.execute(self._select(*columns).where(_runs.id == run)).first()):
                raise NotFound(f"There is no run {run!r}. See: quoth history")
        return row

    def _select(self, *columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
        return sa.select(*_runs["id", "status", "unattended"], self._journal.locks.leased, *columns)

    def _status(self, row: sa.Row[Any]) -> Status:
        status: Status = row.status
        if status == "running" and not self._journal.locks.is_locked(row):
            status = self._row(row.id).status  # It may have finished and been unlocked since the row was read.
            if status == "running":
                return "queued" if row.unattended else "stopped"
        return status


def event_rows(connection: sa.Connection, run: str, after: int) -> list[tuple[int, str]]:
    """The `seq` and JSON of each event after this one."""
    return [(seq, body) for seq, body in connection.execute(_EVENTS_AFTER, {"run": run, "after": after})]
