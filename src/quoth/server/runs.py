"""Starting, following and managing runs."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from sse_starlette import EventSourceResponse

from quoth.hosting.policy import ApiRequest, Limits, Line, Prose
from quoth.hosting.waiting import belongs_to_workers
from quoth.researcher.forgetting import forget
from quoth.runs import control
from quoth.runs.history import RunSummary
from quoth.runs.journal import UserMessage
from quoth.runs.refreshed import Refreshed
from quoth.runs.result import LIVE, Result
from quoth.server.state import RunId, State

MAX_SEQ = 2**31 - 1

router = APIRouter(prefix="/api/runs", tags=["Runs"])


class Accepted(BaseModel):
    run: str


class Steering(BaseModel):
    message: Annotated[Prose, StringConstraints(min_length=1, max_length=5000)]


class Approval(BaseModel):
    """With nothing given, the plan stands as it is."""

    model_config = ConfigDict(extra="forbid")

    questions: tuple[Line, ...] = Field(default=(), max_length=12, description="Research these instead.")
    reply: Annotated[Prose, StringConstraints(max_length=5000)] = Field(
        default="", description="Plan again, knowing this."
    )


@router.post("")
async def start(api_request: ApiRequest, server: State) -> Accepted:
    """Start a run. It goes on whether or not anybody is watching."""
    return Accepted(run=await server.start(api_request))


@router.get("")
def history(
    server: State,
    search: Annotated[str, Query(max_length=300, description="Words that the question must hold.")] = "",
    session: Annotated[str, Query(max_length=100, pattern=r"^[^\x00]*$")] = "",
    limit: Annotated[int, Query(ge=1, le=10_000)] = 50,
    offset: Annotated[int, Query(ge=0, le=MAX_SEQ)] = 0,
) -> list[RunSummary]:
    """Past and live runs, newest first."""
    return server.history.recent(limit, search, session, offset)


@router.get("/{run}")
def result(run: RunId, server: State) -> Result:
    """The result so far. Its `status` is `queued` or `running` until it ends."""
    return server.history.result(run)


@router.get(
    "/{run}/events",
    response_class=EventSourceResponse,
    responses={200: {"content": {"text/event-stream": {}}}, 204: {"description": "The run has ended; nothing is new."}},
    status_code=200,
)
def events(
    run: RunId,
    server: State,
    last_event_id: Annotated[int, Header(ge=0, le=MAX_SEQ)] = 0,
    after: Annotated[int, Query(ge=0, le=MAX_SEQ, description="As Last-Event-ID.")] = 0,
) -> Response:
    """Server-sent events, from the first or after Last-Event-ID, until the run ends. Each `id` is the event's `seq`."""
    after = max(after, last_event_id)
    status, last_seq = server.history.states([run]).get(run, ("forgotten", 0))
    if status not in LIVE and after >= last_seq:
        return Response(status_code=204)  # Which tells a browser not to connect again.

    async def frames() -> AsyncIterator[bytes]:
        yield b": following\n\n"  # A proxy may hold back the headers until something follows them.
        async for batch in server.feed.follow(run, after):
            yield "".join(f"id: {seq}\ndata: {body}\n\n" for seq, body in batch).encode()

    return EventSourceResponse(frames(), sep="\n", send_timeout=60)


@router.post("/{run}/stop")
def stop(run: RunId, server: State) -> Accepted:
    """Stop a run. One that has ended already stays as it is."""
    control.request_stop(server.journal, run)
    return Accepted(run=run)


@router.post("/{run}/resume")
async def resume(run: RunId, server: State, limits: Limits | None = None) -> Accepted:
    """Go on after a stop, a failure or a limit, repeating no finished call. A limit given here is the new total."""
    return Accepted(run=await server.resume(run, limits or Limits()))


@router.post("/{run}/steer")
def steer(run: RunId, server: State, steering: Steering) -> Accepted:
    """Every agent of a live run gets the message at its next step."""
    control.send(server.journal, run, UserMessage(kind="steer", text=steering.message))
    return Accepted(run=run)


@router.post("/{run}/approve")
def approve(run: RunId, server: State, approval: Approval | None = None) -> Accepted:
    """Answer a `plan` event that is `awaiting_approval`."""
    given = approval or Approval()
    control.send(server.journal, run, UserMessage(kind="approve", text=given.reply, questions=given.questions))
    return Accepted(run=run)


@router.post("/{run}/refresh")
async def refresh(run: RunId, server: State) -> Refreshed:
    """Read the cited sources again, and say which claims no longer hold."""
    server.policy.check_files(request := await asyncio.to_thread(server.history.request, run))
    if not await asyncio.to_thread(belongs_to_workers, server.journal, run):
        server.policy.check_hosts(request)
    return await server.queue.researcher.refresh(run, server.policy.default_request.allow_hosts)


@router.delete("/{run}", status_code=204)
async def delete(run: RunId, server: State) -> None:
    """Delete a run that has ended, with its passages, files, attachments and cached text."""
    await asyncio.to_thread(server.check_ended, run)
    await asyncio.to_thread(forget, server.journal, server.settings, run)
    server.queue.services.attachments.drop()
