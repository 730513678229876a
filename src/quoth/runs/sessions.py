"""Which runs form one conversation. These functions block."""

import secrets

import sqlalchemy as sa

from quoth.runs import schema
from quoth.runs.journal import Journal

TURNS_KEPT = 12
ANSWER_CHARACTERS = 4000

_runs = schema.runs.c


def session_of(journal: Journal, run: str) -> str:
    """The session that a follow-up to this run belongs to. The run is given one if it has none."""
    with journal.transaction() as connection:
        naming = schema.runs.update().where(_runs.id == run, _runs.session.is_(None))
        connection.execute(naming, {"session": f"{run}-{secrets.token_hex(2)}"})
        return str(connection.scalar(sa.select(_runs.session).where(_runs.id == run)))


def clear_session(journal: Journal, session: str) -> int:
    """Later questions start afresh. The runs stay in the history; this gives their number."""
    with journal.transaction() as connection:
        return connection.execute(schema.runs.update().where(_runs.session == session), {"session": None}).rowcount
