"""What a run may spend, all its agents together."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Iterator
from typing import Literal

from quoth.errors import BudgetSpent
from quoth.runs.entries import EntryType
from quoth.runs.request import RunRequest
from quoth.runs.result import Usage

Phase = Literal["research", "writing", "checking"]

# How much of the time, tokens and money may be gone by the end of each phase.
PHASE_SHARES: dict[Phase, float] = {"research": 0.6, "writing": 0.88, "checking": 1}
# Writing and checking take about the same time however long the research was allowed to be.
MOST_SECONDS_KEPT = 450
LIMITS = ("max_steps", "max_seconds", "max_tokens", "max_cost")

LIMIT_MET = EntryType("limit", str)
"""The limit that kept an agent from taking a step."""


def with_limits_renewed(request: RunRequest) -> RunRequest:
    """For resuming after a limit: each limit is raised by its original amount."""
    times = request.renewals + 1
    renewed = {name: type(limit)(limit + limit / times) for name in LIMITS if (limit := getattr(request, name))}
    return request.model_copy(update={**renewed, "renewals": times})


class Budget:
    def __init__(self, limits: RunRequest, spent: Usage) -> None:
        self._limits = limits
        self._spent = spent
        self._seconds = spent.seconds
        self._counted_to = time.monotonic()
        self._pauses = 0
        self._in_flight: list[Usage] = []

    @property
    def usage(self) -> Usage:
        self._count_time()
        return self._spent.model_copy(update={"seconds": round(self._seconds, 2)})

    def spend(self, usage: Usage) -> None:
        self._spent += usage

    @contextlib.asynccontextmanager
    async def allow(self, estimate: Usage, phase: Phase) -> AsyncIterator[None]:
        """Reserve budget for one call while it runs, or raise `BudgetSpent`."""
        limits, share = self._limits, PHASE_SHARES[phase]
        then = sum(self._in_flight, self._spent + estimate)
        if estimate.steps and limits.max_steps and then.steps > limits.max_steps:
            raise BudgetSpent(f"the limit of {limits.max_steps} steps")
        if limits.max_tokens and then.tokens > limits.max_tokens * share:
            raise BudgetSpent(f"the limit of {limits.max_tokens:,} tokens", by_size=True)
        if limits.max_cost and then.cost and then.cost > limits.max_cost * share:
            raise BudgetSpent(f"the limit of ${limits.max_cost:g}", by_size=True)
        self._in_flight.append(estimate)
        try:
            async with self.in_time(phase):
                yield
        finally:
            self._in_flight.remove(estimate)

    @contextlib.asynccontextmanager
    async def in_time(self, phase: Phase) -> AsyncIterator[None]:
        """Cancel the block and raise `BudgetSpent` when the phase's time is up."""
        limit = self._limits.max_seconds or float("inf")
        left = limit - min(limit, MOST_SECONDS_KEPT) * (1 - PHASE_SHARES[phase]) - self.usage.seconds
        try:
            if left > 0:
                async with asyncio.timeout(left) as timer:
                    yield
                return
        except TimeoutError:
            if not timer.expired():
                raise
        raise BudgetSpent(f"the limit of {limit:g} seconds")

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Waiting for the user, a model's download or a library's index is not the run's time."""
        self._count_time()
        self._pauses += 1
        try:
            yield
        finally:
            self._count_time()
            self._pauses -= 1

    def _count_time(self) -> None:
        then, self._counted_to = self._counted_to, time.monotonic()
        self._seconds += 0 if self._pauses else self._counted_to - then
