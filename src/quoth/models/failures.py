"""Classifying a failed model request by how it should be handled."""

import re
from typing import Literal, Self

FailureKind = Literal[
    "throttled", "unavailable", "empty", "unfinished", "context", "rejected", "quota", "key", "no_model", "blocked"
]

# Compatible servers each word their errors differently, and the provider library knows only the big providers'.
_TOO_LONG = re.compile(
    r"context.?(length|window|size|limit)|too (long|large|many tokens)|input length|maximum (number of )?tokens|"
    r"token limit|tokens? exceed",
    re.IGNORECASE,
)
_QUOTA_USED_UP = re.compile(
    r"per.?day|today.{1,2}s quota|insufficient.?(quota|balance)|credit.balance|arrearage|FreeTierOnly|"
    r"API usage limits|spend_limit",
    re.IGNORECASE,
)
# Alibaba words its limit of tokens a minute like a spent quota. Only its link to the docs tells them apart.
_PER_MINUTE = "error-code#token-limit"
_BLOCKED = re.compile(r"data.?inspection.?failed|content exists risk", re.IGNORECASE)
_NO_MODEL = re.compile(r"model.{0,60}not (exist|found)|(invalid|unknown) model", re.IGNORECASE)
_BY_STATUS: dict[int, FailureKind] = {
    401: "key", 402: "quota", 403: "key", 404: "no_model", 408: "unavailable", 409: "unavailable", 413: "context",
    429: "throttled",
}  # fmt: skip


class Failure(Exception):
    def __init__(self, kind: FailureKind, detail: str, wait: float | None = None) -> None:
        self.kind = kind
        self.detail = detail
        self.wait = wait

    @classmethod
    def of_status(cls, status: int, body: object, kind: FailureKind | None, wait: float | None) -> Self:
        if status == 429 and _PER_MINUTE in str(body):
            kind = "throttled"
        elif _BLOCKED.search(str(body)):
            kind = "blocked"
        elif status < 500 and _QUOTA_USED_UP.search(str(body)):
            kind = "quota"
        elif status in (400, 422, 500) and _TOO_LONG.search(str(body)):
            kind = "context"
        elif status == 400 and _NO_MODEL.search(str(body)):
            kind = "no_model"
        kind = kind or _BY_STATUS.get(status, "rejected" if 300 <= status < 500 else "unavailable")
        return cls(kind, f"HTTP {status}: {_message(body)}", wait)


def _message(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("error") or body.get("errors") or body.get("message")):
        return _message(inner) + (f" ({body['param']})" if body.get("param") else "")
    return " ".join(str(body).split())
