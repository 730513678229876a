"""Putting the server together, and running it."""

import contextlib
import os
import socket
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from quoth import __version__
from quoth.errors import ConfigError
from quoth.hosting.factory import open_queue
from quoth.hosting.policy import ServerPolicy
from quoth.hosting.waiting import queue_length
from quoth.researcher import Researcher
from quoth.server import chat, documents, pages, runs
from quoth.server.guard import MAX_BODY_BYTES, AccessControl, Guard
from quoth.server.problems import DOCUMENTED, explain_errors
from quoth.server.state import ServerState, State

SHUTDOWN_SECONDS = 3


def make_app(server: ServerState) -> Guard:
    app = FastAPI(
        title="quoth",
        version=__version__,
        description="If the server has a token, send it to /api and /v1 as `Authorization: Bearer TOKEN`.",
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN.
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
        responses=DOCUMENTED,
    )
    app.state.server = server
    for module in (runs, documents, chat, pages):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.get("/healthz", tags=["Health"])(healthz)
    explain_errors(app)
    return Guard(app, server.access, server.logins)


def healthz(server: State) -> dict[str, str | int]:
    """200 when the database answers."""
    return {"status": "ok", "queued": queue_length(server.journal)}


async def serve(
    researcher: Researcher, options: Mapping[str, Any], host: str, port: int, announce: Callable[[str], None]
) -> None:
    """Until SIGTERM or Ctrl-C. The runs that are going on then are taken up again at the next start."""
    access, policy = AccessControl(host, researcher.settings), ServerPolicy(options, researcher.settings)
    with _listen(host, port) as listener:
        async with open_queue(researcher) as queue:
            queue.services.warm_up(policy.default_request, runs_here=not queue.journal.is_shared)
            server = ServerState(queue, policy, access)
            config = uvicorn.Config(
                make_app(server), log_config=None, access_log=False, server_header=False, lifespan="off", ws="none",
                timeout_graceful_shutdown=SHUTDOWN_SECONDS,
            )  # fmt: skip
            name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
            announce(f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}")
            with contextlib.closing(server.feed):
                await _Server(config).serve([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn would raise the signal again when it is done, before the runs have been handed back."""
        super().handle_exit(sig, frame)
        self._captured_signals.clear()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise ConfigError(f"Cannot listen on {host}, port {port} ({why}). Choose another --port or --host.") from None
