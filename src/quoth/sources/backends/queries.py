"""Helpers that turn a `Query` into a service's parameters."""

from collections.abc import Iterable
from datetime import date

from quoth.sources.backend import Query

PERIODS = {"day": 1, "week": 7, "month": 31, "year": 366}


def shorten(text: str, characters: int, words: int | None = None) -> str:
    """Cut at a word boundary, if there is one in reach: Chinese has none."""
    text = " ".join(text.split()[:words])
    return text if len(text) <= characters else text[: characters + 1].rsplit(" ", 1)[0][:characters]


def with_sites(query: Query, characters: int, words: int) -> str:
    """The text and its `site:` operators within a service's limits. The operators may take up to half."""
    operators = _within_limits(_site_operators(query), characters // 2, words // 2)
    return shorten(query.text, characters - len(operators), words - operators.count(" ")) + operators


def _site_operators(query: Query) -> list[str]:
    kept = [f" OR site:{site}" if index else f" site:{site}" for index, site in enumerate(query.sites)]
    return kept + [f" -site:{site}" for site in query.exclude_sites]


def _within_limits(parts: Iterable[str], characters: int, words: int) -> str:
    text = ""
    for part in parts:
        if len(text + part) > characters or (text + part).count(" ") > words:
            break
        text += part
    return text


def period(query: Query) -> str | None:
    """For a service that knows only "the last day, week, month or year": the shortest that covers the range."""
    if not query.since:
        return None
    age = (date.today() - query.since).days
    return next((name for name, days in PERIODS.items() if age <= days), None)


def without_empty(**parameters: object) -> dict[str, object]:
    """The parameters that have a value."""
    return {name: value for name, value in parameters.items() if value}
