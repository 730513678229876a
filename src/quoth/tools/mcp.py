"""The tools of the user's MCP servers. What they return becomes evidence that can be cited."""

import asyncio
import contextlib
import json
import re
import subprocess
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TextIO, cast

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from quoth.background import cancel_all, gather_or_cancel
from quoth.errors import ConfigError, ToolError
from quoth.evidence.document import well_formed
from quoth.models.interface import ToolSpec
from quoth.runs.request import RunRequest
from quoth.settings import Settings, settings_text
from quoth.sources.page_store import PageStore
from quoth.tools.context import ToolContext
from quoth.tools.custom import tool_output
from quoth.tools.results import ToolResult
from quoth.tools.tool import WHY, Tool

if TYPE_CHECKING:
    import mcp

CONNECT_SECONDS = 30
CALL_SECONDS = 120
MAX_TOOLS = 100
MAX_DESCRIPTION = 1000
_SECRET_NAME = re.compile("key|token|secret|pass|auth|credential|cookie", re.IGNORECASE)


class Server(BaseModel):
    """One entry of `mcpServers`, as other MCP clients write it. Their further keys are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)

    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] = {}
    disabled: bool = False
    tools: list[str] | None = None
    """Without this list, only the tools that the server marks as read-only or leaves unmarked are offered."""
    local: bool = False
    """Whether what it is told stays on the machine, so that an offline run may use it."""

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self

    def redact(self, text: str, *, is_error: bool = False) -> str:
        """From evidence only what is named as a secret, or NODE_ENV=production would take a word out of it."""
        secrets = [
            value.rpartition(" ")[2]
            for name, value in (self.env | self.headers).items()
            if is_error or _SECRET_NAME.search(name)
        ]
        for secret in (*secrets, *((self.url or "", *self.args) if is_error else ())):
            text = text.replace(secret, "[hidden]") if len(secret) >= 8 else text
        return text


class _Config(BaseModel):
    model_config = ConfigDict(defer_build=True)

    servers: dict[str, Server] = Field(alias="mcpServers")


@dataclass(frozen=True)
class RemoteTool(Tool):
    """Its server has the schema, and checks the arguments."""

    schema: dict[str, Any] = field(default_factory=dict)

    @property
    def spec(self) -> ToolSpec:
        properties = {"why": WHY} | self.schema.get("properties", {})
        return ToolSpec(self.name, self.description, self.schema | {"properties": properties})

    def read_arguments(self, given: Any) -> dict[str, Any]:
        properties = self.schema.get("properties", {})
        given = given if isinstance(given, dict) else {next(iter(properties), "why"): given}
        return {name: value for name, value in given.items() if name != "why" or name in properties}


class McpServers:
    """Each is started when a run first needs it, and shared by the runs that follow."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._connections: list[_Connection] | None = None

    async def tools(self, request: RunRequest) -> tuple[list[Tool], list[str]]:
        """The tools for this run, and a notice for each server that it has to do without."""
        if not self._settings.mcp_config or request.mode_spec.reads != "anything":
            return [], []
        if self._connections is None:
            servers = _read(self._settings.mcp_config)
            self._connections = [_Connection(name, each) for name, each in servers.items() if not each.disabled]
        offers = await gather_or_cancel(connection.offer(request.online) for connection in self._connections)
        tools = [tool for offer in offers if isinstance(offer, list) for tool in offer]
        return tools, [offer for offer in offers if isinstance(offer, str)]

    async def aclose(self) -> None:
        await cancel_all(each.task for each in self._connections or () if each.task)


def _read(path: Path) -> dict[str, Server]:
    try:
        return _Config.model_validate_json(settings_text(path)).servers
    except ValidationError as error:
        problem = error.errors()[0]
        why = ": ".join(filter(None, (".".join(map(str, problem["loc"])), problem["msg"])))
        example = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}'
        raise ConfigError(f"MCP_CONFIG ({path}) is not valid: {why}. Write {example}.") from None


class _Connection:
    def __init__(self, name: str, server: Server) -> None:
        self.task: asyncio.Task[None] | None = None
        self._name = name
        self._server = server
        self._opened: asyncio.Future[mcp.Client] | None = None
        self._tools: list[Tool] = []

    async def offer(self, online: bool) -> list[Tool] | str:
        if not (online or self._server.local):
            return (
                f'The MCP server {self._name} is left out of this offline run. If it is private, mark it "local": true.'
            )
        try:
            await self._client()
        except ToolError as error:
            return f"Going on without its tools: {error}"
        return self._tools

    async def _client(self) -> "mcp.Client":
        if not (self._opened and self.task and not self.task.done() and not self.task.cancelling()):
            self._opened = asyncio.get_running_loop().create_future()
            self.task = asyncio.create_task(self._stay_connected(self._opened))
        return await asyncio.shield(self._opened)

    async def _stay_connected(self, opened: "asyncio.Future[mcp.Client]") -> None:
        """The library must be left by the task that entered it, so each connection has a task of its own."""
        try:
            async with asyncio.timeout(CONNECT_SECONDS) as timer, self._connect() as client:
                self._tools = await self._list(client)
                timer.reschedule(None)
                opened.set_result(client)
                await asyncio.Future()
        except Exception as error:  # noqa: BLE001 (the library raises whatever its transports do; the user is told)
            if not opened.done():
                opened.set_exception(self._failure(error))
        finally:
            opened.cancel()

    @contextlib.asynccontextmanager
    async def _connect(self) -> AsyncIterator["mcp.Client"]:
        import httpx2
        from mcp import Client, StdioServerParameters
        from mcp.client.stdio import stdio_client
        from mcp.client.streamable_http import streamable_http_client

        server = self._server
        async with contextlib.AsyncExitStack() as closing:
            if server.url:
                http = httpx2.AsyncClient(headers=server.headers, timeout=CALL_SECONDS)
                transport = streamable_http_client(server.url, http_client=await closing.enter_async_context(http))
            else:
                program = StdioServerParameters(**server.model_dump(include={"command", "args", "env", "cwd"}))
                # Its log would run through the live display, and may hold its keys.
                transport = stdio_client(program, errlog=cast(TextIO, subprocess.DEVNULL))
            yield await closing.enter_async_context(Client(transport, read_timeout_seconds=CALL_SECONDS))

    async def _list(self, client: "mcp.Client") -> list[Tool]:
        page = await client.list_tools()
        listed = page.tools
        while page.next_cursor and len(listed) < 10 * MAX_TOOLS:
            listed += (page := await client.list_tools(cursor=page.next_cursor)).tools
        if self._server.tools is not None:
            chosen = [each for each in listed if each.name in self._server.tools]
        else:
            # A page may talk the model into any call, so a tool that is known to change things must be asked for.
            chosen = [each for each in listed if not (each.annotations and _changes_things(each.annotations))]
        if len(chosen) > MAX_TOOLS:
            raise ToolError(f'it has more than {MAX_TOOLS} tools; list those you want under "tools"')
        return [self._tool(each) for each in chosen]

    def _tool(self, listed: "mcp.Tool") -> Tool:
        name = re.sub(r"[^A-Za-z0-9_-]", "_", f"{self._name}__{listed.name}")[-64:]

        async def call(pages: PageStore, context: ToolContext, /, **arguments: Any) -> ToolResult:
            return tool_output(pages, context, name, arguments, await self._call(listed.name, arguments))

        description = (listed.description or listed.name)[:MAX_DESCRIPTION]
        return RemoteTool(name, description, BaseModel, call, schema=listed.input_schema)

    async def _call(self, tool: str, arguments: dict[str, Any]) -> str:
        from mcp import MCPError
        from mcp.types import CONNECTION_CLOSED

        client, task = await self._client(), self.task
        try:
            result = await client.call_tool(tool, arguments)
        except Exception as error:  # noqa: BLE001 (as above; the model is told)
            if task and not (isinstance(error, MCPError) and error.code != CONNECTION_CLOSED):
                task.cancel()  # The next call starts it again.
            raise self._failure(error) from None
        texts = [text for part in result.content if (text := getattr(getattr(part, "resource", part), "text", None))]
        if not texts and result.structured_content is not None:
            texts = [json.dumps(result.structured_content, ensure_ascii=False)]
        text = self._server.redact(well_formed("\n\n".join(texts)), is_error=result.is_error)
        if result.is_error or (result.content and not texts):
            raise ToolError(f"{tool} failed: {text[:500] or 'it gave no text'}")
        return text

    def _failure(self, error: BaseException) -> ToolError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        why = "it did not answer in time" if isinstance(error, TimeoutError) else str(error) or type(error).__name__
        return ToolError(f"the MCP server {self._name} failed ({self._server.redact(why, is_error=True)[:300]}).")


def _changes_things(marks: "mcp.types.ToolAnnotations") -> bool:
    return marks.read_only_hint is False or bool(marks.destructive_hint and not marks.read_only_hint)
