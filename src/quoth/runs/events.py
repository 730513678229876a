"""Everything that a run reports. Front ends render these and know nothing else of it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from quoth.runs.result import Claim, Gap, Record, Result, Revision

SYSTEM_AGENT = "quoth"
"""The agent of the events that are about the run as a whole."""


class BaseEvent(Record):
    run: str = ""
    seq: int = 0
    agent: str = ""


class Started(BaseEvent):
    type: Literal["started"] = "started"
    question: str
    mode: str
    model: str
    resumed: bool = False


class Thought(BaseEvent):
    type: Literal["thought"] = "thought"
    text: str


class Action(BaseEvent):
    type: Literal["action"] = "action"
    tool: str
    arguments: dict[str, Any]


class Observation(BaseEvent):
    type: Literal["observation"] = "observation"
    tool: str
    summary: str
    passages: tuple[int, ...] = ()
    sources: tuple[tuple[str, str], ...] = ()
    """The title and URL of each document that the passages are from."""
    gaps: tuple[Gap, ...] = ()


class Text(BaseEvent):
    """The next piece of the draft, which is not checked yet."""

    type: Literal["text"] = "text"
    text: str


class Retracted(BaseEvent):
    """Forget this agent's draft so far: it was a thought after all, or is being written again."""

    type: Literal["retracted"] = "retracted"


class Checked(BaseEvent, Claim):
    type: Literal["claim"] = "claim"


class Revised(BaseEvent, Revision):
    type: Literal["revised"] = "revised"


class Notice(BaseEvent):
    """Something the user should know: a wait, a fallback, a download."""

    type: Literal["notice"] = "notice"
    text: str


class Progress(BaseEvent):
    type: Literal["progress"] = "progress"
    task: str
    done: int
    total: int
    unit: Literal["bytes", "files", "passages", "questions"]


class Planned(BaseEvent):
    type: Literal["plan"] = "plan"
    questions: tuple[str, ...]
    clarification: str = ""
    """What the planner would like to know from the user."""
    awaiting_approval: bool = False


class AgentStatus(BaseEvent):
    type: Literal["status"] = "status"
    status: Literal["waiting", "working", "done", "failed"]
    task: str = ""
    output: str = ""


class Steered(BaseEvent):
    type: Literal["steered"] = "steered"
    text: str


class Debug(BaseEvent):
    type: Literal["debug"] = "debug"
    kind: Literal["prompt", "reply"]
    text: str


class Finished(BaseEvent):
    type: Literal["finished"] = "finished"
    result: Result


Event = Annotated[
    Started
    | Thought
    | Action
    | Observation
    | Text
    | Retracted
    | Checked
    | Revised
    | Notice
    | Progress
    | Planned
    | AgentStatus
    | Steered
    | Debug
    | Finished,
    Field(discriminator="type"),
]
