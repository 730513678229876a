"""Health checks: one small, real call to each service."""

import asyncio
import contextlib
import importlib.util
from collections.abc import Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from quoth.background import in_thread
from quoth.errors import ConfigError, ModelError, QuothError, SearchError
from quoth.models.interface import Prompt
from quoth.plural import count
from quoth.researcher.services import Services
from quoth.runs.events import Notice, Progress
from quoth.runs.history import History
from quoth.runs.request import RunRequest
from quoth.settings import Settings
from quoth.sources.backend import Query
from quoth.sources.registry import BUILT_IN, web_backends
from quoth.web.browser import NO_CHROMIUM, find_chromium
from quoth.web.browser.errors import NO_PLAYWRIGHT

MODEL_SECONDS = 60
COMMON_WORD = "water"


@dataclass(frozen=True)
class HealthCheck:
    service: str
    state: Literal["ok", "failed", "absent"]
    """`absent` is for what quoth can do without, or fetches when it is needed."""
    detail: str


class _NotInstalled(Exception):
    pass


async def check_all(settings: Settings) -> list[HealthCheck]:
    models = [
        ("model", settings.model_name),
        *[("judge", name) for name in [settings.judge_model_name] if name],
        *[("fallback", name) for name in settings.fallback_models],
    ]
    async with contextlib.aclosing(Services(settings)) as services:
        attempts = [
            *((role, _ask_model(services, name)) for role, name in models),
            *((name, _search(services, name)) for name in _sources_in_use(settings)),
            *([("mcp", _list_mcp_tools(services))] if settings.mcp_config else []),
            ("history", _open_history(services)),
            ("browser", _find_browser()),
        ]
        checks = await asyncio.gather(*(_run_check(service, attempt, settings) for service, attempt in attempts))
        if not any(check.detail.startswith("local:") for check in checks):
            checks.append(await _run_check("embedded", _find_default_weights(services), settings))
        return checks


async def check_model(settings: Settings) -> HealthCheck:
    async with contextlib.aclosing(Services(settings)) as services:
        return await _run_check("model", _ask_model(services, settings.model_name), settings)


async def check_search(settings: Settings, source: str) -> HealthCheck:
    async with contextlib.aclosing(Services(settings)) as services:
        return await _run_check(source, _search(services, source), settings)


async def _run_check(service: str, attempt: Coroutine[Any, Any, str], settings: Settings) -> HealthCheck:
    try:
        return HealthCheck(service, "ok", await attempt)
    except _NotInstalled as error:
        return HealthCheck(service, "absent", str(error))
    except QuothError as error:
        return HealthCheck(service, "failed", settings.redact(str(error)))


class _LastNotice:
    text = ""

    def on_text(self, text: str) -> bool:
        return True

    def emit(self, event: Notice | Progress) -> None:
        if isinstance(event, Notice):
            self.text = event.text


async def _ask_model(services: Services, name: str | None) -> str:
    model, listener = services.model(name), _LastNotice()
    if model.profile.is_embedded:
        return await in_thread(_find_weights, model.name)
    try:
        async with asyncio.timeout(MODEL_SECONDS):
            await model.reply(Prompt("This is a test of the connection.", ["Reply with the word OK."]), listener)
    except TimeoutError:
        cause = listener.text or "Check that its server is up and not overloaded."
        raise ModelError(f"{model.name} gave no reply in {MODEL_SECONDS} s. {cause}") from None
    return f"{model.name} answers."


async def _find_default_weights(services: Services) -> str:
    try:
        return await _ask_model(services, "local:")
    except ConfigError as error:
        raise _NotInstalled(error) from None


def _find_weights(name: str) -> str:
    from huggingface_hub import CacheNotFound, scan_cache_dir

    source = name.removeprefix("local:")
    if Path(source).expanduser().exists():
        return f"{name} is on this machine."
    if source.startswith((".", "~")) or Path(source).is_absolute():
        raise ModelError(f"{name}: there is no such file or folder. Check the path.")
    with contextlib.suppress(CacheNotFound):
        revisions = (each for repo in scan_cache_dir().repos if repo.repo_id == source for each in repo.revisions)
        if any(file.file_name.endswith((".gguf", ".safetensors")) for each in revisions for file in each.files):
            return f"{name} is downloaded."
    raise _NotInstalled(f"{name} is not downloaded yet. The first run that uses it does that.")


def _sources_in_use(settings: Settings) -> list[str]:
    """Those that search the web, and any other that has a setting."""
    configured = {field.partition("_")[0] for field in settings.model_fields_set}
    web = web_backends(settings)
    # A service's URL alone does not put it to use if it needs a key.
    return [*web, *(name for name in BUILT_IN if name in configured - {*web, "serper", "brave", "tavily"})]


async def _search(services: Services, source: str) -> str:
    [[(_, backend)]] = services.backends(RunRequest.of(question=COMMON_WORD, sources=(source,)))
    try:
        hits = await backend.search(Query(COMMON_WORD, limit=3))
    except QuothError as error:
        raise SearchError(_with_advice(str(error), source, services.settings)) from None
    return "It answers." if hits else "It answers, but found nothing for a common word."


def _with_advice(failure: str, source: str, settings: Settings) -> str:
    names = [name.upper() for name in sorted(settings.model_fields_set) if name.startswith(source)]
    sentence = f"{failure.rstrip('.')}."
    if any(name in failure for name in names):
        return sentence
    advice = f"Check {' and '.join(names)}" if names else "Check the network, or add a search key: quoth setup"
    return f"{sentence} {advice}."


async def _list_mcp_tools(services: Services) -> str:
    tools, failures = await services.mcp.tools(RunRequest.of(question=COMMON_WORD))
    if failures:
        raise ConfigError(" ".join([*failures, f"Check MCP_CONFIG ({services.settings.mcp_config})."]))
    return f"Its servers offer {count(len(tools), 'tool')}."


async def _open_history(services: Services) -> str:
    journal = await in_thread(lambda: services.journal)
    await journal.in_db_thread(History(journal).recent, 1)
    return f"It opens, in {'QUOTH_DATABASE_URL' if services.settings.quoth_database_url else journal.folder}."


async def _find_browser() -> str:
    if not importlib.util.find_spec("playwright"):
        raise _NotInstalled(f"A page cannot be read if {NO_PLAYWRIGHT}.")
    if not (program := find_chromium()):
        from playwright.async_api import async_playwright

        async with async_playwright() as playwright:
            program = find_chromium(playwright.chromium.executable_path)
    if not program:
        raise _NotInstalled(f"A page cannot be read if {NO_CHROMIUM}.")
    return f"Chromium is at {program}."
