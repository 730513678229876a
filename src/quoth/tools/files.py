"""The `read_file` and `write_file` tools, which stay inside the run's own folder."""

from quoth.errors import ToolError
from quoth.evidence.display import sanitize
from quoth.runs.workspace import Workspace
from quoth.tools.context import ToolContext
from quoth.tools.results import ToolResult
from quoth.tools.tool import tool


@tool
async def write_file(workspace: Workspace, context: ToolContext, /, path: str, text: str) -> ToolResult:
    """Save a file for the user in this run's folder, if they asked for one."""
    workspace.save(context.run, path, text)
    return ToolResult(f"Wrote {path}.", is_progress=True)


@tool
async def read_file(workspace: Workspace, context: ToolContext, /, path: str) -> ToolResult:
    """Read a file in this run's folder. It is not evidence."""
    limit = context.max_characters
    try:
        with workspace.path_of(path).open(encoding="utf-8", errors="replace") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise ToolError(f"{path} cannot be read ({error.strerror}). For the user's documents, use read.") from None
    summary = f"The first {limit} characters of {path}" if len(text) > limit else path
    return ToolResult(summary, note="\n".join(map(sanitize, text[:limit].splitlines())))
