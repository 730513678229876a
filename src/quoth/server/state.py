"""What the routes share."""

from typing import Annotated

from fastapi import Depends, Path, Request

from quoth.errors import Overloaded, StillRunning
from quoth.hosting.policy import ApiRequest, Limits, ServerPolicy
from quoth.hosting.queue import Queue
from quoth.hosting.waiting import belongs_to_workers, queue_length
from quoth.runs.feed import EventFeed
from quoth.runs.history import History
from quoth.runs.journal import UserMessage
from quoth.runs.result import LIVE
from quoth.server.guard import AccessControl
from quoth.server.logins import Logins


class ServerState:
    def __init__(self, queue: Queue, policy: ServerPolicy, access: AccessControl) -> None:
        self.queue = queue
        self.policy = policy
        self.access = access
        self.journal = queue.journal
        self.settings = queue.services.settings
        self.history = History(queue.journal)
        self.logins = Logins(queue.journal, self.settings)
        self.feed = EventFeed(queue.journal)

    async def start(
        self, api_request: ApiRequest, conversation: tuple[tuple[str, str], ...] = (), guidance: str = ""
    ) -> str:
        def store() -> str:
            self._check_capacity()
            request = self.policy.request(api_request, self.journal, conversation)
            return self.queue.enqueue(request, [UserMessage(kind="steer", text=guidance)] if guidance else [])

        return await self.queue.submit(store)

    async def resume(self, run: str, limits: Limits) -> str:
        def store() -> str:
            self._check_capacity()
            self.check_ended(run)
            if not belongs_to_workers(self.journal, run):
                self.policy.check(self.history.request(run))
            return self.queue.reopen(run, dict(limits))

        return await self.queue.submit(store)

    def check_ended(self, run: str) -> None:
        if self.history.status(run) in LIVE:
            raise StillRunning(f"Run {run} is still going. Wait for it, or stop it first.")

    def _check_capacity(self) -> None:
        if queue_length(self.journal) >= (limit := self.settings.quoth_max_queued):
            raise Overloaded(f"{limit:,} runs are waiting already (QUOTH_MAX_QUEUED). Try again in a while.")


async def _server(request: Request) -> ServerState:
    server: ServerState = request.app.state.server
    return server


State = Annotated[ServerState, Depends(_server)]


def _run(server: State, run: Annotated[str, Path(description="An id, the start of one, or `last`.")]) -> str:
    return server.history.find(run).run


RunId = Annotated[str, Depends(_run)]
