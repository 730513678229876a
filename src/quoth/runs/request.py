"""What was asked, with the options that belong to this one run. It is stored, so it holds no key."""

from datetime import date
from typing import Annotated, Any, Literal, Self
from urllib.parse import quote

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from quoth.errors import ConfigError
from quoth.runs.modes import DEFAULT_MODE, MODES, Mode

MAX_QUESTION = 50_000
UPLOADS_URL = "file://upload/"


def _known_mode(name: str) -> str:
    if name not in MODES:
        raise ValueError(f"choose one of {', '.join(MODES)}")
    return name


ModeName = Annotated[str, AfterValidator(_known_mode), Field(json_schema_extra={"enum": list(MODES)})]
NonEmpty = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_ADVICE = {
    ("question", "string_too_short"): "The question is empty. Say what you want to know.",
    ("question", "string_too_long"): f"The question is over {MAX_QUESTION:,} characters long. "
    "Save the text as a file and pass it with --docs.",
}


class Role(BaseModel):
    """A member of the team. The name of one that quoth has changes that one; any other adds a specialist."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*\w[\w -]{0,40}$")]
    instructions: str = ""
    tools: tuple[str, ...] | None = None
    """By name. None keeps the role's usual ones."""


class Upload(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    id: str
    name: str

    @property
    def url(self) -> str:
        """The same on every machine, unlike the path of a copy."""
        return f"{UPLOADS_URL}{self.id}/{quote(self.name)}"


class RunOptions(BaseModel):
    """The options that a caller may set."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    question: Annotated[NonEmpty, StringConstraints(max_length=MAX_QUESTION)]
    """For `verify`, the report's address."""
    mode: ModeName = DEFAULT_MODE
    model: str | None = None
    dialect: Literal["tools", "text"] = "tools"
    session: Annotated[NonEmpty, StringConstraints(max_length=100)] | None = None

    sources: tuple[str, ...] = ()
    docs: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()

    max_steps: int | None = Field(default=None, ge=1)
    max_seconds: float | None = Field(default=None, gt=0)
    max_tokens: int | None = Field(default=None, gt=0)
    max_cost: float | None = Field(default=None, gt=0)

    branches: int = Field(default=4, ge=1, le=12)
    branch_steps: int = Field(default=5, ge=1)
    words: int | None = Field(default=None, ge=20, le=20_000)
    language: str | None = None
    review_plan: bool = False
    roles: tuple[Role, ...] = Field(default=(), max_length=12)


class RunRequest(RunOptions):
    uploads: tuple[Upload, ...] = ()
    served_from: tuple[str, ...] = ()
    """A server's own documents, if `docs` are a part of them that a caller chose. What is private there stays so."""
    earlier: tuple[str, ...] = ()
    """The runs that were in the session when this one began."""
    conversation: tuple[tuple[str, str], ...] = ()
    """Earlier questions and answers that a chat client sent along."""
    renewals: int = 0
    """How often the limits were granted again."""
    debug: bool = False

    @classmethod
    def of(cls, **options: Any) -> Self:
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            name, why = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
            raise ConfigError(_ADVICE.get((name, problem["type"]), f"{name}: {why}.")) from None

    @property
    def mode_spec(self) -> Mode:
        return MODES[self.mode]

    @property
    def has_documents(self) -> bool:
        return bool(self.docs or self.uploads)

    @property
    def online(self) -> bool:
        """With documents and no source, nothing is searched or fetched."""
        return bool(self.sources or not self.has_documents)

    @property
    def sources_used(self) -> tuple[str, ...]:
        if not (self.mode_spec.answers_questions and self.online):
            return ()
        return self.sources or self.mode_spec.default_sources
