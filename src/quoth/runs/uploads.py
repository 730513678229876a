"""Files that are attached to questions. They are kept in the database, so that any machine can read them."""

import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa

from quoth.errors import NotFound, Overloaded
from quoth.runs import schema
from quoth.runs.database import Database
from quoth.runs.request import Upload

T = TypeVar("T")

UNUSED_SECONDS = 24 * 3600
MAX_UNUSED_BYTES = 1_000_000_000

_uploads = schema.uploads.c
_is_unused = ~sa.exists().where(schema.attachments.c.upload == _uploads.id)


class Uploads:
    """Its methods block."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, body: bytes) -> Upload:
        upload = Upload(id=secrets.token_hex(6), name=name)
        with self._database.transaction() as connection:
            stale = _uploads.created_at < time.time() - UNUSED_SECONDS
            connection.execute(schema.uploads.delete().where(stale, _is_unused))
            unused = connection.scalar(sa.select(sa.func.sum(_uploads.size)).where(_is_unused)) or 0
            if unused + len(body) > MAX_UNUSED_BYTES:
                raise Overloaded("Too many uploaded files are not attached to any question. They expire after a day.")
            row = {"id": upload.id, "created_at": time.time(), "name": name, "size": len(body), "body": body}
            connection.execute(schema.uploads.insert(), row)
        return upload

    def find(self, upload: str) -> Upload:
        return Upload(id=upload, name=self._get(upload, _uploads.name))

    def body(self, upload: Upload) -> bytes:
        return bytes(self._get(upload.id, _uploads.body))

    def write_out(self, uploads: Sequence[Upload], folder: Path) -> dict[str, Path]:
        """A copy of each for the readers, by its URL."""
        copies = {upload.url: folder / upload.id for upload in uploads}
        for upload in uploads:
            copies[upload.url].write_bytes(self.body(upload))
        return copies

    def _get(self, upload: str, column: sa.ColumnElement[T]) -> T:
        with self._database.reading() as connection:
            value = connection.scalar(sa.select(column).where(_uploads.id == upload))
        if value is None:
            raise NotFound(f"There is no upload {upload!r}. Attach the file again.")
        return value


def delete_unused(connection: sa.Connection, uploads: Sequence[Upload]) -> None:
    connection.execute(schema.uploads.delete().where(_uploads.id.in_([each.id for each in uploads]), _is_unused))
