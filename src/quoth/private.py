"""Folders and files that only their owner can read. QUOTH_HOME itself may serve others, and is left as it is."""

from pathlib import Path


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    _restrict(path)
    return path


def private_file(path: Path) -> Path:
    """It is private before anything is written to it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    _restrict(path)
    return path


def _restrict(path: Path) -> None:
    if (mode := path.stat().st_mode) & 0o077:
        path.chmod(mode & 0o700)
