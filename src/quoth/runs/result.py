"""What a run ends with. The same shape in the terminal's JSON, in Python and over HTTP."""

from pathlib import PurePath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, computed_field

from quoth.evidence.passage import OUTPUT, Passage, PassageKind

Status = Literal["queued", "running", "answered", "partial", "no_evidence", "stopped", "failed"]
Verdict = Literal[
    "supported", "unchecked", "inference", "advice", "unsupported", "contradicted", "uncited", "unreachable"
]
Confidence = Literal["high", "medium", "low"]

LIVE = ("queued", "running")
OWN_VERDICTS = ("inference", "advice")
FAILING_VERDICTS = ("unsupported", "contradicted", "uncited", "unreachable")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Support(Record):
    """A sentence or a table's cell that bears a claim out."""

    passage: int
    quote: str
    start: int = 0
    """Where the quote is in the passage's text."""


class Claim(Record):
    id: int = 0
    text: str
    passages: tuple[int, ...] = ()
    verdict: Verdict
    reason: str = ""
    support: tuple[Support, ...] = ()

    @property
    def has_failed(self) -> bool:
        return self.verdict in FAILING_VERDICTS


class Revision(Record):
    """What a repair changed."""

    old: str
    new: str
    reason: str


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

    def as_passage(self) -> Passage:
        return Passage(**self.model_dump(exclude={"id", "link"}))

    @property
    def code(self) -> str:
        """Of a calculation."""
        return self.text.rpartition(OUTPUT)[0] if self.kind == "calculation" else ""

    @property
    def stated(self) -> str:
        return self.as_passage().stated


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


def _numbered(claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
    """Release 0.1.0 stored claims without ids."""
    return tuple(each if each.id else each.model_copy(update={"id": number}) for number, each in enumerate(claims, 1))


class Result(Record):
    run: str
    question: str
    mode: str
    status: Status
    reason: str | None = None
    """Why the answer is only partial, in plain words."""
    title: str = ""
    answer: str = ""
    claims: Annotated[tuple[Claim, ...], AfterValidator(_numbered)] = ()
    revisions: tuple[Revision, ...] = ()
    confidence: Confidence = "low"
    passages: tuple[CitedPassage, ...] = ()
    gaps: tuple[Gap, ...] = ()
    usage: Usage = Field(default_factory=Usage)
    charts: tuple[Chart, ...] = ()
    files: tuple[str, ...] = ()
    """The paths of the files that the run wrote."""
    source_numbers: dict[str, int] = Field(default_factory=dict)
    """For `verify`, the number that the report itself gives each source, by its URL."""
    model: str | None = None
    error: str | None = None
    """Why the run failed, and what to do about it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unchecked_files(self) -> tuple[str, ...]:
        """Those of `files` that the model wrote. Nothing in them was checked."""
        charts = {PurePath(chart.file).name for chart in self.charts if chart.file}
        return tuple(path for path in self.files if PurePath(path).name not in charts)

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def can_resume(self) -> bool:
        return self.status in (*LIVE, "stopped", "failed") or any(gap.setback for gap in self.gaps)
