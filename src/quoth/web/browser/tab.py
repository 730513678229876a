"""A tab that navigates only to http and https URLs, and runs scripts that the page cannot tamper with."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, Self, TypeVar

from quoth.background import cancel_all
from quoth.errors import Unreadable
from quoth.web.browser.errors import as_unreadable

if TYPE_CHECKING:
    from playwright import async_api as playwright

T = TypeVar("T")

POLL_SECONDS = 0.1

# Scripts in an isolated world share the page's elements, but nothing that the page has redefined.
WORLD = "quoth"
# Even with those flags, WebRTC would have Chromium probe the machine's routes.
NO_WEBRTC = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection"
# Even headless, Chromium hands an address such as mailto: to another program.
BLOCK_OTHER_SCHEMES = """if (self === top) navigation.addEventListener(
  "navigate", event => /^https?:/.test(event.destination.url) || event.preventDefault())"""


class Tab:
    def __init__(self, page: playwright.Page, session: playwright.CDPSession, frame: str) -> None:
        self.session = session
        self.frame = frame
        self._failure: asyncio.Future[Any] = asyncio.Future()
        page.on("crash", lambda _: self.fail("it crashed the browser's tab, perhaps by taking too much memory"))
        page.on("close", lambda _: self.fail("the browser stopped before the page was read"))

    @classmethod
    async def open_in(cls, context: playwright.BrowserContext) -> Self:
        await context.add_init_script(NO_WEBRTC)
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        await session.send("Page.enable")
        await session.send("Page.addScriptToEvaluateOnNewDocument", {"source": BLOCK_OTHER_SCHEMES, "worldName": WORLD})
        return cls(page, session, (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"])

    def fail(self, reason: str) -> None:
        if not self._failure.done():
            self._failure.set_result(reason)

    async def run_until_failure(self, work: Coroutine[Any, Any, T]) -> T:
        task = asyncio.create_task(work)
        try:
            await asyncio.wait([task, self._failure], return_when=asyncio.FIRST_COMPLETED)
            if self._failure.done():
                raise Unreadable(self._failure.result())
            return task.result()
        finally:
            await cancel_all([task])

    async def evaluate(self, expression: str) -> Any:
        """Wait one poll interval, then return the script's value."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with contextlib.suppress(Unreadable), as_unreadable("the tab is between two documents"):
                world = await self.session.send("Page.createIsolatedWorld", {"frameId": self.frame, "worldName": WORLD})
                script = {"expression": expression, "contextId": world["executionContextId"], "returnByValue": True}
                reply = await self.session.send("Runtime.evaluate", script)
                break
        if "exceptionDetails" in reply:
            raise Unreadable(f"its text could not be copied from the browser ({reply['result'].get('className')})")
        return reply["result"]["value"]
