"""The job that every queue hands out: execute this run, if it still needs that."""

import asyncio
import contextlib
import logging
from collections.abc import Mapping
from typing import Any

from quoth.background import cancel_all
from quoth.errors import DatabaseDown, QuothError, RunLost, StorageError, reason_for
from quoth.hosting.logs import log_context
from quoth.researcher import Researcher
from quoth.researcher.options import with_default_limits, with_worker_defaults
from quoth.researcher.services import Services
from quoth.researcher.starting import PreparedRun
from quoth.runs import control
from quoth.runs.database import retry_on_outage
from quoth.runs.events import Finished, Notice, Planned
from quoth.runs.history import History
from quoth.runs.journal import Journal, StoredRun
from quoth.runs.lock_backends import RunLock
from quoth.runs.workspace import Workspace

MAX_CRASHES = 4
# A plan that is never approved must not occupy a slot for ever. The run stops, and can be resumed.
APPROVAL_SECONDS = 3600

log = logging.getLogger("quoth")


async def execute_queued(researcher: Researcher, services: Services, run: str, defaults: Mapping[str, Any]) -> None:
    """Cancelling it returns the run to the queue as it stands."""
    journal, crashed = services.journal, False
    with log_context(run):
        if not (lock := await retry_on_outage(lambda: journal.in_db_thread(journal.locks.acquire_if_live, run))):
            return
        try:
            await _execute(researcher, journal, lock, defaults)
        except asyncio.CancelledError:
            log.info("handed back")
            raise
        except StorageError as error:
            crashed = True
            log.warning("given up: %s", error)
        finally:
            if journal.is_shared and not crashed:  # Its files are in the journal. A run's new owner may need them.
                with contextlib.suppress(OSError):
                    Workspace(journal.folder, run).delete()
            await asyncio.shield(journal.in_db_thread(journal.locks.release, lock, crashed))


async def _execute(researcher: Researcher, journal: Journal, lock: RunLock, defaults: Mapping[str, Any]) -> None:
    try:
        prepared = await retry_on_outage(lambda: journal.in_db_thread(_prepare, journal, lock, defaults, researcher))
        if prepared:
            log.info(
                "taken over" if prepared.previous else "started", extra={"fields": {"mode": prepared.request.mode}}
            )
            await _follow(researcher, prepared)
    except (RunLost, DatabaseDown):
        raise
    except Exception as error:
        log.error("failed: %s", error, exc_info=not isinstance(error, QuothError))
        await journal.in_db_thread(control.end, journal, lock, "failed", researcher.settings.redact(reason_for(error)))


def _prepare(
    journal: Journal, lock: RunLock, defaults: Mapping[str, Any], researcher: Researcher
) -> PreparedRun | None:
    """None for a run that is not to be executed."""
    history, stored = History(journal), journal.load(lock.run)
    if any(message.kind == "stop" for message in stored.messages):
        control.end(journal, lock, "stopped")
        return None
    if stored.crashes >= MAX_CRASHES:
        raise QuothError(
            f"The process that had this run died {stored.crashes} times, so it is not tried again by itself. It may "
            "need more memory than there is; see that process's log. What it had done is kept, and it can be resumed."
        )
    request = with_default_limits(with_worker_defaults(stored.request, defaults), researcher.settings.max_iterations)

    def begin() -> tuple[RunLock, StoredRun]:
        journal.begin_queued(lock, request)
        return lock, journal.load(lock.run)

    return PreparedRun(request, begin, history.result(lock.run) if stored.last_seq else None, is_queued=True)


async def _follow(researcher: Researcher, prepared: PreparedRun) -> None:
    async def stop_after_timeout(run: str) -> None:
        await asyncio.sleep(APPROVAL_SECONDS)
        await researcher.stop(run)

    waiting: list[asyncio.Task[None]] = []
    try:
        async with contextlib.aclosing(researcher.execute(prepared)) as events:
            async for event in events:
                match event:
                    case Planned(awaiting_approval=True):
                        waiting.append(asyncio.create_task(stop_after_timeout(event.run)))
                    case Planned():
                        await cancel_all(waiting)
                    case Notice(text=text):
                        log.info("notice: %s", text)
                    case Finished(result=result):
                        facts = result.model_dump(include={"status", "error"}) | result.usage.model_dump()
                        log.info("finished", extra={"fields": facts})
    finally:
        await cancel_all(waiting)
