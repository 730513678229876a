"""The web app's files, and the routes that only it needs."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, StringConstraints, field_serializer

from quoth import __version__
from quoth.answer.nodes import Node
from quoth.answer.parsing import parse
from quoth.hosting.policy import MAX_UPLOADS, Line
from quoth.readers.formats import SUFFIXES
from quoth.report.excerpts import excerpt_of
from quoth.report.export import FORMATS
from quoth.report.presentation import Presentation, present
from quoth.runs.budget import LIMITS
from quoth.runs.modes import DEFAULT_MODE
from quoth.runs.refreshed import Refreshed
from quoth.runs.result import CitedPassage, Result
from quoth.runs.workspace import name_of
from quoth.server.documents import Number
from quoth.server.guard import MAX_UPLOAD_BYTES
from quoth.server.logins import SIGNED_IN_SECONDS
from quoth.server.state import RunId, State

STATIC = Path(__file__).with_name("static")

router = APIRouter(tags=["For the web app"])


class Config(BaseModel):
    version: str
    model: str
    embedded: bool
    needs_token: bool
    modes: list[str]
    mode: str
    sources: tuple[str, ...]
    default_sources: tuple[str, ...]
    docs: tuple[str, ...]
    budget: dict[str, float | None]
    upload_bytes: int
    uploads_per_run: int
    upload_suffixes: list[str]
    formats: list[str]


class View(BaseModel):
    result: Result
    presentation: Presentation
    refreshed: Refreshed | None
    session: str | None
    created_at: datetime
    can_resume: bool
    attachments: list[str]
    files: list[str]
    unchecked_files: list[str]

    @field_serializer("presentation")
    def _briefly(self, presentation: Presentation) -> dict[str, object]:
        return presentation.model_dump(exclude_defaults=True)


class PassageView(BaseModel):
    passage: CitedPassage
    blocks: tuple[Node, ...]


class Markdown(BaseModel):
    text: Annotated[str, StringConstraints(max_length=300_000)]


class Login(BaseModel):
    token: Line


@router.get("/", include_in_schema=False)
@router.get("/history", include_in_schema=False)
@router.get("/runs/{run}", include_in_schema=False)
async def web_app() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@router.get("/docs", include_in_schema=False)
async def api_page() -> FileResponse:
    return FileResponse(STATIC / "api.html")


@router.get("/api/config")
async def config(server: State) -> Config:
    """What this server offers."""
    policy, default_request = server.policy, server.policy.default_request
    model = (
        None if server.journal.is_shared else server.queue.services.models(default_request)[0]
    )  # Else the workers have it.
    return Config(
        version=__version__,
        model=model.name if model else default_request.model or "",
        embedded=bool(model and not model.profile.can_write),
        needs_token=bool(server.settings.quoth_token),
        modes=policy.modes,
        mode=default_request.mode,
        sources=policy.sources,
        default_sources=default_request.model_copy(update={"mode": DEFAULT_MODE}).sources_used,
        docs=default_request.docs,
        budget=default_request.model_dump(include=set(LIMITS)),
        upload_bytes=MAX_UPLOAD_BYTES,
        uploads_per_run=MAX_UPLOADS,
        upload_suffixes=sorted(SUFFIXES),
        formats=list(FORMATS),
    )


@router.get("/api/runs/{run}/view")
def view(run: RunId, server: State) -> View:
    """The result, with its answer as a tree that holds no markup."""
    summary, result = server.history.find(run), server.history.result(run)
    return View(
        result=result,
        presentation=present(result),
        refreshed=server.history.last_refresh(run),
        session=summary.session,
        created_at=summary.created_at,
        can_resume=result.can_resume,
        attachments=[each.name for each in server.history.request(run).uploads],
        files=[name_of(path, run) for path in result.files],
        unchecked_files=[name_of(path, run) for path in result.unchecked_files],
    )


@router.get("/api/runs/{run}/passages/{passage}/view")
def passage_view(run: RunId, passage: Number, server: State) -> PassageView:
    """A whole passage as such a tree, in which its table is a table."""
    stored = server.history.passage(run, passage)
    return PassageView(passage=stored, blocks=excerpt_of(stored, (), ()).blocks)


@router.post("/api/markdown", response_model_exclude_defaults=True)
def markdown(draft: Markdown) -> list[Node]:
    """A draft as such a tree."""
    return list(parse(draft.text, is_draft=True))


@router.post("/api/login", status_code=204)
def login(given: Login, request: Request, response: Response, server: State) -> None:
    """Trade the token for a cookie, which a browser can send with event streams and downloads."""
    if not server.access.is_token(given.token):
        raise HTTPException(401, "That is not this server's token.")
    is_secure = request.headers.get("origin", server.settings.quoth_public_url or "").startswith("https:")
    name, value = server.logins.cookie_name(request), server.logins.sign_in(request)
    response.set_cookie(name, value, SIGNED_IN_SECONDS, secure=is_secure, httponly=True, samesite="strict")


@router.post("/api/logout", status_code=204)
def logout(request: Request, response: Response, server: State) -> None:
    """End the session that the cookie stands for."""
    server.logins.sign_out(request)
    response.delete_cookie(server.logins.cookie_name(request))
