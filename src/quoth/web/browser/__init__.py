"""Headless Chromium, for pages whose text comes only with JavaScript.

Chromium has no network of its own. A page's HTTP requests are paused and answered through the `HttpClient`; whatever
else it tries, such as a WebSocket or WebRTC, reaches nothing.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import shutil
import time
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from quoth.errors import Unreadable
from quoth.web.browser.errors import as_unreadable, check_scheme
from quoth.web.browser.relay import Relay
from quoth.web.browser.tab import Tab
from quoth.web.browser.visit import visit
from quoth.web.client import HttpClient
from quoth.web.limits import deadline

if TYPE_CHECKING:
    from playwright import async_api as playwright

MAX_OPEN_PAGES = 3
SECONDS_TO_CLOSE = 3

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
FLAGS = (
    "--host-resolver-rules=MAP * ^NOTFOUND",  # Literal addresses go through these rules too.
    "--no-proxy-server",
    # WebRTC sends UDP without asking the resolver. Chrome knows the first spelling, its headless shell the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
)
NO_CHROMIUM = "it needs JavaScript, and no Chromium was found: run `playwright install chromium`, or put one on PATH"


def find_chromium(*elsewhere: str) -> str | None:
    """One on the PATH, or else the first of these other places that has one."""
    return next(filter(None, map(shutil.which, (*PROGRAMS, *elsewhere))), None)


class Browser:
    """One Chromium for all pages, started on first use and again after a crash."""

    def __init__(self, http: HttpClient) -> None:
        self._http = http
        self._slots = asyncio.Semaphore(MAX_OPEN_PAGES)
        self._driver = contextlib.AsyncExitStack()
        self._launch: asyncio.Task[playwright.Browser] | None = None

    async def render(self, url: str, *, named_by_user: bool) -> tuple[str, str]:
        """The address at which the page ends up, and the markup of what it shows there. Or `Unreadable`."""
        check_scheme(url)
        async with self._slots, deadline(self._http.seconds, Unreadable):
            # The last fifth of the time is kept for reading a page that never settles.
            deadline_at = time.monotonic() + 0.8 * self._http.seconds
            with as_unreadable("the browser failed"):
                async with self._new_tab() as tab, Relay(self._http, tab, named_by_user) as relay:
                    return await tab.run_until_failure(visit(url, tab, relay, deadline_at))

    async def aclose(self) -> None:
        launch, self._launch = self._launch, None
        if launch:
            await asyncio.gather(launch, return_exceptions=True)  # Cut short, it would leave its processes behind.
        await self._driver.aclose()

    @contextlib.asynccontextmanager
    async def _new_tab(self) -> AsyncIterator[Tab]:
        context = await self._new_context()
        try:
            yield await Tab.open_in(context)
        finally:
            with contextlib.suppress(Unreadable, TimeoutError), as_unreadable("the browser has gone"):
                await asyncio.wait_for(context.close(), SECONDS_TO_CLOSE)

    async def _new_context(self) -> playwright.BrowserContext:
        from playwright.async_api import Error

        launch = self._launch
        if not launch or (launch.done() and (launch.exception() or not launch.result().is_connected())):
            launch = self._launch = asyncio.create_task(self._start())
        try:
            return await (await asyncio.shield(launch)).new_context(
                user_agent=self._http.user_agent, accept_downloads=False, service_workers="block"
            )
        except Error:
            if self._launch is launch:  # When playwright's own process dies, its browser still counts as connected.
                self._launch = None
            raise

    async def _start(self) -> playwright.Browser:
        from playwright.async_api import async_playwright

        await self._driver.aclose()
        launcher = (await self._driver.enter_async_context(async_playwright())).chromium
        program = find_chromium(launcher.executable_path)
        if not program:
            raise Unreadable(NO_CHROMIUM)
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium will not run its sandbox as root.
        with as_unreadable(f"it needs JavaScript, and {program} did not start"):
            return await launcher.launch(
                executable_path=program, args=FLAGS, chromium_sandbox=not is_root, handle_sigint=False
            )
