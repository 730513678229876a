"""Who may talk to the server: its own Host and Origin only, and the token where there is one."""

import asyncio
import hmac
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.errors import ConfigError, StorageError
from quoth.server.logins import Logins
from quoth.server.problems import problem
from quoth.settings import Settings
from quoth.web.guard import literal_address

MAX_BODY_BYTES = 2_000_000
MAX_UPLOAD_BYTES = 50_000_000
TOO_LARGE = (
    f"That is too large. A file may have {MAX_UPLOAD_BYTES // 10**6} MB, "
    f"and any other request {MAX_BODY_BYTES // 10**6} MB."
)
NEEDS_TOKEN = 401, "This server needs its token. Send it as: Authorization: Bearer TOKEN"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := literal_address(host)) and address.is_loopback)


class AccessControl:
    """Refuses to exist where others could reach a server that has no token."""

    def __init__(self, host: str, settings: Settings) -> None:
        self._token = settings.quoth_token.get_secret_value() if settings.quoth_token else ""
        self._public = urlsplit((settings.quoth_public_url or "").lower())
        self._is_local = is_loopback(host)
        self._names = {self._public.hostname, *(() if self._is_local else (host.lower(), socket.gethostname().lower()))}
        if not self._token and not (self._is_local and is_loopback(self._public.hostname or "localhost")):
            raise ConfigError(
                "Other machines could reach this server, read its history and spend its keys. "
                "Set QUOTH_TOKEN to a long random text, such as the output of: openssl rand -hex 32"
            )

    def is_token(self, given: str) -> bool:
        return not self._token or _same(given, self._token)

    def refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        headers, path = request.headers, request.scope["path"]
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if not self._is_own(host):
            return 403, "This server does not answer to that host name. Set QUOTH_PUBLIC_URL to its address."
        if origin and origin.partition("://")[2] not in (host, self._public.netloc or host):
            return 403, "Pages of other sites may not call this server."
        if not path.startswith(("/api/", "/v1/")):
            return None
        if headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-mode") != "navigate":
            return 403, "Pages of other sites may not call this server."
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        has_token = self.is_token(bearer.strip() if scheme.lower() == "bearer" else "")
        return None if has_token or path == "/api/login" else NEEDS_TOKEN

    def _is_own(self, host: str) -> bool:
        """A foreign name that points here is how a page gets round the browser's rules. An address cannot."""
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        return is_loopback(name) or name in self._names or (not self._is_local and bool(literal_address(name)))


class Guard:
    def __init__(self, app: ASGIApp, access: AccessControl, logins: Logins) -> None:
        self._logins = logins
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        is_too_large = False

        async def send_with_headers(message: Message) -> None:
            nonlocal is_too_large
            if is_too_large:
                return
            if is_too_large := message.get("status") == 413:  # The library's own reply names no limit.
                await problem(scope["path"], 413, TOO_LARGE)(scope, receive, send)
                return
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        app = self._app
        if refusal := await self._refusal(HTTPConnection(scope)):
            app = problem(scope["path"], *refusal)
        return await app(scope, receive, send_with_headers)

    async def _refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        """A browser that has signed in needs no token."""
        if (refusal := self._access.refusal(request)) != NEEDS_TOKEN:
            return refusal
        try:
            return None if await asyncio.to_thread(self._logins.is_signed_in, request) else refusal
        except StorageError:  # Its message names the database, and the caller may be anybody.
            return 503, "The server cannot reach its database. Try again in a while."


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
