"""OpenAI's Chat Completions, so that any chat client can use quoth as its model."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, TypeAdapter
from sse_starlette import EventSourceResponse

from quoth.answer.marks import CITATION
from quoth.background import cancel_all
from quoth.errors import ConfigError, NotFound, QuothError
from quoth.evidence.document import well_formed
from quoth.evidence.markdown import escape
from quoth.hosting.policy import ApiRequest
from quoth.report.reply import SOURCES_RULE, as_reply
from quoth.runs import control
from quoth.runs.events import Action, Event, Finished, Notice, Started, Thought
from quoth.runs.request import MAX_QUESTION
from quoth.runs.result import Result
from quoth.runs.sessions import ANSWER_CHARACTERS, TURNS_KEPT
from quoth.server.problems import openai_error
from quoth.server.state import ServerState, State

PREFIX = "quoth-"

router = APIRouter(prefix="/v1", tags=["Chat Completions"])
_event: TypeAdapter[Event] = TypeAdapter(Event)


class Part(BaseModel):
    type: str
    text: str = ""


class ChatMessage(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [Part(type="text", text=self.content or "")]
        return well_formed("\n".join(part.text for part in parts)).strip()


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Chat(BaseModel):
    """Other parameters, such as `temperature`, are accepted and have no effect."""

    model: str = Field(examples=["quoth-standard"])
    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool | None = None
    stream_options: StreamOptions | None = None

    @property
    def turns(self) -> list[ChatMessage]:
        return [each for each in self.messages if each.role == "user" or (each.role == "assistant" and each.text)]

    @property
    def question(self) -> str:
        last = (self.turns or self.messages)[-1]
        if last.role != "user" or not last.text or len(last.text) > MAX_QUESTION:
            raise ConfigError(f"The last message must be the user's question, of up to {MAX_QUESTION:,} characters.")
        if isinstance(last.content, list) and any(part.type != "text" for part in last.content):
            raise ConfigError("Only text can be sent here. To ask about a file, attach it in quoth's web app.")
        return last.text

    @property
    def guidance(self) -> str:
        return "\n".join(each.text for each in self.messages if each.role in ("system", "developer"))[:MAX_QUESTION]

    @property
    def conversation(self) -> tuple[tuple[str, str], ...]:
        """Without the marks of earlier answers, whose passages this run does not have."""
        turns: list[tuple[str, str]] = []
        for message in self.turns[:-1]:
            if message.role == "user":
                turns.append((message.text[:ANSWER_CHARACTERS], "(no answer)"))
            elif turns:
                turns[-1] = turns[-1][0], CITATION.sub("", message.text.rsplit(SOURCES_RULE, 1)[0])[:ANSWER_CHARACTERS]
        return tuple(turns[-TURNS_KEPT:])


@router.get("/models")
async def models(server: State) -> dict[str, Any]:
    """Each mode is a model."""
    return {"object": "list", "data": [await model(PREFIX + mode, server) for mode in server.policy.modes]}


@router.get("/models/{name}")
async def model(name: str, server: State) -> dict[str, Any]:
    _mode_of(name, server)
    return {"id": name, "object": "model", "created": 0, "owned_by": "quoth"}


@router.post("/chat/completions", responses={200: {"content": {"text/event-stream": {}}}})
async def complete(chat: Chat, request: Request, server: State) -> Response:
    """The checked answer with its sources. A stream gives the steps first, as `reasoning_content`.

    A client that hangs up stops the run.
    """
    api_request = ApiRequest.model_validate({"question": chat.question, "mode": _mode_of(chat.model, server)})
    run = await server.start(api_request, chat.conversation, chat.guidance)
    head = {"id": f"chatcmpl-{run}", "created": int(time.time()), "model": chat.model}
    if chat.stream:
        with_usage = bool(chat.stream_options and chat.stream_options.include_usage)
        return EventSourceResponse(_chunks(_events(run, server), head, with_usage), sep="\n")
    answering, hanging_up = asyncio.create_task(_result(_events(run, server))), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answering, hanging_up], return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel_all([answering, hanging_up])
    if answering.cancelled():
        return Response(status_code=204)
    result = answering.result()
    choice = {"index": 0, "message": {"role": "assistant", "content": as_reply(result)}, "finish_reason": "stop"}
    extra = {"usage": _usage(result), "quoth": result.model_dump(mode="json")}
    return JSONResponse(head | {"object": "chat.completion", "choices": [choice]} | extra)


def _mode_of(name: str, server: ServerState) -> str:
    if not name.startswith(PREFIX) or name.removeprefix(PREFIX) not in server.policy.modes:
        offered = ", ".join(PREFIX + mode for mode in server.policy.modes)
        raise NotFound(f"There is no model {name[:100]!r}. Choose from: {offered}.")
    return name.removeprefix(PREFIX)


async def _events(run: str, server: ServerState) -> AsyncGenerator[Event]:
    """They end in `finished` with an answer, or in an error."""

    def stop() -> None:
        with contextlib.suppress(NotFound):
            control.request_stop(server.journal, run)

    try:
        async for batch in server.feed.follow(run):
            for event in (_event.validate_json(body) for _, body in batch):
                if isinstance(event, Finished) and event.result.status in ("failed", "stopped"):
                    raise QuothError(event.result.error or f"Run {run} was stopped.")
                yield event
    finally:
        server.journal.in_db_thread(stop)


async def _result(events: AsyncGenerator[Event]) -> Result:
    return [event.result async for event in events if isinstance(event, Finished)][-1]


async def _chunks(events: AsyncGenerator[Event], head: dict[str, Any], with_usage: bool) -> AsyncIterator[str]:
    """The draft is left out, since a chat client cannot take text back."""

    def chunk(delta: dict[str, str] | None, finish: str | None = None, **more: Any) -> str:
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        return json.dumps(head | {"object": "chat.completion.chunk", "choices": choices} | more)

    try:
        async with contextlib.aclosing(events):
            async for event in events:
                match event:
                    case Started(resumed=False):
                        yield chunk({"role": "assistant", "content": ""})
                    case Thought(text=text) | Notice(text=text):
                        yield chunk({"reasoning_content": f"{escape(text)}\n\n"})
                    case Action(tool=tool, arguments=arguments):
                        step = f"{tool} {json.dumps(arguments, ensure_ascii=False)}"
                        yield chunk({"reasoning_content": f"{escape(step)}\n\n"})
                    case Finished(result=result):
                        yield chunk({"content": as_reply(result)})
                        yield chunk({}, "stop")
                        if with_usage:
                            yield chunk(None, usage=_usage(result))
    except QuothError as error:
        yield json.dumps(openai_error(str(error), "server_error"))
    yield "[DONE]"


def _usage(result: Result) -> dict[str, int]:
    usage = result.usage
    return {"prompt_tokens": usage.input_tokens, "completion_tokens": usage.output_tokens, "total_tokens": usage.tokens}
