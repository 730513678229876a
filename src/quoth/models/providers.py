"""Which model a name means, and where it is. Providers differ only in these rows."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from pydantic import SecretStr

from quoth.errors import ConfigError
from quoth.settings import Settings

LOCAL = "local"


@dataclass(frozen=True)
class Provider:
    name: str
    url: str
    default_model: str | None = None
    wire: Literal["openai", "gemini", "anthropic"] = "openai"
    needs_key: bool = True


# With several keys set, the first of these that has one is used.
PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("openai", "https://api.openai.com/v1", "gpt-6.1-terra"),
        Provider("gemini", "https://generativelanguage.googleapis.com", "gemini-flash-latest", "gemini"),
        Provider("anthropic", "https://api.anthropic.com", "claude-sonnet-5-6", "anthropic"),
        Provider("dashscope", "https://dashscope.aliyuncs.com/compatible-mode/v1", "qwen3.8-flash"),
        Provider("deepseek", "https://api.deepseek.com", "deepseek-flash"),
        Provider("modelscope", "https://api-inference.modelscope.cn/v1"),
        Provider("ollama", "http://localhost:11434/v1", needs_key=False),
    )
}
ALIASES = {"google": "gemini", "alibaba": "dashscope"}
# By domain, the provider library's name for whoever runs a server. Regions have their own hosts under it.
VENDORS = {"api.openai.com": "openai", "api.deepseek.com": "deepseek", "aliyuncs.com": "alibaba"}
FAMILIES = {"gemini": "gemini", "claude": "anthropic", "qwen": "dashscope", "deepseek": "deepseek"}


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    url: str
    key: SecretStr | None
    model: str | None
    """None leaves it to the endpoint's own list."""

    @property
    def key_setting(self) -> str:
        return f"{self.provider.name.upper()}_API_KEY"

    @property
    def is_custom(self) -> bool:
        return self.url != self.provider.url

    @property
    def vendor(self) -> str | None:
        host = f".{urlsplit(self.url).hostname}"
        return next((name for domain, name in VENDORS.items() if host.endswith(f".{domain}")), None)


@dataclass(frozen=True)
class Local:
    source: str | None
    """A hub repository or a path; None for the default."""


def locate(name: str | None, settings: Settings) -> Endpoint | Local:
    prefix, _, rest = (name or "").partition(":")
    prefix = ALIASES.get(prefix.lower(), prefix.lower())
    if prefix == LOCAL:
        return Local(rest or None)
    if prefix in PROVIDERS:
        return _endpoint(PROVIDERS[prefix], rest, settings)
    # Any other colon is part of the name, as in Ollama's "qwen3:8b".
    if configured := [each for each in PROVIDERS if _is_set_up(each, settings)]:
        family = next((FAMILIES[start] for start in FAMILIES if prefix.startswith(start)), None)
        chosen = family if family in configured and not settings.openai_base_url else configured[0]
        return _endpoint(PROVIDERS[chosen], name, settings)
    if name:
        raise ConfigError(
            f"No endpoint is set for the model {name!r}. Set OPENAI_BASE_URL or a provider's key, or write "
            f"PROVIDER:{name} with one of {', '.join(PROVIDERS)}, {LOCAL}."
        )
    return Local(None)


def _endpoint(provider: Provider, model: str | None, settings: Settings) -> Endpoint:
    url = str(_setting(settings, provider.name, "base_url") or provider.url)
    key = _setting(settings, provider.name, "api_key")
    # OPENAI_BASE_URL may be any server, which will not have OpenAI's models.
    default = None if provider.name == "openai" and url != provider.url else provider.default_model
    endpoint = Endpoint(provider, url, key if isinstance(key, SecretStr) else None, model or default)
    if provider.needs_key and not key and not endpoint.is_custom:
        raise ConfigError(f"{provider.name} needs a key. Set {endpoint.key_setting}.")
    return endpoint


def _is_set_up(provider: str, settings: Settings) -> bool:
    return bool(_setting(settings, provider, "api_key") or _setting(settings, provider, "base_url"))


def _setting(settings: Settings, provider: str, name: str) -> str | SecretStr | None:
    return getattr(settings, f"{provider}_{name}", None)
