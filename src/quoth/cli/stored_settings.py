"""What `quoth setup` keeps on the disk."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from dotenv import set_key

from quoth.errors import StorageError
from quoth.models.providers import Local, locate
from quoth.private import private_file
from quoth.settings import Settings, settings_text

Changes = Mapping[str, str]
"""Values by the names of their fields in `Settings`. An empty one unsets its field."""


def is_first_use(settings: Settings) -> bool:
    return not settings.model_name and isinstance(locate(None, settings), Local) and not _choice_file(settings).exists()


def remember_embedded(settings: Settings) -> None:
    """Not as MODEL_NAME, which would win over a key that is set later."""
    with _private(_choice_file(settings)) as path:
        path.write_text("While this file exists, quoth does not offer to take a key.\n", encoding="utf-8")


def with_changes(changes: Changes) -> Settings:
    """The settings with these changes, which are checked but not stored."""
    settings = Settings.load(**{name: value for name, value in changes.items() if value})
    return settings.model_copy(update={name: None for name, value in changes.items() if not value})


def store(settings: Settings, changes: Changes) -> None:
    with _private(settings.config_file) as path:
        if (text := settings_text(path)).encode() != path.read_bytes():  # Saved by an editor in another encoding.
            path.write_bytes(text.encode())
        for name, value in changes.items():
            set_key(path, name.upper(), value, quote_mode="auto", follow_symlinks=True)


def overrides(changes: Changes) -> list[str]:
    """A warning for each stored change that has no effect."""
    wanted, actual = with_changes(changes), Settings.load()
    return [
        f"{name.upper()} is also set in {'the environment' if os.environ.get(name.upper()) else './.env'}, "
        "which wins over the stored value. Remove it there."
        for name in changes
        if getattr(wanted, name) != getattr(actual, name)
    ]


def _choice_file(settings: Settings) -> Path:
    return settings.config_file.with_name("embedded-model-chosen")


@contextlib.contextmanager
def _private(path: Path) -> Iterator[Path]:
    try:
        yield private_file(path)
    except OSError as error:
        raise StorageError(
            f"Cannot write {path} ({error.strerror}). Check its permissions, or set QUOTH_HOME to another folder."
        ) from None
