"""What git would leave out of a folder. People list there what must not be shared, such as credentials.

git itself is not run: in a downloaded repository, its settings could make it run any command.
"""

import os
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

_EXCLUDES_FILE = re.compile(r'(?im)^\s*excludesfile\s*=\s*"?([^"\n]+?)"?\s*$')
# No pattern names this, so one that matches it matches all that is in its folder.
_ANY_NAME = "\x01"


class _Rule(NamedTuple):
    folder: str
    """Where its pattern starts from."""
    parts: list[str]
    regex: re.Pattern[str]
    is_exception: bool
    is_for_folders: bool

    def matches(self, path: str, *, is_folder: bool) -> bool:
        """The path itself, as in git. pathspec's own matching lets a folder's match stand for all below it."""
        relative = path[len(self.folder) :].lstrip(os.sep).replace(os.sep, "/")
        return (is_folder or not self.is_for_folders) and bool(self.regex.fullmatch(f"top/{relative}"))

    def allows_some_of(self, root: Path) -> bool:
        """An exception for a hidden file, such as .gitkeep, is only there to keep the folder."""
        names = root.relative_to(self.folder).parts
        is_deep_enough = "**" in self.parts or len(self.parts) > len(names)
        leads_there = all(map(fnmatchcase, names, takewhile(lambda part: part != "**", self.parts)))
        return self.is_exception and is_deep_enough and leads_there and not self.parts[-1].startswith(".")


@dataclass(frozen=True)
class IgnoreRules:
    """The ignore rules that apply in one folder."""

    rules: tuple[_Rule, ...] = ()
    """Later ones win."""

    @classmethod
    def at(cls, root: Path, *, is_named: bool) -> Self | None:
        """Those in `root`, or None if git ignores it. If the user named it, nothing ignores it as a whole."""
        top = next((each for each in (root, *root.parents) if os.path.lexists(each / ".git")), root)
        rules, folder, is_ignored = cls(), top, False
        for name in root.relative_to(top).parts:
            rules, folder = rules.inside(str(folder)), folder / name
            is_ignored = is_ignored or rules.ignores(str(folder), is_folder=os.path.isdir(folder))  # noqa: PTH112
        if not is_named:
            return None if is_ignored else rules.inside(str(root))
        if is_ignored:  # git then heeds no exception from above for what is in it.
            rules = rules._without_catch_alls(root, keep_allow_lists=False)
        return rules.inside(str(root))._without_catch_alls(root, keep_allow_lists=True)

    def inside(self, folder: str) -> Self:
        """With the folder's own .gitignore and, if it is the top of a repository, that one's excludes."""
        git = Path(folder, ".git")
        paths = [_global_ignore_file(), _exclude_file(git)] if os.path.lexists(git) else []
        lines = (line for path in (*paths, Path(folder, ".gitignore")) for line in _text_of(path).splitlines())
        return type(self)((*self.rules, *filter(None, (_parse(folder, line) for line in lines))))

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        matching = (rule for rule in reversed(self.rules) if rule.matches(path, is_folder=is_folder))
        return next((not rule.is_exception for rule in matching), False)

    def _without_catch_alls(self, root: Path, *, keep_allow_lists: bool) -> Self:
        """Less the rules that match all that is in `root`. With exceptions after it, such a rule is an allow-list."""
        kept, has_exceptions = [], False
        for rule in reversed(self.rules):
            has_exceptions = has_exceptions or (keep_allow_lists and rule.allows_some_of(root))
            if has_exceptions or not rule.matches(str(root / _ANY_NAME), is_folder=False):
                kept.append(rule)
        return type(self)(tuple(reversed(kept)))


def _parse(folder: str, line: str) -> _Rule | None:
    from pathspec import GitIgnoreSpec

    line = line if line.endswith("\\ ") else line.rstrip()
    if line.startswith("#") or not (pattern := line.removeprefix("!").removesuffix("/")):
        return None
    parts = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]
    parts += ["*"] * (parts[-1] == "**")
    try:
        # Under a first folder, every pattern's regex spans the whole path. That of a bare * does not.
        regex = next(iter(GitIgnoreSpec.from_lines(["/".join(("top", *parts))]).patterns)).regex
    except (ValueError, re.error):  # git passes over a malformed line.
        return None
    return regex and _Rule(folder, parts, regex, line.startswith("!"), line.endswith("/"))


def _exclude_file(git: Path) -> Path:
    """In a worktree or a submodule, .git is a file that names the real folder. Worktrees share their main one's."""
    if link := _text_of(git).strip():
        git = git.parent / link.removeprefix("gitdir:").strip()
    return git / _text_of(git / "commondir").strip() / "info/exclude"


def _global_ignore_file() -> Path:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    named = _EXCLUDES_FILE.findall(f"{_text_of(config / 'config')}\n{_text_of(Path.home() / '.gitconfig')}")
    return Path(named[-1]).expanduser() if named else config / "ignore"


def _text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if os.path.isfile(file) else ""  # noqa: PTH113 (it never raises)
