"""Opening the journal's database, SQLite or Postgres, and bringing its tables up to date."""

import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from quoth.errors import ConfigError, StorageError, missing_extra
from quoth.runs import schema
from quoth.settings import Settings

BUSY_SECONDS = 30
# libpq's own defaults wait for hours on a server that has vanished.
POSTGRES_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
_SET_UP_LOCK = int.from_bytes(b"quoth")

_version = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))


def open_database(settings: Settings) -> sa.Engine:
    url = database_url(settings)
    return _open_postgres(url, settings.quoth_lease_seconds) if is_postgres(settings) else _open_sqlite(url)


def is_postgres(settings: Settings) -> bool:
    return database_url(settings).drivername == "postgresql"


def database_url(settings: Settings) -> sa.URL:
    if not settings.quoth_database_url:
        return sa.URL.create("sqlite", database=str(settings.data_dir / "journal.sqlite"))
    wrong = ConfigError("QUOTH_DATABASE_URL must look like postgresql://user:password@host/name or sqlite:///path.")
    try:
        url = sa.make_url(settings.quoth_database_url.get_secret_value())
    except (sa.exc.ArgumentError, ValueError):
        raise wrong from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        if "@" in (url.host or ""):  # Errors name the host, which would then be the end of the password.
            raise ConfigError("In the password of QUOTH_DATABASE_URL, write @ as %40.")
        return url.set(drivername="postgresql")
    if url.drivername != "sqlite" or not url.database:
        raise wrong
    return url


def lock_schema(connection: sa.Connection) -> None:
    """Until this transaction ends, no other process makes or changes tables in this Postgres database."""
    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.literal(_SET_UP_LOCK, sa.BigInteger))))


def _open_sqlite(url: sa.URL) -> sa.Engine:
    path = Path(url.database or "")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    engine = sa.create_engine(url, connect_args={"timeout": BUSY_SECONDS}, hide_parameters=True)
    sa.event.listen(engine, "connect", _configure_sqlite)
    # One process at a time: switching to WAL does not wait for a busy database.
    with FileLock(f"{path}.lock"), engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        _ensure_schema(connection)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in ("synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _open_postgres(url: sa.URL, lease_seconds: float) -> sa.Engine:
    def configure(connection: Any, _: Any) -> None:
        # A process that is paused in mid-transaction must not keep a run's row locked after its lease has ended.
        connection.execute(f"SET idle_in_transaction_session_timeout = {int(lease_seconds * 1000)}")
        connection.commit()

    timeouts = {name: value for name, value in POSTGRES_TIMEOUTS.items() if name not in url.query}
    with missing_extra("postgres", "A postgresql:// database"):
        engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"), connect_args=timeouts, pool_pre_ping=True, hide_parameters=True
        )
    sa.event.listen(engine, "connect", configure)
    with engine.begin() as connection:
        lock_schema(connection)
        _ensure_schema(connection)
    return engine


def _ensure_schema(connection: sa.Connection) -> None:
    """Alembic is slow to import, so it is left out when the database is new or up to date."""
    if not sa.inspect(connection).has_table(_version.name):
        schema.metadata.create_all(connection)
        _version.create(connection)
        connection.execute(_version.insert().values(version_num=schema.REVISION))
    elif connection.scalar(_version.select()) != schema.REVISION:
        upgrade(connection)


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    from alembic import command, config, util

    setup = config.Config(attributes={"connection": connection})
    setup.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    try:
        command.upgrade(setup, revision)
    except util.CommandError:
        raise StorageError("The history was written by a newer quoth. Upgrade quoth to open it.") from None
