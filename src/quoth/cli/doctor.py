"""`quoth doctor`."""

import json
from typing import TYPE_CHECKING

import click

from quoth.cli import options
from quoth.cli.output import harmless, say_json
from quoth.cli.trust import skip_env_file, untrusted_env_file
from quoth.errors import ConfigError

if TYPE_CHECKING:
    from quoth.cli.health import HealthCheck

STYLES = {"ok": "green", "failed": "bold red", "absent": "yellow"}


@click.command(short_help="Try each configured service, and say how to fix it.")
@options.as_json
def doctor(as_json: bool) -> None:
    """Make one small call to each model, search service and MCP server; look at the history, browser and weights.

    Exit status 1 means that something that is configured does not work.
    """
    import asyncio

    from quoth.cli.health import HealthCheck, check_all
    from quoth.settings import Settings

    checks = []
    try:
        if file := untrusted_env_file():
            skip_env_file()
            detail = f"{file.path} is not trusted, so these checks go without it. Read it, then run `quoth trust`."
            checks.append(HealthCheck(".env", "absent", detail))
        settings = Settings.load()
    except ConfigError as error:
        checks.append(HealthCheck("settings", "failed", str(error)))
    else:
        checks += asyncio.run(check_all(settings))
    for check in checks:
        if as_json:
            say_json(json.dumps(vars(check), ensure_ascii=False))
        else:
            _show(check)
    raise SystemExit(1 if any(check.state == "failed" for check in checks) else 0)


def _show(check: "HealthCheck") -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    state, service = (f"{check.state:<7}", STYLES[check.state]), (f"{check.service:<10}", "bold")
    line = Text.assemble(state, service, harmless(check.detail))
    console.print(line, soft_wrap=not console.is_terminal)


COMMANDS = (doctor,)
