"""`quoth batch`: many tasks from one file."""

from pathlib import Path
from typing import IO, Any

import click

from quoth.cli import options
from quoth.cli.options import DEFAULT_JOBS

QUEUED_JOBS = 1000


@click.command(short_help="Research each task in a file, several at once.")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--jobs", type=click.IntRange(1), help=f"Tasks at once. Default: {DEFAULT_JOBS}, or {QUEUED_JOBS:,} with --queue."
)
@click.option("--queue", "queued", is_flag=True, help="Have workers do them, through QUOTH_DATABASE_URL on Postgres.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="For the reports and summary.csv. Default: NAME-reports, after FILE.",
)
@options.run_options
@options.as_json
def batch(file: IO[bytes], jobs: int | None, queued: bool, out: Path | None, as_json: bool, **run_options: Any) -> None:
    """Research the tasks in FILE, which are separated by blank lines. With -, read them from standard input.

    Running it again skips what is done, and resumes what was stopped or failed.

    Exit status: 0 if all are answered, 1 if any failed, 2 wrong call or setting, 130 stopped, else 3.
    """
    import asyncio

    from quoth.cli.batch_view import run_batch
    from quoth.researcher import Researcher

    jobs = jobs or (QUEUED_JOBS if queued else DEFAULT_JOBS)
    results = asyncio.run(
        run_batch(Researcher(), file, run_options, out=out, jobs=jobs, queued=queued, as_json=as_json)
    )
    statuses = {result.status for result in results}
    raise SystemExit(1 if "failed" in statuses else 0 if statuses == {"answered"} else 3)


COMMANDS = (batch,)
