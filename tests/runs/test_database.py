import sqlite3

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from quoth.errors import QuothError, StorageError
from quoth.runs import schema
from quoth.runs.engines import upgrade
from quoth.runs.journal import Journal
from quoth.settings import Settings


def test_the_migrations_build_the_schema_that_a_new_database_gets(either_database):
    url = either_database.replace("://", "+psycopg://") if either_database else "sqlite://"
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        upgrade(connection)
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_a_newer_history_is_refused_and_left_alone(tmp_path):
    Journal(Settings.load()).close()
    with sqlite3.connect(tmp_path / "home/journal.sqlite") as database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer quoth"):
        Journal(Settings.load())


def test_a_damaged_history_is_named_and_left_alone(tmp_path):
    (tmp_path / "home").mkdir()
    (path := tmp_path / "home/journal.sqlite").write_text("not a database " * 100)
    with pytest.raises(StorageError, match="not a database"):
        Journal(Settings.load())
    assert path.read_text() == "not a database " * 100


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2-hunter2@127.0.0.1:9/runs",
        "postgres://me:x@hunter2@127.0.0.1/runs",
        "mysql://me:hunter2@a/b",
        "hunter2",
    ],
)
def test_a_wrong_url_is_named_without_its_password(url):
    with pytest.raises(QuothError, match="QUOTH_DATABASE_URL") as error:
        Journal(Settings.load(quoth_database_url=url))
    assert "hunter2" not in str(error.value)
