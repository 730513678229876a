"""Which folders' .env files the user has accepted.

A downloaded folder's .env could send keys and documents to any address, and name a command to run.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from quoth.errors import StorageError
from quoth.private import private_file


@dataclass(frozen=True)
class EnvFile:
    path: Path
    values: Mapping[str, str]
    """quoth's settings in it, by the names of their fields."""
    as_written: Mapping[str, str]
    """The same with each ${NAME} left as it is, since it may stand for a key."""
    config_dir: Path
    """The user's own. The file has no say in where that is."""

    @property
    def is_trusted(self) -> bool:
        return not self.values or (self._record.is_file() and self._record.read_text() == self._fingerprint())

    def trust(self) -> None:
        try:
            private_file(self._record).write_text(self._fingerprint())
        except OSError as error:
            raise StorageError(f"Cannot write {self._record} ({error.strerror}). Check its permissions.") from None

    @property
    def _record(self) -> Path:
        return self.config_dir / "trusted" / hashlib.sha256(bytes(self.path)).hexdigest()

    def _fingerprint(self) -> str:
        fingerprint = hashlib.sha256(json.dumps([str(self.path), sorted(self.values.items())]).encode())
        # The commands that MCP_CONFIG lists are part of what is trusted.
        if (commands := self.path.parent / os.path.expanduser(self.values.get("mcp_config", ""))).is_file():  # noqa: PTH111
            fingerprint.update(commands.read_bytes())
        return fingerprint.hexdigest()
