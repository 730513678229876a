"""The files that a run writes: in a folder for the user, and in the journal for other machines."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from quoth.errors import NotFound, ToolError
from quoth.private import private_folder
from quoth.runs.entries import Entries, EntryType
from quoth.runs.journal import Journal
from quoth.runs.result import Result
from quoth.runs.run import Run

MAX_FILES = 100
MAX_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class SavedFile:
    name: str
    text: str


FILE = EntryType("file", SavedFile)


class Workspace:
    def __init__(self, data_dir: Path, run: str) -> None:
        self.folder = data_dir / "files" / run

    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.is_file() and not path.is_symlink())

    def path_of(self, name: str) -> Path:
        """Links are followed before the check, so none leads out."""
        folder = self.folder.resolve()
        if not name.isprintable() or folder not in (path := (folder / name).resolve()).parents:
            raise ToolError("Give a relative path inside this run's folder, such as notes.md.")
        return path

    def save(self, run: Run, name: str, text: str) -> Path:
        path = self.path_of(name)
        if len(text) > MAX_CHARACTERS or len(self.files()) >= MAX_FILES:
            raise ToolError(f"A run may write {MAX_FILES} files of {MAX_CHARACTERS:,} characters each.")
        try:
            self._write(path, text)
        except OSError as error:
            raise ToolError(f"{name} cannot be written ({error.strerror}).") from None
        name = path.relative_to(self.folder.resolve()).as_posix()
        if _latest_texts(run.entries).get(name) != text:
            run.record(FILE, f"{len(run.entries.all(FILE)):06}", SavedFile(name, text))
        return path

    def restore(self, entries: Entries) -> None:
        """Write the files that this machine lacks. One that is here may have been edited, and stays."""
        for name, text in _latest_texts(entries).items():
            if not (self.folder / name).exists():
                self._write(self.folder / name, text)

    def delete(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def _write(self, path: Path, text: str) -> None:
        private_folder(self.folder.parent)
        private_folder(self.folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")


def name_of(path: str, run: str) -> str:
    """A file's name within its run's folder, whichever machine the path is from."""
    return path.replace("\\", "/").partition(f"/files/{run}/")[2]


def read_written_file(journal: Journal, run: str, name: str) -> bytes:
    """One that the run wrote, on whichever machine."""
    for path in Workspace(journal.folder, run).files():
        if name_of(str(path), run) == name:
            return path.read_bytes()
    if (text := _latest_texts(journal.entries(run, FILE)).get(name)) is None:
        raise NotFound(f"Run {run} wrote no file {name!r}.")
    return text.encode()


def with_local_files(journal: Journal, result: Result) -> Result:
    """If another machine executed the run, its files are written out on this one."""
    if not (journal.is_shared and result.files):
        return result
    workspace = Workspace(journal.folder, result.run)
    workspace.restore(journal.entries(result.run, FILE))
    return result.model_copy(update={"files": tuple(map(str, workspace.files()))})


def _latest_texts(entries: Entries) -> dict[str, str]:
    return {file.name: file.text for _, file in sorted(entries.all(FILE).items())}
