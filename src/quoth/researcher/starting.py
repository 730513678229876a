"""Opening a run's journal, for a new run or an interrupted one. These functions block."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from quoth.models.caller import UNUSABLE
from quoth.researcher.options import with_default_limits
from quoth.runs.budget import LIMIT_MET, LIMITS, with_limits_renewed
from quoth.runs.entries import Entries
from quoth.runs.history import History
from quoth.runs.journal import Journal, StoredRun
from quoth.runs.lock_backends import RunLock
from quoth.runs.request import RunRequest
from quoth.runs.result import Result
from quoth.settings import Settings
from quoth.sources.searching import SEARCH


@dataclass(frozen=True)
class PreparedRun:
    """Nothing is written until `begin`, so a request that turns out to be wrong changes nothing."""

    request: RunRequest
    begin: Callable[[], tuple[RunLock, StoredRun]]
    previous: Result | None = None
    """For a resume, what the run had come to."""
    is_queued: bool = False
    """Whether the run goes back to its queue, instead of stopping, when nobody reads its events any more."""


def prepare_new(journal: Journal, request: RunRequest, settings: Settings) -> PreparedRun:
    request = with_default_limits(request, settings.max_iterations)

    def begin() -> tuple[RunLock, StoredRun]:
        return (lock := journal.create(request)), StoredRun(lock.run, request)

    return PreparedRun(request, begin)


def prepare_resume(
    journal: Journal, lock: RunLock, changes: Mapping[str, Any], settings: Settings, queued: bool = False
) -> PreparedRun:
    stored, previous = journal.load(lock.run), History(journal).result(lock.run)
    given = {name: value for name, value in changes.items() if value is not None}
    setbacks = {gap.setback for gap in previous.gaps}
    request = with_limits_renewed(stored.request) if "limit" in setbacks else stored.request
    request = RunRequest.of(**request.model_dump(exclude_unset=True) | given)
    if not queued:  # Else what is still open is for the process that takes it.
        request = with_default_limits(request, settings.max_iterations)

    discarded: set[str] = set()
    if "search" in setbacks:  # All that was said without the search is said again with it.
        discarded |= stored.entries.reasoning | _failed_searches(stored.entries)
    if "model" in setbacks:
        discarded |= {row for own, replies in stored.entries.all(UNUSABLE).items() for row in (own, *replies)}
    if "limit" in setbacks or given.keys() & set(LIMITS):
        discarded |= stored.entries.all(LIMIT_MET).keys()

    def begin() -> tuple[RunLock, StoredRun]:
        journal.reopen(lock, request, discarded, queued)
        return lock, journal.load(lock.run)

    return PreparedRun(request, begin, previous)


def _failed_searches(entries: Entries) -> set[str]:
    return {row for row, search in entries.all(SEARCH).items() if any(gap.setback for gap in search.gaps)}
