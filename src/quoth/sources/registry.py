"""Search back ends by name: those that come with quoth, and those that other packages register."""

import pkgutil
from collections.abc import Callable, Iterable

from quoth.errors import ConfigError
from quoth.settings import Settings
from quoth.sources.backend import Backend
from quoth.web.client import HttpClient

ENTRY_POINTS = "quoth.sources"
BUILT_IN = {
    name.lower(): f"quoth.sources.backends.{name.lower()}:{name}"
    for name in ("SearXNG", "Serper", "Brave", "Tavily", "Keyless", "Wikipedia", "Arxiv", "OpenAlex", "PubMed")
}

FallbackChain = list[tuple[str, Backend]]
"""Back ends that stand in for one another: the next is tried when one fails."""


class BackendRegistry:
    """Makes each back end once, so that all runs share its rate limit."""

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._settings = settings
        self._http = http
        self._backends: dict[str, Backend] = {}

    def chains(self, names: Iterable[str]) -> list[FallbackChain]:
        return [self._chain(name) for name in dict.fromkeys(name.strip().lower() for name in names)]

    async def aclose(self) -> None:
        for backend in self._backends.values():
            if close := getattr(backend, "aclose", None):
                await close()

    def _chain(self, name: str) -> FallbackChain:
        members = web_backends(self._settings) if name == "web" else [name]
        return [(each, self._backend(each)) for each in members]

    def _backend(self, name: str) -> Backend:
        if name not in self._backends:
            self._backends[name] = _backend_class(name)(self._settings, self._http)
        return self._backends[name]


def web_backends(settings: Settings) -> list[str]:
    """Keyless search is never a fallback: whoever set a back end did not agree to send queries elsewhere."""
    configured = {
        "serper": settings.serper_api_key,
        "brave": settings.brave_api_key,
        "tavily": settings.tavily_api_key,
        "searxng": settings.searxng_url,
    }
    return [name for name, setting in configured.items() if setting] or ["keyless"]


def _backend_class(name: str) -> Callable[[Settings, HttpClient], Backend]:
    target = BUILT_IN.get(name)
    if not target:
        from importlib.metadata import entry_points

        plugins = {entry.name.lower(): entry.value for entry in entry_points(group=ENTRY_POINTS)}
        if not (target := plugins.get(name)):
            raise ConfigError(f"There is no source {name!r}. Choose from: {', '.join(['web', *BUILT_IN, *plugins])}.")
    backend: Callable[[Settings, HttpClient], Backend] = pkgutil.resolve_name(target)
    return backend
