"""One request through the provider library. It takes over a second to import, so only `remote` loads this, late."""

import os

os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")

import re
import warnings
from collections.abc import Collection
from typing import Any

import httpx2
from pydantic_ai import exceptions
from pydantic_ai import messages as wire
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from quoth.evidence.document import well_formed
from quoth.models.failures import Failure, FailureKind
from quoth.models.interface import Listener, Message, Prompt, Reply, ToolCall, ToolMessage
from quoth.models.providers import Endpoint
from quoth.runs.result import Usage
from quoth.settings import Settings
from quoth.web.limits import retry_after

warnings.filterwarnings("ignore", category=exceptions.UnsupportedSettingWarning)
warnings.filterwarnings("ignore", "Sampling parameters", UserWarning)

PARTS: dict[str, Any] = {"text": wire.TextPart, "thinking": wire.ThinkingPart, "tool-call": wire.ToolCallPart}
PART_FIELDS = ("content", "signature", "tool_name", "args", "tool_call_id", "id", "provider_name", "provider_details")
_LOOKS_COMPLETE = re.compile(r"[.。!?\]}|`]\s*\Z")
KINDS: tuple[tuple[Any, FailureKind], ...] = (
    (exceptions.ModelQuotaExceededError, "quota"),
    (exceptions.ModelContextWindowExceededError, "context"),
    (exceptions.ModelAuthenticationError, "key"),
    (exceptions.ModelNotFoundError, "no_model"),
    (exceptions.ModelRateLimitError, "throttled"),
    (exceptions.ContentFilterError, "blocked"),
    (exceptions.UserError, "rejected"),
)


class Wire:
    def __init__(self, endpoint: Endpoint, model: str, settings: Settings, client: httpx2.AsyncClient) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._model = _connect(endpoint, model, client)

    async def send(self, prompt: Prompt, listener: Listener, omitted: Collection[str]) -> Reply:
        """One try, or a `Failure`. `omitted` names the parameters that this endpoint has refused."""
        opening = wire.ModelRequest([wire.SystemPromptPart(prompt.instructions)])
        messages = _merged([opening, *map(self._message, prompt.messages)])
        try:
            async with model_request_stream(
                self._model,
                messages,
                model_settings=self._options(prompt, omitted),
                model_request_parameters=self._parameters(prompt, omitted),
            ) as stream:
                text = ""
                async for event in stream:
                    if piece := _text_of(event):
                        text += piece
                        if not listener.on_text(well_formed(text)):
                            return self._reply(stream.get(), prompt)
                reply = self._reply(response := stream.get(), prompt)
                # Only the missing finish reason tells a dropped connection from a complete reply.
                seems_complete = "finish_reason" in omitted and (reply.calls or _LOOKS_COMPLETE.search(reply.text))
                if not ((response.provider_details or {}).get("finish_reason") or seems_complete):
                    raise Failure("unfinished", "the reply ended with no finish reason")
                return reply
        except (exceptions.AgentRunError, exceptions.UserError, httpx2.HTTPError) as error:
            raise _failure(error) from None

    def price(self, usage: Usage) -> float | None:
        tokens = RequestUsage(input_tokens=usage.input_tokens, output_tokens=usage.output_tokens)
        model = self._model
        return self._cost(wire.ModelResponse([], usage=tokens, model_name=model.model_name, provider_name=model.system))

    def _message(self, message: Message) -> wire.ModelMessage:
        match message:
            case Reply():
                parts = [PARTS[each["kind"]](**each["fields"]) for each in message.parts] or [
                    wire.TextPart(message.text)
                ]
                return wire.ModelResponse(parts, model_name=self._model.model_name, provider_name=self._model.system)
            case ToolMessage(call, text):
                return wire.ModelRequest([wire.ToolReturnPart(call.name, text, call.id)])
            case _:
                return wire.ModelRequest([wire.UserPromptPart(message)])

    def _options(self, prompt: Prompt, omitted: Collection[str]) -> ModelSettings:
        options = ModelSettings(max_retries=0)
        if self._settings.temperature is not None and "temperature" not in omitted:
            options["temperature"] = self._settings.temperature
        if prompt.stop and "stop" not in omitted:
            options["stop_sequences"] = list(prompt.stop)
        if (effort := self._settings.reasoning_effort) and "reasoning" not in omitted:
            name, vendor = self._endpoint.provider.name, self._endpoint.vendor
            if vendor == "alibaba" or name in ("dashscope", "modelscope"):
                options["extra_body"] = {"enable_thinking": effort != "none"}
            elif name in ("openai", "ollama") and not vendor:  # The library would send nothing to an unknown model.
                options["extra_body"] = {"reasoning_effort": effort}
            else:
                options["thinking"] = False if effort == "none" else effort
        return options

    def _parameters(self, prompt: Prompt, omitted: Collection[str]) -> ModelRequestParameters:
        if (
            prompt.schema
            and "response_format" not in omitted
            and self._model.profile.get("supports_json_schema_output")
        ):
            shape = OutputObjectDefinition(prompt.schema, prompt.schema["title"].lower())
            return ModelRequestParameters(output_mode="native", output_object=shape)
        tools = [
            ToolDefinition(
                name=tool.name, description=tool.description, parameters_json_schema=tool.parameters, strict=False
            )
            for tool in prompt.tools
        ]
        return ModelRequestParameters(function_tools=tools)

    def _reply(self, response: wire.ModelResponse, prompt: Prompt) -> Reply:
        if response.finish_reason == "content_filter":
            raise Failure("blocked", str(response.provider_details or "content filter"))
        for part in response.parts:
            if isinstance(part, wire.TextPart | wire.ThinkingPart):
                part.content = well_formed(part.content)
        text = "".join(part.content for part in response.parts if isinstance(part, wire.TextPart))
        calls = tuple(ToolCall(call.tool_call_id, call.tool_name, _arguments(call)) for call in response.tool_calls)
        if not (text.strip() or calls):
            raise Failure("empty", f"an empty reply (finish reason: {response.finish_reason})")
        # A stream that was stopped early, or a server that reports nothing, still has to count against a budget.
        tokens = response.usage
        tokens.input_tokens = tokens.input_tokens or len(str(prompt)) // 4
        tokens.output_tokens = tokens.output_tokens or len(text) // 4
        usage = Usage(
            model_calls=1,
            input_tokens=tokens.input_tokens,
            output_tokens=tokens.output_tokens,
            cost=self._cost(response),
        )
        parts = tuple(
            {
                "kind": part.part_kind,
                "fields": {name: getattr(part, name) for name in PART_FIELDS if hasattr(part, name)},
            }
            for part in response.parts
            if part.part_kind in PARTS
        )
        return Reply(text, response.thinking or "", calls, response.finish_reason == "length", usage, parts)

    def _cost(self, response: wire.ModelResponse) -> float | None:
        if prices := self._settings.model_price:
            return (response.usage.input_tokens * prices[0] + response.usage.output_tokens * prices[1]) / 1e6
        if self._endpoint.provider.name == "ollama":
            return 0
        if self._endpoint.is_custom:  # The same name has another price on another server.
            return None
        try:
            return float(response.cost().total_price)
        except LookupError:
            return None


def _connect(endpoint: Endpoint, model: str, client: httpx2.AsyncClient) -> Model:
    """Each provider's SDK is imported only if it is the one in use."""
    key = endpoint.key.get_secret_value() if endpoint.key else "none"
    if endpoint.provider.wire == "gemini":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(model, provider=GoogleProvider(api_key=key, base_url=endpoint.url, http_client=client))
    if endpoint.provider.wire == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(model, provider=AnthropicProvider(api_key=key, base_url=endpoint.url, http_client=client))
    return _connect_openai(endpoint, model, key, client)


def _connect_openai(endpoint: Endpoint, model: str, key: str, client: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers import infer_provider_class
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    sdk = AsyncOpenAI(base_url=endpoint.url, api_key=key, http_client=client)
    profile = OpenAIModelProfile()
    if endpoint.vendor:
        provider = infer_provider_class(endpoint.vendor)(openai_client=sdk)  # type: ignore[call-arg]
    else:
        provider = OpenAICompatibleProvider(endpoint.provider.name, openai_client=sdk)
        profile["supports_json_schema_output"] = True
    # The SDK imports each API on first use, which should be now and not on the event loop.
    if endpoint.vendor == "openai":
        _ = sdk.responses
        # Its reasoning models take tools only through this API, which keeps every exchange unless told not to.
        return OpenAIResponsesModel(model, provider=provider, settings=OpenAIResponsesModelSettings(openai_store=False))
    _ = sdk.chat.completions
    return OpenAIChatModel(model, provider=provider, profile=profile)


def _merged(messages: list[wire.ModelMessage]) -> list[wire.ModelMessage]:
    """The results of parallel calls must reach Gemini and Anthropic as one turn."""
    merged: list[wire.ModelMessage] = []
    for message in messages:
        if merged and isinstance(message, wire.ModelRequest) and isinstance(last := merged[-1], wire.ModelRequest):
            merged[-1] = wire.ModelRequest([*last.parts, *message.parts])
        else:
            merged.append(message)
    return merged


def _text_of(event: wire.ModelResponseStreamEvent) -> str:
    match event:
        case wire.PartStartEvent(part=wire.TextPart(content=text)):
            return text
        case wire.PartDeltaEvent(delta=wire.TextPartDelta(content_delta=text)):
            return text
    return ""


def _arguments(call: wire.ToolCallPart) -> str:
    return call.args if isinstance(call.args, str) else call.args_as_json_str()


def _failure(error: Exception) -> Failure:
    kind = next((kind for category, kind in KINDS if isinstance(error, category)), None)
    if not isinstance(error, exceptions.ModelHTTPError):
        kind = kind or ("rejected" if isinstance(error, exceptions.ModelRequestRejectedError) else "unavailable")
        return Failure(kind, str(error.__cause__ or "") or str(error) or type(error).__name__)
    wait = error.retry_after or retry_after((error.headers or {}).get("retry-after"))
    return Failure.of_status(error.status_code, error.body, kind, wait)
