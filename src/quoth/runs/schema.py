"""The journal's tables as they are today. Change them together with a new file in migrations/versions."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, LargeBinary, MetaData, String, Table, Text, false

REVISION = "0003"

metadata = MetaData()


def _run_key() -> Column[str]:
    return Column("run", String(16), ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True)


runs = Table(
    "runs",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("created_at", Double, nullable=False, index=True),
    Column("question", Text, nullable=False),
    Column("mode", String(16), nullable=False),
    Column("session", String(100), index=True),
    Column("status", String(16), nullable=False, index=True),
    Column("request", Text, nullable=False),
    Column("spent", Text, nullable=False),
    Column("result", Text),
    Column("refreshed", Text),
    # Whether it belongs to a queue, and so goes on by itself if its process dies.
    Column("unattended", Boolean, nullable=False, server_default=false()),
    # One of a batch: it waits behind people's questions, and does not count against a server's limit.
    Column("bulk", Boolean, nullable=False, server_default=false()),
    # If it is still set when the next process locks the run, the last holder crashed.
    Column("holder", String(16)),
    Column("held_until", Double),
    Column("crashes", Integer, nullable=False, server_default="0"),
)

events = Table(
    "events",
    metadata,
    _run_key(),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("body", Text, nullable=False),
)

# See entries.py.
entries = Table(
    "entries",
    metadata,
    _run_key(),
    Column("key", String(255), primary_key=True),
    Column("body", Text, nullable=False),
)

passages = Table(
    "passages",
    metadata,
    _run_key(),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("body", Text, nullable=False),
)

messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run", String(16), ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("kind", String(16), nullable=False),
    Column("body", Text, nullable=False),
)

uploads = Table(
    "uploads",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("name", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

attachments = Table(
    "attachments",
    metadata,
    _run_key(),
    Column("upload", String(16), ForeignKey("uploads.id"), primary_key=True, index=True),
)

# The browsers that are signed in to the web app. A cookie cannot be made from its digest.
logins = Table(
    "logins",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("expires_at", Double, nullable=False),
)

# Not tied to runs: forgetting a run does not undo its cost.
charges = Table(
    "charges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("month", String(7), nullable=False, index=True),
    Column("service", String(255), nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("model_calls", "input_tokens", "output_tokens", "searches")),
    Column("cost", Double),
)
