"""Typed settings, read once and passed in."""

import io
import json
import os
import re
from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import platformdirs
from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    SecretStr,
    ValidationError,
)

from quoth.errors import ConfigError
from quoth.trust import EnvFile

DOTENV_SWITCH = "QUOTH_DOTENV"


def _endpoint(url: str) -> str:
    if not re.match(r"(?i)https?://(?:[^/@\s]+@)?(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?(?:/\S*)?$", url):
        raise ValueError("it must start with http:// or https:// and a host")
    return url.rstrip("/")


def _key(key: SecretStr) -> SecretStr:
    # An HTTP library would refuse such a header, and quote the key in its complaint.
    if not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
        raise ValueError("it holds a character that no key has; copy it again")
    return key


Listed = BeforeValidator(lambda given: re.findall(r"[^\s,;]+", given) if isinstance(given, str) else given)
Endpoint = Annotated[str, AfterValidator(_endpoint)]
Key = Annotated[SecretStr, AfterValidator(_key)]
Effort = Annotated[Literal["none", "minimal", "low", "medium", "high", "xhigh"], BeforeValidator(str.lower)]


def settings_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ConfigError(f"Cannot read {path} ({error.strerror}).") from None
    return data.decode(json.detect_encoding(data), "replace")


def is_dotenv_off() -> bool:
    return os.environ.get(DOTENV_SWITCH, "").lower() == "off"


def _config_file(home: str | Path | None) -> Path:
    return Path(home or platformdirs.user_config_path("quoth")).expanduser() / "config.env"


class Settings(BaseModel):
    """Each field is set by its name in capitals."""

    model_config = ConfigDict(
        frozen=True, protected_namespaces=(), extra="forbid", defer_build=True, hide_input_in_errors=True
    )

    quoth_home: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    quoth_database_url: SecretStr | None = None
    quoth_contact: str | None = None
    mcp_config: Annotated[Path, AfterValidator(Path.expanduser)] | None = None

    quoth_token: Key | None = None
    quoth_public_url: Endpoint | None = None
    quoth_concurrency: int = Field(50, ge=1)
    quoth_max_queued: int = Field(200, ge=1)
    quoth_lease_seconds: float = Field(15, ge=1)
    quoth_rate_share: float = Field(1, gt=0, le=1)

    model_name: str | None = None
    judge_model_name: str | None = None
    fallback_models: Annotated[tuple[str, ...], Listed] = ()
    model_price: Annotated[tuple[NonNegativeFloat, NonNegativeFloat], Listed] | None = None
    reasoning_effort: Effort | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None

    openai_api_key: Key | None = None
    openai_base_url: Endpoint | None = None
    gemini_api_key: Key | None = None
    gemini_base_url: Endpoint | None = None
    anthropic_api_key: Key | None = None
    anthropic_base_url: Endpoint | None = None
    dashscope_api_key: Key | None = None
    dashscope_base_url: Endpoint | None = None
    modelscope_api_key: Key | None = None
    deepseek_api_key: Key | None = None
    ollama_base_url: Endpoint | None = None

    searxng_url: Endpoint | None = None
    serper_api_key: Key | None = None
    serper_url: Endpoint = "https://google.serper.dev"
    brave_api_key: Key | None = None
    brave_url: Endpoint = "https://api.search.brave.com"
    tavily_api_key: Key | None = None
    tavily_url: Endpoint = "https://api.tavily.com"
    wikipedia_api_url: Endpoint | None = None
    arxiv_url: Endpoint = "https://export.arxiv.org"
    openalex_api_key: Key | None = None
    openalex_url: Endpoint = "https://api.openalex.org"
    pubmed_api_key: Key | None = None
    pubmed_url: Endpoint = "https://eutils.ncbi.nlm.nih.gov"

    max_iterations: int = Field(15, ge=1)
    max_tool_output_length: int = Field(12_000, ge=500)
    web_request_timeout: float = Field(30, gt=0)
    code_execution_timeout: float = Field(60, gt=0)
    embeddings: str = "auto"

    @classmethod
    def load(cls, **options: Any) -> Self:
        """Options beat the environment, which beats ./.env, which beats $QUOTH_HOME/config.env."""
        given = {"the options": {name: value for name, value in options.items() if value is not None}}
        places = {
            "./.env": cls._trusted_env(options.get("quoth_home")),
            "the environment": cls._known(os.environ),
            **given,
        }
        config = _config_file(ChainMap(*reversed(places.values())).get("quoth_home"))
        places = {str(config): cls._in_file(config), **places}
        try:
            return cls(**ChainMap(*reversed(places.values())))
        except ValidationError as error:
            problem = error.errors()[0]
            name, why = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
            place = next(place for place in reversed(places) if name in places[place])
            raise ConfigError(f"{name.upper()} in {place} is not valid: {why[0].lower()}{why[1:]}.") from None

    @classmethod
    def env_file(cls, folder: Path, home: str | Path | None = None) -> EnvFile:
        path = folder.resolve() / ".env"
        config_dir = _config_file(home or cls._known(os.environ).get("quoth_home")).parent
        return EnvFile(path, cls._in_file(path), cls._in_file(path, interpolate=False), config_dir)

    @classmethod
    def secret_fields(cls) -> list[str]:
        return [name for name, field in cls.model_fields.items() if {Key, SecretStr} & {*get_args(field.annotation)}]

    @classmethod
    def _trusted_env(cls, home: str | Path | None) -> dict[str, Any]:
        """./.env is used whole or not at all: with half of it, a key could go to the other half's address."""
        if is_dotenv_off():
            return {}
        if not (file := cls.env_file(Path(), home)).is_trusted:
            raise ConfigError(
                f"{file.path} sets {', '.join(map(str.upper, file.values))}, and you have not trusted these values. "
                f"Read the file, then run `quoth trust` in its folder; or set {DOTENV_SWITCH}=off to go without it."
            )
        return dict(file.values)

    @classmethod
    def _in_file(cls, path: Path, *, interpolate: bool = True) -> dict[str, Any]:
        if not path.is_file():
            return {}
        lines = list(parse_stream(io.StringIO(settings_text(path))))
        # Other programs keep their settings in ./.env too. Only the lines that are meant for quoth must be right.
        for line in lines:
            is_ours = any(
                name in cls.model_fields for name in re.findall(r"(\w+)\s*[=:]", line.original.string.lower())
            )
            if is_ours and (line.error or "\ufffd" in (line.value or "")):
                raise ConfigError(f"Line {line.original.line} of {path} cannot be read. Write NAME=value, in UTF-8.")
        readable = io.StringIO("".join(line.original.string for line in lines if not line.error))
        values = dotenv_values(stream=readable, interpolate=interpolate)
        return cls._known({name.upper(): value for name, value in values.items()})

    @classmethod
    def _known(cls, variables: Mapping[str, str | None]) -> dict[str, Any]:
        return {name: value for name in cls.model_fields if (value := (variables.get(name.upper()) or "").strip())}

    @property
    def config_file(self) -> Path:
        return _config_file(self.quoth_home)

    @property
    def data_dir(self) -> Path:
        return self.quoth_home or platformdirs.user_data_path("quoth")

    @property
    def cache_dir(self) -> Path:
        return self.quoth_home / "cache" if self.quoth_home else platformdirs.user_cache_path("quoth")

    def redact(self, text: str) -> str:
        """Hide keys in text that came from outside: services quote them in their errors."""
        for value in vars(self).values():
            # A placeholder such as "x" or "none" is no secret, and hiding it would garble the text.
            if isinstance(value, SecretStr) and len(value) >= 8:
                text = text.replace(value.get_secret_value(), "[hidden]")
        return text
