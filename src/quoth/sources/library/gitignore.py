"""What git would leave out of a folder. People list there what must not be shared, such as credentials.

git itself is not run: in a downloaded repository, its settings could make it run any command.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_EXCLUDES_FILE = re.compile(r'(?im)^\s*excludesfile\s*=\s*"?([^"\n]+?)"?\s*$')
# No pattern names this, so one that matches it matches all that is in its folder.
_ANY_NAME = "\x01"


@dataclass(frozen=True)
class IgnoreRules:
    """The ignore rules that apply in one folder."""

    specs: "tuple[tuple[str, GitIgnoreSpec], ...]" = ()
    """Each with the folder that its patterns start from. Later ones win."""

    @classmethod
    def above(cls, root: Path) -> Self:
        """The rules of the repository around a folder that the user named, less any that leave all of it out."""
        rules, folders = cls(), list(root.parents)
        top = next((each for each in (root, *folders) if (each / ".git").exists()), None)
        if not top:
            return rules
        files = [(top, file) for file in (_global_ignore_file(), top / ".git/info/exclude")]
        files += [(each, each / ".gitignore") for each in reversed(folders) if each.is_relative_to(top)]
        for folder, file in files:
            rules = rules._with(str(folder), file, keeping=str(root))
        return rules

    def inside(self, folder: str, *, is_named: bool = False) -> Self:
        """With the folder's own .gitignore."""
        return self._with(folder, Path(folder, ".gitignore"), keeping=folder if is_named else None)

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        for folder, spec in reversed(self.specs):
            if (ignored := spec.check_file(_relative(path, folder) + "/" * is_folder).include) is not None:
                return ignored
        return False

    def _with(self, folder: str, file: Path, keeping: str | None) -> Self:
        if not (lines := _text_of(file).splitlines()):
            return self
        from pathspec import GitIgnoreSpec

        valid = [line for line in lines if _is_pattern(line)]
        if keeping:
            probe = _relative(os.path.join(keeping, _ANY_NAME), folder)  # noqa: PTH118 (paths are strings here)
            valid = [line for line in valid if not GitIgnoreSpec.from_lines([line]).match_file(probe)]
        return type(self)((*self.specs, (folder, GitIgnoreSpec.from_lines(valid))))


def _is_pattern(line: str) -> bool:
    """git passes over a malformed line, and the library would refuse the whole file."""
    from pathspec import GitIgnoreSpec

    try:
        return bool(GitIgnoreSpec.from_lines([line]))
    except ValueError:
        return False


def _relative(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip(os.sep)


def _global_ignore_file() -> Path:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    named = _EXCLUDES_FILE.findall(f"{_text_of(config / 'config')}\n{_text_of(Path.home() / '.gitconfig')}")
    return Path(named[-1]).expanduser() if named else config / "ignore"


def _text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if os.path.isfile(file) else ""  # noqa: PTH113 (it never raises)
