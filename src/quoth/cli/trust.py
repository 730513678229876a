"""`quoth trust`, and the question that takes its place on a terminal."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from quoth.characters import one_line
from quoth.cli import options
from quoth.cli.output import say, say_json
from quoth.errors import ConfigError

if TYPE_CHECKING:
    from quoth.trust import EnvFile

_HIDDEN = "[hidden]"
_WEB_LOGIN = re.compile(r"[^/?#]*@")
_DATABASE_LOGIN = re.compile(r"[^/?#]*@|[^:/?#@]*:[^@]*@")  # A password there may hold a slash.
_PARAMETER = re.compile(r"([?&#])([\w.-]+=)?[^&#]*")
_HOST_PARAMETERS = ("host=", "hostaddr=", "port=")


@click.command(short_help="Accept the settings in a folder's .env.")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@options.as_json
def trust(folder: Path, as_json: bool) -> None:
    """Accept the settings in FOLDER's .env as they are now. If they change, they have to be accepted again.

    They can send your keys and documents to any address, and run commands, so read them first.
    """
    from quoth.settings import Settings

    if not (file := Settings.env_file(folder)).values:
        raise ConfigError(f"There is nothing to trust: {file.path} is missing, or holds none of quoth's settings.")
    file.trust()
    if as_json:
        say_json(json.dumps({"file": str(file.path), "settings": _shown(file)}))
    else:
        say(f"Trusted {file.path}:\n{_listing(file)}")


def ask_about_env_file() -> None:
    """If the user declines, this process goes on without the file."""
    if not (file := untrusted_env_file()):
        return
    warning = "They can send your keys and documents to any address, and run commands."
    click.echo(f"{one_line(str(file.path))} has settings for quoth:\n{_listing(file)}\n{warning}", err=True)
    if click.confirm("Use them, now and until they change?", err=True):
        file.trust()
    else:
        skip_env_file()


def untrusted_env_file() -> "EnvFile | None":
    if not Path(".env").is_file():
        return None
    from quoth.settings import Settings, is_dotenv_off

    return None if is_dotenv_off() or (file := Settings.env_file(Path())).is_trusted else file


def skip_env_file() -> None:
    from quoth.settings import DOTENV_SWITCH

    os.environ[DOTENV_SWITCH] = "off"


def _listing(file: "EnvFile") -> str:
    return "\n".join(f"  {name}={value}" for name, value in _shown(file).items())


def _shown(file: "EnvFile") -> dict[str, str]:
    """Keys are hidden, also where another setting has a copy of one."""
    from quoth.settings import Settings

    keys = [name for name in Settings.secret_fields() if name != "quoth_database_url"]  # Its host must be seen.
    secrets = {each for name in keys for each in (os.environ.get(name.upper(), ""), file.values.get(name, ""))}
    shown = {}
    for name in file.values:
        value = _HIDDEN if name in keys else _without_credentials(file.as_written[name])
        for secret in sorted(secrets, key=len, reverse=True):
            value = value.replace(secret, _HIDDEN) if len(secret) >= 8 else value
        shown[name.upper()] = one_line(value)
    return shown


def _without_credentials(url: str) -> str:
    scheme, is_url, rest = url.partition("://")
    if not is_url:
        return url
    login = (_WEB_LOGIN if scheme.lower() in ("http", "https") else _DATABASE_LOGIN).match(rest)
    address = rest[login.end() :] if login else rest
    if "@" in address:  # What is before it may be a password, and what is after it a false host.
        return f"{scheme}://{_HIDDEN} (its host is unclear: read the file)"
    address = _PARAMETER.sub(
        lambda each: each[0] if each[2] in _HOST_PARAMETERS else f"{each[1]}{each[2] or ''}{_HIDDEN}", address
    )
    return f"{scheme}://{_HIDDEN}@{address}" if login else f"{scheme}://{address}"


COMMANDS = (trust,)
