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

_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/@\s]+(?=@)")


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
    if not Path(".env").is_file():
        return
    from quoth.settings import DOTENV_SWITCH, Settings, is_dotenv_off

    if is_dotenv_off() or (file := Settings.env_file(Path())).is_trusted:
        return
    warning = "They can send your keys and documents to any address, and run commands."
    click.echo(f"{one_line(str(file.path))} has settings for quoth:\n{_listing(file)}\n{warning}", err=True)
    if click.confirm("Use them, now and until they change?", err=True):
        file.trust()
    else:
        os.environ[DOTENV_SWITCH] = "off"


def _listing(file: "EnvFile") -> str:
    return "\n".join(f"  {name}={value}" for name, value in _shown(file).items())


def _shown(file: "EnvFile") -> dict[str, str]:
    """Keys are hidden, and so are any of the environment's that the file copies into another setting."""
    from quoth.settings import Settings

    secrets = [os.environ.get(name.upper(), "") for name in Settings.secret_fields()]
    shown = {}
    for name, value in file.values.items():
        if name == "quoth_database_url" or name not in Settings.secret_fields():  # Where a history goes is no secret.
            value = _PASSWORD_IN_URL.sub("[hidden]", re.sub(r"(?<=password=)[^&]+", "[hidden]", value))
            for secret in secrets:
                value = value.replace(secret, "[hidden]") if len(secret) >= 8 else value
        else:
            value = "[hidden]"
        shown[name.upper()] = one_line(value)
    return shown


COMMANDS = (trust,)
