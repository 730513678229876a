"""Browsers that have signed in. Each has a random cookie, which counts only on its server and until it signs out."""

import hashlib
import hmac
import secrets
import time

import sqlalchemy as sa
from starlette.requests import HTTPConnection

from quoth.digests import digest
from quoth.runs import schema
from quoth.runs.database import Database
from quoth.settings import Settings

SIGNED_IN_SECONDS = 30 * 24 * 3600

_logins = schema.logins.c


class Logins:
    """Its methods block. They are in the database, so that they outlast a restart and hold behind a load balancer."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._token = settings.quoth_token.get_secret_value() if settings.quoth_token else ""
        self._public_url = settings.quoth_public_url

    def cookie_name(self, request: HTTPConnection) -> str:
        """A browser sends a host's cookies to all its ports, so each server needs a name of its own."""
        return f"quoth-{digest(self._address(request))}"

    def sign_in(self, request: HTTPConnection) -> str:
        """Gives the cookie's value."""
        cookie = secrets.token_urlsafe(32)
        row = {"digest": self._digest(request, cookie), "expires_at": time.time() + SIGNED_IN_SECONDS}
        with self._database.transaction() as connection:
            connection.execute(schema.logins.delete().where(self._is_of(request) | (_logins.expires_at < time.time())))
            connection.execute(schema.logins.insert(), row)
        return cookie

    def sign_out(self, request: HTTPConnection) -> None:
        with self._database.transaction() as connection:
            connection.execute(schema.logins.delete().where(self._is_of(request)))

    def is_signed_in(self, request: HTTPConnection) -> bool:
        if self.cookie_name(request) not in request.cookies:
            return False
        with self._database.reading() as connection:
            is_valid = sa.exists().where(self._is_of(request), _logins.expires_at > time.time())
            return bool(connection.scalar(sa.select(is_valid)))

    def _is_of(self, request: HTTPConnection) -> sa.ColumnElement[bool]:
        return _logins.digest == self._digest(request, request.cookies.get(self.cookie_name(request), ""))

    def _digest(self, request: HTTPConnection, cookie: str) -> str:
        """Keyed by the token, so that a new token signs everybody out."""
        message = f"{self._address(request)} {cookie}".encode(errors="replace")
        return hmac.new(self._token.encode(), message, hashlib.sha256).hexdigest()

    def _address(self, request: HTTPConnection) -> str:
        return self._public_url or request.headers.get("host", "").lower()
