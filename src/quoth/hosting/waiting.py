"""What the journal knows of queued runs. These functions block."""

import sqlalchemy as sa

from quoth.runs import schema
from quoth.runs.journal import Journal
from quoth.runs.result import LIVE

_runs = schema.runs.c


def waiting_runs(journal: Journal, *conditions: sa.ColumnElement[bool]) -> dict[str, int]:
    """The runs that a queue should take, oldest first, each with the number of processes that died executing it."""
    query = sa.select(*_runs["id", "crashes", "holder"], journal.locks.leased).order_by(_runs.created_at)
    with journal.reading() as connection:
        rows = connection.execute(query.where(_runs.status.in_(LIVE), _runs.unattended, *conditions)).all()
    return {row.id: row.crashes + bool(row.holder) for row in rows if not journal.locks.is_locked(row)}


def queue_length(journal: Journal) -> int:
    with journal.reading() as connection:
        return connection.scalar(sa.select(sa.func.count()).where(_runs.status == "queued", ~_runs.bulk)) or 0


def belongs_to_workers(journal: Journal, run: str) -> bool:
    """Whether a run went through the shared queue, and so has its workers' options too."""
    with journal.reading() as connection:
        return journal.is_shared and bool(connection.scalar(sa.select(_runs.unattended).where(_runs.id == run)))
