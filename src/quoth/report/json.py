"""A result as JSON: what `--json` prints and the HTTP API returns."""

from quoth.characters import harmless_json
from quoth.runs.result import Result


def write(result: Result) -> bytes:
    return f"{harmless_json(result.model_dump_json(indent=2))}\n".encode()
