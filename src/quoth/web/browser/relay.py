"""The browser's only network access: each request of a page is paused, and answered through the `HttpClient`."""

from __future__ import annotations

import asyncio
import base64
import contextlib
from typing import TYPE_CHECKING, Any, Self

from quoth.background import cancel_all
from quoth.errors import Unreadable
from quoth.web.browser.errors import as_unreadable, check_scheme
from quoth.web.browser.tab import Tab
from quoth.web.client import MAX_REDIRECTS, HttpClient
from quoth.web.limits import iter_limited

if TYPE_CHECKING:
    import httpx2

MAX_REQUESTS = 1_000
MAX_TOTAL_BYTES = 40_000_000

# In place of the site's policy. It leaves out popups, dialogs, downloads, and frames that steer the page.
SANDBOX = {"content-security-policy": "sandbox allow-scripts allow-same-origin allow-forms"}
NEEDED_FOR_TEXT = ("Document", "Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other")
PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
# Chromium is given the whole body, decompressed.
ENCODING_HEADERS = ("content-encoding", "content-length", "transfer-encoding")


class Relay:
    """Answers a tab's requests. By the DevTools protocol, as playwright's routes miss the hops of a redirect."""

    def __init__(self, http: HttpClient, tab: Tab, named_by_user: bool) -> None:
        self._http = http
        self._tab = tab
        self._named_by_user = named_by_user
        self._handlers: list[asyncio.Task[None]] = []
        self._finished = self._bytes = self._pages = 0
        self._send_lock = asyncio.Lock()  # Sending a body takes several times its size in memory.
        self.first_error = ""

    async def __aenter__(self) -> Self:
        self._tab.session.on("Fetch.requestPaused", self._on_request)
        await self._tab.session.send("Fetch.enable")
        return self

    async def __aexit__(self, *error: object) -> None:
        self._tab.session.remove_listener("Fetch.requestPaused", self._on_request)
        await cancel_all(self._handlers)

    def was_busy(self) -> bool:
        """Whether any request has been open since this was last asked."""
        finished_before, self._finished = self._finished, sum(handler.done() for handler in self._handlers)
        return len(self._handlers) > finished_before

    def _on_request(self, paused: dict[str, Any]) -> None:
        if len(self._handlers) < MAX_REQUESTS:
            self._handlers.append(asyncio.create_task(self._handle(paused)))
        else:
            self._tab.fail(f"it makes more than {MAX_REQUESTS:,} requests")

    async def _handle(self, paused: dict[str, Any]) -> None:
        is_page = paused["resourceType"] == "Document" and paused["frameId"] == self._tab.frame
        method, reply = "Fetch.failRequest", {"errorReason": "BlockedByClient"}
        try:
            if _is_needed_for_text(paused):
                method, reply = "Fetch.fulfillRequest", await self._fetch(paused["request"], is_page)
        except Unreadable as error:
            self.first_error = self.first_error or str(error)
            if is_page:
                self._tab.fail(str(error))
        async with self._send_lock:
            with contextlib.suppress(Unreadable), as_unreadable("the page no longer waits for it"):
                await self._tab.session.send(method, reply | {"requestId": paused["requestId"]})

    async def _fetch(self, request: dict[str, Any], is_page: bool) -> dict[str, Any]:
        self._pages += is_page
        if is_page and self._pages > MAX_REDIRECTS + 1:
            raise Unreadable(f"more than {MAX_REDIRECTS} redirects")
        upload = b"".join(base64.b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
        async with self._http.relay(
            request["method"],
            request["url"],
            is_page=is_page,
            named_by_user=self._named_by_user,
            headers={name: value.encode(errors="replace") for name, value in request["headers"].items()},
            content=self._count_bytes(upload),
        ) as response:
            kind = response.headers.get("content-type", "text/html").partition(";")[0].strip().lower()
            if is_page and response.is_success and kind not in PAGE_TYPES:
                raise Unreadable(f"it leads to a file instead of a page: {response.url}")
            return _reply(response, b"".join([self._count_bytes(piece) async for piece in iter_limited(response)]))

    def _count_bytes(self, data: bytes) -> bytes:
        self._bytes += len(data)
        if self._bytes > MAX_TOTAL_BYTES:
            reason = f"too large: with its parts it is over the limit of {MAX_TOTAL_BYTES // 1_000_000} MB"
            self._tab.fail(reason)
            raise Unreadable(reason)
        return data


def _is_needed_for_text(paused: dict[str, Any]) -> bool:
    # The page's icon is of the same type as a worker's script.
    is_icon = paused["resourceType"] == "Other" and paused["request"]["headers"].get("Accept", "").startswith("image/")
    return paused["resourceType"] in NEEDED_FOR_TEXT and not is_icon


def _reply(response: httpx2.Response, body: bytes) -> dict[str, Any]:
    ours = dict(SANDBOX)
    if response.next_request:
        ours["location"] = str(response.next_request.url)
        check_scheme(ours["location"])
    theirs = [pair for pair in response.headers.multi_items() if pair[0] not in (*ours, *ENCODING_HEADERS)]
    return {
        "responseCode": response.status_code,
        "responsePhrase": response.reason_phrase or "Unknown",
        "responseHeaders": [{"name": name, "value": value} for name, value in (*theirs, *ours.items())],
        "body": base64.b64encode(body).decode(),
    }
