"""A result for handing to others, without the paths of the user's machine.

Only folders that the run names are taken out. A path that an answer quotes from a manual, such as /etc/hosts, stays.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import TypeVar
from urllib.parse import unquote

from quoth.characters import harmless
from quoth.runs.result import Chart, Record, Result

LONGEST_PATH = 300

_R = TypeVar("_R", bound=Record)
_START = r"(?<![A-Za-z0-9_/\\.~])(?=/(?!/)|~/|[A-Za-z]:[/\\])"
_END = r"(?=[/\\]|[.,;:!?)\]]*(?:[\s`\"'”’，。？！、；：）]|$))"
_FILE_URL = re.compile(r"file:///[^\s`]*")
_PERSONAL = re.compile(r"(?:/(?:home|Users|root|mnt|media|Volumes)|~|[A-Za-z]:)/")


def with_relative_paths(result: Result, docs: Sequence[str]) -> Result:
    """Files are named from the `docs` that they are in. Passages' own words stay as they are."""
    urls = list(dict.fromkeys(each.url for each in result.passages if each.url.startswith("file:///")))
    notes = [result.question, result.error or "", result.reason or ""]
    notes += (text for gap in result.gaps for text in (gap.target, gap.reason))
    scrubber = _Scrubber(docs, [*urls, *notes])
    names = _distinct({url: scrubber.file_name(url) for url in urls})
    passages = (
        scrubber.fields(each, "title").model_copy(
            update={"url": names[each.url], "link": ""} if each.url in names else {}
        )
        for each in result.passages
    )
    changes = {
        "passages": tuple(passages),
        "claims": tuple(scrubber.fields(each, "text", "reason") for each in result.claims),
        "revisions": tuple(scrubber.fields(each, "old", "new", "reason") for each in result.revisions),
        "gaps": tuple(scrubber.fields(each, "target", "reason") for each in result.gaps),
        "charts": tuple(map(scrubber.chart, result.charts)),
        "source_numbers": {names.get(url, url): number for url, number in result.source_numbers.items()},
        # An embedded model may be named by its path.
        "model": result.model and re.sub(r"^local:(?:[/~.]|\w:\\).*[/\\](?=.)", "local:", result.model),
    }
    return scrubber.fields(result, "question", "title", "answer", "reason", "error").model_copy(update=changes)


class _Scrubber:
    def __init__(self, docs: Sequence[str], texts: Iterable[str]) -> None:
        self._roots = [PurePosixPath(root.replace("\\", "/")) for root in docs]
        found = {folder for text in texts for folder in self._private_folders(text)}
        roots = {*self._roots, *(each for each in found if self._is_root(each))}
        others = {each for each in found if roots.isdisjoint([each, *each.parents])}
        # An outer root goes before one inside it. Of other folders, the deepest goes first.
        folders = sorted(roots, key=lambda each: each.parts) + sorted(others, key=lambda each: each.parts, reverse=True)
        # Among several roots, its own name tells two files of one name apart.
        self._folders = [(each, len(docs) > 1 and each in roots) for each in folders if each.name]
        choices = "|".join(f"({_spellings(folder)})" for folder, _ in self._folders) or "(?!)"
        self._pattern = re.compile(rf"{_START}(?:{choices}){_END}(?P<slash>[/\\]+(?=[^\s.,;:?!]|\.\w))?")

    def text(self, text: str) -> str:
        return self._pattern.sub(self._shortened, _FILE_URL.sub(self._shortened_url, text))

    def file_name(self, url: str) -> str:
        return self._pattern.sub(self._shortened, _path_of(url), count=1).lstrip("/")

    def fields(self, record: _R, *names: str) -> _R:
        return record.model_copy(update={name: self.text(text) for name in names if (text := getattr(record, name))})

    def chart(self, chart: Chart) -> Chart:
        points = tuple(self.fields(each, "label", "series") for each in chart.points)
        return self.fields(chart, "title").model_copy(update={"points": points})

    def _shortened(self, found: re.Match[str]) -> str:
        folder, keeps_name = next(each for each, text in zip(self._folders, found.groups(), strict=False) if text)
        return folder.name + (found["slash"] or "") if keeps_name or not found["slash"] else ""

    def _shortened_url(self, url: re.Match[str]) -> str:
        path = _path_of(url[0])
        return self._pattern.sub(self._shortened, path) if self._pattern.match(path) else url[0]

    def _private_folders(self, text: str) -> Iterator[PurePosixPath]:
        yield from (PurePosixPath(_path_of(url)).parent for url in _FILE_URL.findall(text))
        text = harmless(_FILE_URL.sub("", text)).replace("\\", "/")
        for start in re.finditer(_START, text):
            rest = text[start.start() : start.start() + LONGEST_PATH]
            # Nothing in the text says where a name with spaces ends, so each place is tried.
            spelt = (PurePosixPath(rest[: end.start()]) for end in re.finditer(_END, rest) if end.start() > 1)
            yield from filter(self._is_root, spelt)
            path = PurePosixPath(re.split(r"\s", rest)[0])
            if _PERSONAL.match(rest) or any(path.parts[:3] == root.parts[:3] for root in self._roots):
                yield path.parent

    def _is_root(self, path: PurePosixPath) -> bool:
        """Links are resolved in `docs`, but not in what the user typed."""
        if not self._roots:
            return False
        return PurePosixPath(os.path.realpath(os.path.expanduser(path)).replace("\\", "/")) in self._roots  # noqa: PTH111


def _path_of(url: str) -> str:
    return re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", unquote(url))


def _spellings(folder: PurePosixPath) -> str:
    """With either kind of slash, and with or without Markdown's escapes."""
    return "".join(
        r"[/\\]+" if char == "/" else re.escape(char) if char.isalnum() else rf"\\?{re.escape(char)}"
        for char in str(folder)
    )


def _distinct(names: dict[str, str]) -> dict[str, str]:
    """Two files of one name must stay two sources."""
    seen: Counter[str] = Counter()
    distinct = {}
    for url, name in names.items():
        seen[name] += 1
        distinct[url] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return distinct
