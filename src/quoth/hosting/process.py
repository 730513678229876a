"""Running a process that holds many runs at once."""

import asyncio
import contextlib
import gc
import sys
from collections.abc import Coroutine
from typing import Any

OPEN_FILES = 10_000


def run_service(work: Coroutine[Any, Any, None]) -> None:
    gc.set_threshold(200_000, 2, 2)  # At the terminal's setting, old garbage would stay for thousands of runs.
    sys.setswitchinterval(0.005)  # Python's own. The terminal's shorter one only helps a cold start.
    if sys.platform == "win32":
        asyncio.run(work)
        return
    import resource

    import uvloop

    # Each download is a socket and a file, and the usual limit is 1,024, or 256 on macOS.
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError):
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
    uvloop.run(work)
