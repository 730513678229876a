"""Asking for a key or an endpoint, testing it, and storing it."""

import contextlib
from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import urlsplit

from quoth.cli import stored_settings
from quoth.cli.health import HealthCheck, check_model, check_search
from quoth.cli.prompts import PromptCancelled, ask_secret, ask_text, choose, interruptible, print_message
from quoth.cli.stored_settings import Changes, with_changes
from quoth.errors import ConfigError
from quoth.models.providers import PROVIDERS, Endpoint, locate
from quoth.settings import Settings

MODELS = {
    "OpenAI": "openai_api_key",
    "Gemini": "gemini_api_key",
    "Anthropic": "anthropic_api_key",
    "DashScope": "dashscope_api_key",
    "DeepSeek": "deepseek_api_key",
    "ModelScope": "modelscope_api_key",
    "Own endpoint (Ollama, vLLM)": "openai_base_url",
}
SEARCH = {
    "Search: Serper": "serper_api_key",
    "Search: Brave": "brave_api_key",
    "Search: Tavily": "tavily_api_key",
    "Search: own SearXNG": "searxng_url",
}
WELCOME = (
    "No model is set up yet. A provider's key or your own server gives full, judged answers. With neither, quoth "
    "downloads small models of about 1 GB, and quotes the sentences that best answer a question."
)


async def welcome() -> bool:
    """False if the user leaves without choosing."""
    print_message(WELCOME)
    try:
        while await choose("Start with:", {"A key or my own server": True, "No key": False}):
            with contextlib.suppress(PromptCancelled):
                await _set(await choose("Model:", MODELS))
                print_message("For a search key, or to change this: quoth setup", "dim")
                return True
    except PromptCancelled:
        return False
    stored_settings.remember_embedded(Settings.load())
    print_message("To add a key later: quoth setup", "dim")
    return True


async def change_keys() -> None:
    with contextlib.suppress(PromptCancelled):
        while field := await choose("Set up:", _labelled(Settings.load()) | {"Done": ""}):
            with contextlib.suppress(PromptCancelled):
                await _set(field)


def _labelled(settings: Settings) -> dict[str, str]:
    return {label + " (set)" * bool(getattr(settings, field)): field for label, field in (MODELS | SEARCH).items()}


async def _set(field: str) -> None:
    """Returns once the setting is stored, or raises `PromptCancelled`."""
    ask = _ask_model_settings if field in MODELS.values() else _ask_search_settings
    changes = None
    while not changes:
        try:
            changes = await ask(field)
        except ConfigError as error:
            print_message(str(error), "red")
    stored_settings.store(settings := Settings.load(), changes)
    print_message(f"Stored {', '.join(map(str.upper, changes))} in {settings.config_file}, which only you can read.")
    for warning in stored_settings.overrides(changes):
        print_message(warning, "yellow")


async def _ask_search_settings(field: str) -> Changes | None:
    """None to start over."""
    changes = {field: await _required(ask_text("URL:") if field.endswith("_url") else ask_secret("Key:"))}
    works = await _works(partial(check_search, source=field.partition("_")[0]), changes)
    return changes if works or await _after_failure() == "store" else None


async def _ask_model_settings(field: str) -> Changes | None:
    """None to start over."""
    provider, before = field.partition("_")[0], Settings.load()
    changes = await _ask_endpoint(before) if field.endswith("_url") else await _ask_provider_key(field, before)
    after = with_changes(changes)
    if not _keeps_provider(provider, before, after):
        model = _endpoint(f"{provider}:", after).model or await _model_name()
        changes["model_name"] = f"{provider}:{model}"
        if (other := _provider_in_use(before)) not in (None, provider):
            print_message(f"Runs would go on using {other}, so MODEL_NAME is set too.")
    while not await _works(check_model, changes):
        if (step := await _after_failure({"Name another model": "model"})) != "model":
            return changes if step == "store" else None
        changes["model_name"] = f"{provider}:{await _model_name()}"
    return changes


async def _ask_endpoint(settings: Settings) -> dict[str, str]:
    print_message("Any OpenAI-compatible server, such as http://localhost:11434/v1 for Ollama.", "dim")
    if settings.openai_api_key:
        print_message("Its key, or the lack of one, replaces OPENAI_API_KEY.", "yellow")
    url = await _required(ask_text("URL:", settings.openai_base_url or ""))
    with_changes({"openai_base_url": url})  # A wrong URL is refused before the key is asked for.
    return {"openai_base_url": url, "openai_api_key": await ask_secret("Key (Enter for none):")}


async def _ask_provider_key(field: str, settings: Settings) -> dict[str, str]:
    """OpenAI shares its settings with a custom endpoint, and the key of one must not be sent to the other."""
    changes = {}
    if field == "openai_api_key" and settings.openai_base_url:
        hosts = {
            str(urlsplit(settings.openai_base_url).hostname): {},
            str(urlsplit(PROVIDERS["openai"].url).hostname): {"openai_base_url": ""},
        }
        changes = await choose("The key is for:", hosts)
    return changes | {field: await _required(ask_secret("Key:"))}


def _keeps_provider(provider: str, before: Settings, after: Settings) -> bool:
    """Whether runs will use this provider with MODEL_NAME left as it is."""
    if _provider_in_use(after) != provider or before.openai_base_url != after.openai_base_url:
        return False
    if after.model_name:
        return _provider_in_use(before) in (None, provider)
    return bool(_endpoint(None, after).model)


def _provider_in_use(settings: Settings) -> str | None:
    try:
        return _endpoint(settings.model_name, settings).provider.name
    except ConfigError:
        return None


def _endpoint(name: str | None, settings: Settings) -> Endpoint:
    if not isinstance(place := locate(name, settings), Endpoint):
        raise ConfigError("The embedded model has no endpoint.")
    return place


async def _model_name() -> str:
    return await ask_text("Model (Enter to ask the server):")


async def _required(prompt: Awaitable[str]) -> str:
    if not (given := await prompt):
        raise PromptCancelled
    return given


async def _works(attempt: Callable[[Settings], Awaitable[HealthCheck]], changes: Changes) -> bool:
    print_message("Trying it...", "dim")
    check = await interruptible(attempt(with_changes(changes)))
    print_message(check.detail, "green" if check.state == "ok" else "red")
    return check.state == "ok"


async def _after_failure(more: dict[str, str] | None = None) -> str:
    steps = {"Enter it again": "again", **(more or {}), "Store it anyway": "store", "Back": ""}
    return await _required(choose("That did not work.", steps))
