"""One page's visit: open it, wait for its text, and copy what it shows."""

import time
from pathlib import Path

from quoth.errors import Unreadable
from quoth.web.browser.errors import check_scheme
from quoth.web.browser.relay import Relay
from quoth.web.browser.tab import Tab
from quoth.web.limits import MAX_TEXT_BYTES

# Waits are counted in polls, not seconds, so that they grow on a busy machine.
IDLE_POLLS, IDLE_POLLS_IF_EMPTY, MAX_UNCHANGED_POLLS = 4, 30, 60
MIN_LETTERS = 200

LETTERS = r"""(document.body?.innerText ?? "").replace(/\P{L}+/gu, "").length"""
SNAPSHOT = Path(__file__).with_name("snapshot.js").read_text(encoding="utf-8")


async def visit(url: str, tab: Tab, relay: Relay, deadline_at: float) -> tuple[str, str]:
    if problem := (await tab.session.send("Page.navigate", {"url": url})).get("errorText"):
        raise Unreadable(f"the browser could not open it ({problem})")
    await _wait_for_text(tab, relay, deadline_at)
    view = await tab.evaluate(f"({SNAPSHOT})({MAX_TEXT_BYTES + 1})")
    check_scheme(view["url"])
    if len(view["markup"].encode(errors="replace")) > MAX_TEXT_BYTES:
        raise Unreadable(f"too large: over the limit of {MAX_TEXT_BYTES // 1_000_000} MB")
    if not view["hasText"]:
        cause = relay.first_error and f"; one of its requests failed: {relay.first_error}"
        raise Unreadable(f"it shows no text even in a browser{cause}")
    return view["url"], view["markup"]


async def _wait_for_text(tab: Tab, relay: Relay, deadline_at: float) -> None:
    """Wait until no new text comes. A clock changes no letters, and a carousel shows what was seen before."""
    seen: set[int] = set()
    unchanged = idle = 0
    while time.monotonic() < deadline_at:
        letters = await tab.evaluate(LETTERS)
        unchanged = unchanged + 1 if letters in seen else 0
        idle = 0 if relay.was_busy() or not unchanged else idle + 1
        seen.add(letters)
        if letters < MIN_LETTERS:
            if idle >= IDLE_POLLS_IF_EMPTY:
                return
        elif idle >= IDLE_POLLS or unchanged >= MAX_UNCHANGED_POLLS:
            return
