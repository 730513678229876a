"""What a run ends with. The same shape in the terminal's JSON, in Python and over HTTP."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from quoth.evidence.passage import Passage, PassageKind

Status = Literal["queued", "running", "answered", "partial", "no_evidence", "stopped", "failed"]
Verdict = Literal["supported", "unchecked", "inference", "unsupported", "contradicted", "uncited", "unreachable"]
Confidence = Literal["high", "medium", "low"]

LIVE = ("queued", "running")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Claim(Record):
    text: str
    passages: tuple[int, ...] = ()
    verdict: Verdict
    reason: str = ""

    @property
    def holds(self) -> bool:
        return self.verdict in ("supported", "unchecked", "inference")


class CitedPassage(Record):
    id: int
    text: str
    title: str
    url: str
    link: str
    page: int | None = None
    author: str | None = None
    published: str | None = None
    read_at: str
    section: str = ""
    kind: PassageKind = "text"
    inputs: tuple[int, ...] = ()
    """For a calculation, the passages that its figures came from."""

    @classmethod
    def of(cls, passage_id: int, passage: Passage) -> Self:
        return cls(id=passage_id, **{name: getattr(passage, name) for name in cls.model_fields if name != "id"})


class Gap(Record):
    """Something that was looked for and not found, or found and not read."""

    target: str
    reason: str
    setback: Literal["limit", "search", "model"] | None = None
    """Set if resuming the run could close the gap."""


class Usage(Record):
    model_calls: int = 0
    steps: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0
    pages: int = 0
    seconds: float = 0
    cost: float | None = 0
    """US dollars; None as soon as one call's price is unknown."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: Self) -> Self:
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        counts = {name: value + getattr(other, name) for name, value in vars(self).items() if name != "cost"}
        return type(self)(cost=cost, **counts)


class Point(Record):
    label: str
    value: FiniteFloat
    passage: int
    series: str = ""


class Chart(Record):
    title: str
    kind: Literal["bar", "line"]
    unit: str = ""
    points: tuple[Point, ...]
    left_out: int = 0
    """How many values failed their check, and are not among the points."""
    file: str | None = None
    """Its drawing, as SVG."""


class Result(Record):
    run: str
    question: str
    mode: str
    status: Status
    answer: str = ""
    claims: tuple[Claim, ...] = ()
    confidence: Confidence = "low"
    passages: tuple[CitedPassage, ...] = ()
    gaps: tuple[Gap, ...] = ()
    usage: Usage = Field(default_factory=Usage)
    charts: tuple[Chart, ...] = ()
    files: tuple[str, ...] = ()
    """The paths of the files that the run wrote."""
    model: str | None = None
    error: str | None = None
    """Why the run failed, and what to do about it."""

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def can_resume(self) -> bool:
        return self.status in (*LIVE, "stopped", "failed") or any(gap.setback for gap in self.gaps)
