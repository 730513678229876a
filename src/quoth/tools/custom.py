"""A user's own function as a tool. What it returns becomes evidence that can be cited."""

import inspect
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from pydantic import PydanticUserError
from pydantic_core import to_json

from quoth.background import in_thread
from quoth.errors import ConfigError, ToolError
from quoth.evidence.document import Block, Document, well_formed
from quoth.evidence.splitting import split
from quoth.sources.page_store import PageStore
from quoth.tools.context import ToolContext, first_that_fit
from quoth.tools.results import ToolResult
from quoth.tools.tool import Tool, describe, parameters_of

MAX_OUTPUT = 2_000_000


def custom_tool(function: Callable[..., Any]) -> Tool:
    name = getattr(function, "__name__", "")
    if not name.isidentifier():
        raise ConfigError(f"A tool must be a named function, and {function!r} is not. Define it with def.")

    async def call(pages: PageStore, context: ToolContext, /, **arguments: Any) -> ToolResult:
        try:
            value = await in_thread(function, **arguments)
            value = await value if inspect.isawaitable(value) else value
        except Exception as error:  # noqa: BLE001 (the user's code may raise anything, and the model is told)
            raise ToolError(f"{name} raised {type(error).__name__}: {error}") from None
        text = well_formed(value) if isinstance(value, str) else to_json(value, fallback=str).decode()
        return tool_output(pages, context, name, arguments, text)

    try:
        tool = Tool(name, describe(function), parameters_of(function), call)
        _ = tool.spec
    except (PydanticUserError, NameError) as error:
        cause = str(error).splitlines()[0]
        raise ConfigError(f"The parameters of {name} must have types that JSON can carry. {cause}") from None
    return tool


def tool_output(pages: PageStore, context: ToolContext, name: str, arguments: dict[str, Any], text: str) -> ToolResult:
    title = f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"
    url = f"tool:{name}?{urlencode(arguments)}"[:500]
    document = split(Document(url, title, (Block(text[:MAX_OUTPUT].strip() or "(nothing)"),)), kind="tool")
    passages = first_that_fit(document.passages, context.max_characters)
    pages.add(document)
    more = f"That was {len(passages)} of {len(document.passages)} passages; read {document.url} for the rest."
    note = more if len(passages) < len(document.passages) else ""
    return ToolResult(f"{len(text)} characters", context.ids_of(passages), note)
