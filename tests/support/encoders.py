"""The small models, downloaded and converted once for all tests."""

import asyncio
import tempfile
from pathlib import Path

from quoth.digests import digest
from quoth.models.encoders import checkpoints, conversion


def converted():
    """A cache folder that holds them all. It is made anew when the conversion changes."""
    cache = Path(tempfile.gettempdir(), f"quoth-test-models-{digest(Path(conversion.__file__).read_text())}")

    async def install():
        for each in list(vars(checkpoints).values()):
            if isinstance(each, checkpoints.Checkpoint):
                await checkpoints.install(each, cache, lambda event: None)

    asyncio.run(install())
    return cache
