"""Runs that go on by themselves. The journal says which are waiting; a queue sees that somebody takes them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from quoth.agents.roles import check_roles
from quoth.researcher import Researcher
from quoth.researcher.services import Services
from quoth.researcher.starting import prepare_resume
from quoth.runs.journal import UserMessage
from quoth.runs.request import RunRequest

BULK, ASKED, BEGUN = -1, 0, 1
"""Priorities: a run that was under way goes first, and one of a batch last."""


class Queue(ABC):
    def __init__(self, researcher: Researcher, services: Services) -> None:
        self.researcher = researcher
        self.services = services
        self.journal = services.journal

    @abstractmethod
    async def announce(self, run: str, priority: int = ASKED) -> None:
        """Say that a run is waiting. If this is lost, or said twice, the run is still taken, and once."""

    async def submit(self, store: Callable[[], str], priority: int = ASKED) -> str:
        """`store` calls `enqueue` or `reopen`. It has the journal to itself, and is not cut short by a cancel."""
        await self.announce(run := await self.journal.in_db_thread(store), priority)
        return run

    def enqueue(self, request: RunRequest, messages: Sequence[UserMessage] = (), *, bulk: bool = False) -> str:
        if not self.services.settings.mcp_config:  # Else only the process that takes the run knows its tools.
            check_roles(request.roles, ())
        return self.journal.enqueue(request, messages, bulk=bulk)

    def reopen(self, run: str, changes: Mapping[str, Any]) -> str:
        """A run that has nothing to go on with stays as it is."""
        with self.journal.locks.holding(run) as lock:
            prepared = prepare_resume(self.journal, lock, changes, self.services.settings, queued=True)
            if prepared.previous and prepared.previous.can_resume:
                prepared.begin()
        return run
