"""The commands that run questions for others: `serve`, `worker` and `mcp`."""

from typing import TYPE_CHECKING, Any

import click

from quoth.cli import options
from quoth.cli.output import say
from quoth.errors import ConfigError, missing_extra

if TYPE_CHECKING:
    from quoth.researcher import Researcher

concurrency = click.option(
    "--concurrency", type=click.IntRange(1), help="Runs at once. Default: QUOTH_CONCURRENCY, or 50."
)


@click.command(short_help="Start the web app and the HTTP API.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs QUOTH_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@concurrency
@options.run_options
def serve(host: str, port: int, concurrency: int | None, **defaults: Any) -> None:
    """Serve the web app, the HTTP API and an OpenAI-compatible endpoint.

    The options of a run are the defaults of every request. A request can reach only the files, private hosts and
    model that they name. With QUOTH_DATABASE_URL on Postgres, runs wait for a `quoth worker`.
    """
    from quoth.hosting.process import run_service
    from quoth.server import app

    run_service(app.serve(_researcher(concurrency), defaults, host, port, lambda url: say(f"quoth is at {url}")))


@click.command(short_help="Take runs from a shared Postgres queue.")
@concurrency
@options.run_options
def worker(concurrency: int | None, **defaults: Any) -> None:
    """Take the runs that `quoth serve` and `quoth batch --queue` have queued in QUOTH_DATABASE_URL.

    The options of a run fill in what its request left unset. SIGTERM returns unfinished runs to the queue.
    """
    from quoth.hosting.policy import ServerPolicy
    from quoth.hosting.process import run_service
    from quoth.runs.engines import is_postgres

    researcher = _researcher(concurrency)
    if not is_postgres(researcher.settings):
        raise ConfigError("A worker needs QUOTH_DATABASE_URL=postgresql://... On SQLite, `quoth serve` does its work.")
    with missing_extra("postgres", "A worker"):
        from quoth.hosting.postgres import Worker

    async def work() -> None:
        policy = ServerPolicy(defaults, researcher.settings)
        async with researcher.services() as services:
            services.warm_up(policy.default_request)
            await Worker(researcher, services).work(policy.defaults)

    run_service(work())


@click.command(short_help="Serve research, find, read and verify over MCP.")
@options.run_options
def mcp(**defaults: Any) -> None:
    """An MCP server on standard input and output. It reads only the files and private hosts that its options name."""
    import asyncio

    from quoth.server import mcp

    asyncio.run(mcp.serve(_researcher(), defaults))


def _researcher(concurrency: int | None = None) -> "Researcher":
    from quoth.hosting.logs import log_to_stderr
    from quoth.researcher import Researcher
    from quoth.settings import Settings

    settings = Settings.load(quoth_concurrency=concurrency)
    log_to_stderr(settings)
    return Researcher(settings=settings)


COMMANDS = serve, worker, mcp
