"""The queue of background runs. The journal records which are waiting, and the queue hands them to a process."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from quoth.agents.roles import check_roles
from quoth.researcher import Researcher
from quoth.researcher.services import Services
from quoth.researcher.starting import prepare_resume
from quoth.runs.journal import UserMessage
from quoth.runs.request import RunRequest

BULK_PRIORITY, NORMAL_PRIORITY, RESUMED_PRIORITY = -1, 0, 1
"""Priorities: a run that was under way goes first, and one of a batch last."""


class Queue(ABC):
    def __init__(self, researcher: Researcher, services: Services) -> None:
        self.researcher = researcher
        self.services = services
        self.journal = services.journal

    @abstractmethod
    async def notify(self, run: str, priority: int = NORMAL_PRIORITY) -> None:
        """Signal that a run is waiting. The run is executed exactly once even if this is lost or repeated."""

    async def submit(self, store: Callable[[], str], priority: int = NORMAL_PRIORITY) -> str:
        """`store` calls `enqueue` or `reopen`. It runs in the database thread, and cancelling does not interrupt it."""
        await self.notify(run := await self.journal.in_db_thread(store), priority)
        return run

    def enqueue(self, request: RunRequest, messages: Sequence[UserMessage] = (), *, bulk: bool = False) -> str:
        if not self.services.settings.mcp_config:  # Else only the process that takes the run knows its tools.
            check_roles(request.roles, ())
        return self.journal.enqueue(request, messages, bulk=bulk)

    def reopen(self, run: str, changes: Mapping[str, Any]) -> str:
        """A run that cannot be resumed is left unchanged."""
        with self.journal.locks.holding(run) as lock:
            prepared = prepare_resume(self.journal, lock, changes, self.services.settings, queued=True)
            if prepared.previous and prepared.previous.can_resume:
                prepared.begin()
        return run
