"""The record of all runs, as runs write it. Everything in it is JSON."""

import secrets
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlalchemy as sa

from quoth.errors import Overloaded
from quoth.evidence.passage import Passage
from quoth.private import private_folder
from quoth.runs import schema
from quoth.runs.database import Database
from quoth.runs.entries import Entries, EntryType, json_adapter
from quoth.runs.events import Event, Finished
from quoth.runs.lock_backends import RunLock
from quoth.runs.locks import RunLocks, update_locked_run
from quoth.runs.refreshed import Refreshed
from quoth.runs.request import RunRequest, Upload
from quoth.runs.result import Record, Usage
from quoth.runs.uploads import delete_unused
from quoth.settings import Settings

ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
ID_LENGTH = 8
MAX_MESSAGES = 200

_runs = schema.runs.c


class UserMessage(Record):
    """From the user to a live run, through the journal, so that it can come from any process."""

    kind: Literal["stop", "steer", "approve"]
    text: str = ""
    questions: tuple[str, ...] = ()


@dataclass
class Batch:
    """What is written in one transaction: all of it is there after a crash, or none."""

    events: list[Event] = field(default_factory=list)
    entries: dict[str, str] = field(default_factory=dict)
    passages: dict[int, str] = field(default_factory=dict)
    charges: list[tuple[str, Usage]] = field(default_factory=list)
    tried: bool = False


@dataclass(frozen=True)
class StoredRun:
    """All that is needed to resume a run."""

    id: str
    request: RunRequest
    spent: Usage = field(default_factory=Usage)
    last_seq: int = 0
    entries: Entries = field(default_factory=Entries)
    passages: dict[int, str] = field(default_factory=dict)
    messages: list[UserMessage] = field(default_factory=list)
    crashes: int = 0
    """How many processes have died while they held it."""

    def parse_passages(self) -> dict[int, Passage]:
        return {number: json_adapter(Passage).validate_json(body) for number, body in sorted(self.passages.items())}


class Journal(Database):
    """Its methods block. From the event loop, go through `in_db_thread`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.locks = RunLocks(self, settings.quoth_lease_seconds)
        if (files := self.folder / "files").exists():  # Release 0.1.0 left it open to all.
            with self.storage_errors():
                private_folder(files)

    def create(self, request: RunRequest) -> RunLock:
        """A new run, held by this process."""
        with self.locks.acquiring(_new_id()) as (lock, held), self.transaction() as connection:
            _insert_run(connection, lock.run, request, request=request.model_dump_json(), status="running", **held)
        return lock

    def enqueue(self, request: RunRequest, messages: Sequence[UserMessage] = (), *, bulk: bool = False) -> str:
        """A new run for any process to take. That process fills in the options that are unset."""
        with self.transaction() as connection:
            stated = request.model_dump_json(exclude_unset=True)
            _insert_run(
                connection, run := _new_id(), request, request=stated, status="queued", unattended=True, bulk=bulk
            )
            for message in messages:
                _send(connection, run, message)
        return run

    def load(self, run: str) -> StoredRun:
        with self.reading() as connection:
            row = connection.execute(sa.select(*_runs["request", "spent", "crashes"]).where(_runs.id == run)).one()
            last_seq = connection.scalar(sa.select(sa.func.max(schema.events.c.seq)).where(schema.events.c.run == run))
            entries, passages = (
                {key: body for _, key, body in connection.execute(table.select().where(table.c.run == run))}
                for table in (schema.entries, schema.passages)
            )
        request, spent = RunRequest.model_validate_json(row.request), Usage.model_validate_json(row.spent)
        messages = self.messages([run])[run]
        return StoredRun(run, request, spent, last_seq or 0, Entries(entries), passages, messages, row.crashes)

    def entries(self, run: str, kind: EntryType[Any]) -> Entries:
        table = schema.entries.c
        query = sa.select(table.key, table.body).where(table.run == run, table.key.startswith(kind.row_key("")))
        with self.reading() as connection:
            return Entries(dict(connection.execute(query).all()))

    def reopen(self, lock: RunLock, request: RunRequest, discarded: Collection[str], queued: bool) -> None:
        """Make a run live again, without the `discarded` entries. Its result stays until it has a new one."""
        entries, messages = schema.entries, schema.messages
        with self.transaction() as connection:
            state = {"status": "queued" if queued else "running", "unattended": queued, "crashes": 0, "refreshed": None}
            update_locked_run(connection, lock, request=request.model_dump_json(exclude_unset=queued), **state)
            connection.execute(messages.delete().where(messages.c.run == lock.run, messages.c.kind == "stop"))
            connection.execute(entries.delete().where(entries.c.run == lock.run, entries.c.key.in_(discarded)))

    def begin_queued(self, lock: RunLock, request: RunRequest) -> None:
        """Begin a queued run, or go on with one whose process is gone."""
        with self.transaction() as connection:
            update_locked_run(connection, lock, status="running", mode=request.mode, request=request.model_dump_json())

    def append(self, lock: RunLock, batch: Batch, spent: Usage) -> None:
        """A batch that finishes the run unlocks it too, so whoever sees the end can resume or delete it."""
        changes: dict[str, str | None] = {"spent": spent.model_dump_json()}
        if batch.events and isinstance(last := batch.events[-1], Finished):
            changes |= {"status": last.result.status, "result": last.result.model_dump_json(), "held_until": None}
        events = [(event.seq, event.model_dump_json()) for event in batch.events]
        with self.transaction() as connection:
            update_locked_run(connection, lock, **changes)
            if not (batch.tried and _has_batch(connection, lock.run, batch)):
                batch.tried = True
                _insert(connection, schema.events, lock.run, events)
                _insert(connection, schema.entries, lock.run, batch.entries.items())
                _insert(connection, schema.passages, lock.run, batch.passages.items())
                _charge(connection, batch.charges)
        if "status" in changes:
            self.locks.unlock(lock)

    def delete(self, lock: RunLock, uploads: Sequence[Upload]) -> None:
        """The run with all its rows, and those of its uploads that no other run has. Its charges stay."""
        with self.secure_delete() as connection:
            connection.execute(schema.runs.delete().where(_runs.id == lock.run))
            delete_unused(connection, uploads)

    def save_refresh(self, refreshed: Refreshed) -> None:
        runs = schema.runs
        with self.transaction() as connection:
            connection.execute(
                runs.update().where(runs.c.id == refreshed.run).values(refreshed=refreshed.model_dump_json())
            )

    def charge(self, charges: Sequence[tuple[str, Usage]]) -> None:
        """For what was spent outside any run."""
        with self.transaction() as connection:
            _charge(connection, charges)

    def send(self, run: str, message: UserMessage) -> None:
        with self.transaction() as connection:
            # The lock on the run's row puts its messages in the order of their ids.
            connection.execute(sa.select(_runs.id).where(_runs.id == run).with_for_update())
            sent = connection.scalar(sa.select(sa.func.count()).where(schema.messages.c.run == run)) or 0
            if sent >= MAX_MESSAGES and message.kind != "stop":
                raise Overloaded(f"Run {run} has had {MAX_MESSAGES} messages. Stop it, and ask again.")
            _send(connection, run, message)

    def messages(self, runs: Collection[str]) -> dict[str, list[UserMessage]]:
        table = schema.messages.c
        found: dict[str, list[UserMessage]] = {run: [] for run in runs}
        with self.reading() as connection:
            query = sa.select(table.run, table.body).where(table.run.in_(found)).order_by(table.id)
            for run, body in connection.execute(query):
                found[run].append(UserMessage.model_validate_json(body))
        return found

    def close(self) -> None:
        self._thread.submit(self.locks.close)  # After the writes that are still waiting.
        super().close()


def _new_id() -> str:
    return "".join(secrets.choice(ID_LETTERS) for _ in range(ID_LENGTH))


def _insert_run(connection: sa.Connection, run: str, options: RunRequest, **state: object) -> None:
    row = {
        "id": run, "created_at": time.time(), "question": options.question.replace("\0", ""), "mode": options.mode,
        "session": options.session, "spent": Usage().model_dump_json(),
    }  # fmt: skip
    connection.execute(schema.runs.insert().values(**row, **state))
    if options.uploads:
        connection.execute(schema.attachments.insert(), [{"run": run, "upload": each.id} for each in options.uploads])


def _has_batch(connection: sa.Connection, run: str, batch: Batch) -> bool:
    """Whether an earlier try was committed, though its connection was lost before it could say so."""
    events, entries, passages = schema.events.c, schema.entries.c, schema.passages.c
    checks = (
        sa.exists().where(events.run == run, events.seq.in_([event.seq for event in batch.events])),
        sa.exists().where(entries.run == run, entries.key.in_(batch.entries)),
        sa.exists().where(passages.run == run, passages.id.in_(batch.passages)),
    )
    return bool(connection.scalar(sa.select(sa.or_(*checks))))


def _send(connection: sa.Connection, run: str, message: UserMessage) -> None:
    connection.execute(schema.messages.insert(), {"run": run, "kind": message.kind, "body": message.model_dump_json()})


def _insert(connection: sa.Connection, table: sa.Table, run: str, bodies: Iterable[tuple[object, str]]) -> None:
    if rows := [dict(zip(table.columns.keys(), (run, key, body), strict=True)) for key, body in bodies]:
        connection.execute(table.insert(), rows)


def _charge(connection: sa.Connection, charges: Sequence[tuple[str, Usage]]) -> None:
    month, counts = time.strftime("%Y-%m"), set(schema.charges.columns.keys())
    if rows := [{"month": month, "service": name, **usage.model_dump(include=counts)} for name, usage in charges]:
        connection.execute(schema.charges.insert(), rows)
