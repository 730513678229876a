"""What goes into a run and comes out of it as files: uploads, exports, sources, charts."""

from pathlib import PurePosixPath
from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Path, Query, Response, UploadFile
from pydantic import BaseModel

from quoth.charts.svg import draw
from quoth.errors import ConfigError, NotFound
from quoth.evidence.document import well_formed
from quoth.readers.decoding import decode
from quoth.readers.formats import SUFFIXES
from quoth.report.export import FORMATS, export
from quoth.runs.result import CitedPassage
from quoth.runs.uploads import Uploads
from quoth.runs.workspace import read_written_file
from quoth.server.guard import MAX_UPLOAD_BYTES
from quoth.server.state import RunId, State

MAX_SHOWN_BYTES = 100_000_000
FORM_OVERHEAD = 10_000
MAX_NAME = 200
# A source is shown as its author made it, but may run no script, load nothing, and is of no origin.
SANDBOX = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}
SHOWN_AS = {".html": "text/html", ".htm": "text/html"} | dict.fromkeys(
    (".txt", ".md", ".markdown", ".rst", ".csv", ".tsv", ".json", ".jsonl", ""), "text/plain"
)
A_FILE: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"*/*": {}}}}}

router = APIRouter(prefix="/api", tags=["Documents"])
Number = Annotated[int, Path(ge=1, le=10**9)]


class Uploaded(BaseModel):
    upload: str
    name: str
    size: int


@router.post("/uploads", max_body_size=MAX_UPLOAD_BYTES + FORM_OVERHEAD, form_limits={"max_files": 1, "max_fields": 1})
def upload(file: UploadFile, server: State) -> Uploaded:
    """Store a file of up to 50 MB, to be named in a run's `uploads`. If no run names it within a day, it is deleted."""
    base = well_formed(file.filename or "").replace("\\", "/").rpartition("/")[2]
    name = "".join(filter(str.isprintable, base)).strip()[-MAX_NAME:]
    if not (body := file.file.read()) or not name.strip("."):
        raise ConfigError(f"{name or 'The file'} is empty or has no name.")
    if (suffix := PurePosixPath(name.lower().removesuffix(".gz")).suffix) and suffix not in SUFFIXES:
        raise ConfigError(f"quoth does not read {suffix} files. It reads: {' '.join(sorted(SUFFIXES))}")
    return Uploaded(upload=Uploads(server.journal).add(name, body).id, name=name, size=len(body))


@router.get("/runs/{run}/export", **A_FILE)
def export_run(
    run: RunId, server: State, format: Annotated[str, Query(json_schema_extra={"enum": list(FORMATS)})] = "md"
) -> Response:
    """The result as a document, the same as from `quoth export`."""
    body = export(server.history.result(run), kind := format.lower().lstrip("."), server.history.request(run).docs)
    return Response(body, media_type=FORMATS[kind].media_type, headers=_named(f"quoth-{run}.{kind}"))


@router.get("/runs/{run}/passages/{passage}")
def stored_passage(run: RunId, passage: Number, server: State) -> CitedPassage:
    """Any passage that the run has seen, cited or not."""
    return server.history.passage(run, passage)


@router.get("/runs/{run}/passages/{passage}/source", **A_FILE)
def source(run: RunId, passage: Number, server: State) -> Response:
    """The attached file, or the document of the server's library, that a passage is from."""
    url = server.history.passage(run, passage).url
    name = unquote(url.rpartition("/")[2])
    if attached := next((each for each in server.history.request(run).uploads if each.url == url), None):
        body = Uploads(server.journal).body(attached)
    elif url.startswith("file:") and (path := server.policy.file(url)).is_file():
        if path.stat().st_size > MAX_SHOWN_BYTES:
            raise ConfigError(f"{name} is over {MAX_SHOWN_BYTES // 1_000_000} MB. Open it where it is: {path}")
        body = path.read_bytes()
    else:
        raise NotFound(f"The source of passage {passage} is not a file that this server has.")
    if body.startswith(b"%PDF-"):  # A browser's PDF viewer has a sandbox of its own, and does not start inside ours.
        policy = {"Content-Security-Policy": "frame-ancestors 'none'"}
        return Response(body, media_type="application/pdf", headers=_named(name, "inline") | policy)
    if kind := SHOWN_AS.get(PurePosixPath(name.lower()).suffix):
        return Response(well_formed(decode(body)), media_type=kind, headers=_named(name, "inline") | SANDBOX)
    return Response(body, media_type="application/octet-stream", headers=_named(name))


@router.get("/runs/{run}/charts/{number}", **A_FILE)
def chart(run: RunId, number: Number, server: State) -> Response:
    """One of the result's `charts` as SVG, counted from 1."""
    if number > len(charts := server.history.result(run).charts):
        raise NotFound(f"Run {run} has no chart {number}.")
    return Response(draw(charts[number - 1]), media_type="image/svg+xml", headers=SANDBOX)


@router.get("/runs/{run}/files/{name:path}", **A_FILE)
def written_file(run: RunId, name: str, server: State) -> Response:
    """A file that the run wrote."""
    body = read_written_file(server.journal, run, name)
    return Response(body, media_type="application/octet-stream", headers=_named(name.rpartition("/")[2]))


def _named(name: str, disposition: str = "attachment") -> dict[str, str]:
    spelt = quote(name, safe="")
    parameter = f'filename="{name}"' if spelt == name else f"filename*=UTF-8''{spelt}"
    return {"Content-Disposition": f"{disposition}; {parameter}"}
