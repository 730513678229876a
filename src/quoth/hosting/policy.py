"""What a caller over HTTP or MCP asks for, and what the operator has allowed them to."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from quoth.errors import ConfigError, NotAllowed
from quoth.researcher.options import archives_in, make_request, stated_options
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.runs.modes import MODES, QUESTION_MODES
from quoth.runs.request import MAX_QUESTION, RunOptions, RunRequest, Upload
from quoth.runs.sessions import session_of
from quoth.runs.uploads import Uploads
from quoth.settings import Settings
from quoth.sources.library.files import is_within
from quoth.sources.page_loader import file_path, is_web
from quoth.sources.registry import web_backends

PUBLIC_SOURCES = ("web", "wikipedia", "arxiv", "openalex", "pubmed")
MAX_UPLOADS = 20
MAX_LISTED = 100

Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]
Lines = Annotated[tuple[Line, ...], Field(max_length=MAX_LISTED)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUESTION)]


class Limits(BaseModel):
    """Budgets for the whole run, all agents together."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    max_steps: int | None = Field(default=None, ge=1, le=10_000)
    max_seconds: float | None = Field(default=None, gt=0, le=7 * 24 * 3600)
    max_tokens: int | None = Field(default=None, gt=0, le=10**10)
    max_cost: float | None = Field(default=None, gt=0, le=10**6)


class ApiRequest(Limits, RunOptions):
    """A field that is left out is as the server was started. A follow-up keeps its conversation's files and sources.

    With new `uploads` and no `sources`, nothing is searched online.
    """

    model_config = ConfigDict(defer_build=False)

    question: Prose = Field("", description="For `verify`, the report's URL; or leave it out and attach the report.")
    model: Line | None = None
    session: Annotated[Line, StringConstraints(max_length=100)] | None = None
    follows: Line | None = Field(None, description="The run that this question is a follow-up to.")
    uploads: tuple[Line, ...] = Field((), max_length=MAX_UPLOADS)
    sources: Lines = ()
    docs: Lines = ()
    allow_hosts: Lines = ()
    sites: Lines = ()
    exclude_sites: Lines = ()
    language: Line | None = None
    branch_steps: int = Field(5, ge=1, le=100)


class ServerPolicy:
    """The operator's options. They are every run's defaults, and the bounds of what it may reach."""

    def __init__(self, options: Mapping[str, Any], settings: Settings) -> None:
        self.default_request = default = make_request("defaults", stated_options(options))
        self.defaults = default.model_dump(
            include={name for name, value in options.items() if value not in (None, (), [])}
        )
        self.sources = tuple(map(_normalised, default.sources)) or (() if default.docs else PUBLIC_SOURCES)
        self._docs = default.docs
        self._backends = web_backends(settings)
        self._models = {None, default.model, settings.model_name, *settings.fallback_models}

    @property
    def modes(self) -> list[str]:
        has_wiki = not self._docs or "wikipedia" in self.sources or bool(archives_in(self._docs))
        return [name for name, mode in QUESTION_MODES.items() if has_wiki or mode.reads != "encyclopedia"]

    def request(self, body: ApiRequest, journal: Journal, conversation: tuple[tuple[str, str], ...] = ()) -> RunRequest:
        """Blocks."""
        history = History(journal)
        stated = {name: value for name in body.model_fields_set if (value := getattr(body, name)) is not None}
        attached = tuple(map(Uploads(journal).find, stated.pop("uploads", ())))
        if follows := stated.pop("follows", None):
            stated["session"] = session_of(journal, history.find(follows).run)
        mode = MODES[stated.get("mode", self.default_request.mode)]
        question = body.question if mode.answers_questions else self._report(body.question, attached)
        stated["conversation"] = conversation
        made = make_request(question, stated, history, defaults=self.defaults, attached=attached, check_path=self.file)
        served_from = () if set(made.docs) <= set(self._docs) else self._docs
        return self.check(made.model_copy(update={"served_from": served_from}))

    def check(self, request: RunRequest) -> RunRequest:
        """Also for a stored request, which may have been made in a terminal with rights of its own."""
        self.check_files(request)
        self.check_hosts(request)
        if request.model not in self._models:
            raise NotAllowed(f"This server does not offer the model {request.model}. Start it with that --model.")
        # Unless a server has only documents, a mode that reads one source may read it.
        own = () if self._docs or request.mode_spec.reads == "anything" else request.mode_spec.default_sources
        for source in map(_normalised, request.sources_used):
            if not (source in own or self._searches(source)):
                offered = ", ".join(self.sources) or "only its documents"
                raise NotAllowed(f"This server searches {offered}. For {source}, start it with --source {source}.")
        return request

    def check_files(self, request: RunRequest) -> None:
        for path in request.docs:
            self.file(path)
        if not request.mode_spec.answers_questions:
            self._report(request.question, request.uploads)

    def check_hosts(self, request: RunRequest) -> None:
        if hosts := set(request.allow_hosts) - set(self.default_request.allow_hosts):
            raise NotAllowed(f"This server may not read from {min(hosts)}. Start it with --allow-host {min(hosts)}.")

    def file(self, target: str) -> Path:
        if "\0" in target or "%00" in target or not is_within(path := file_path(target), map(Path, self._docs)):
            raise NotAllowed(f"This server may not read {target}. Attach the file, or start it with that --docs.")
        return path

    def _searches(self, source: str) -> bool:
        """`web` is another name for the back ends that are configured."""
        offered = {*self.sources, *(self._backends if "web" in self.sources else ())}
        return source in offered or (source == "web" and offered.issuperset(self._backends))

    def _report(self, address: str, uploads: Sequence[Upload]) -> str:
        if len(uploads) == 1:
            return uploads[0].url
        if uploads or not address:
            raise ConfigError("To verify a report, give its URL as the question or attach it, and nothing else.")
        return address if is_web(address) else self.file(address).as_uri()


def _normalised(source: str) -> str:
    return source.strip().lower()
