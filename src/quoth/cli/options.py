"""Options that several commands take."""

import sys
from collections.abc import Callable
from typing import IO, Any, TypeVar

import click

from quoth.runs.modes import DEFAULT_MODE, QUESTION_MODES

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_JOBS = 4
MAX_INPUT_BYTES = 10_000_000


def _all(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _roles(context: click.Context, option: click.Parameter, file: IO[bytes] | None) -> list[dict[str, Any]] | None:
    """Each table is a role, under its name."""
    if not file:
        return None
    import tomllib

    try:
        return [{"name": name, **table} for name, table in tomllib.loads(read_text(file)).items()]
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise click.BadParameter(f'{error}. Write [NAME], then instructions = "..." and tools = ["search"].') from None


model = click.option(
    "--model", metavar="NAME", help="PROVIDER:MODEL, a name on the configured endpoint, or local:REPO_OR_PATH."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON; progress goes to standard error.")
allow_host = click.option(
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="HOST",
    help="Let pages be read from this private or loopback host.",
)

source_options = _all(
    click.option(
        "--source",
        "sources",
        multiple=True,
        metavar="NAME",
        help="web, wikipedia, arxiv, openalex, pubmed, or one back end such as searxng. Repeatable.",
    ),
    click.option(
        "--docs",
        multiple=True,
        metavar="PATH",
        type=click.Path(readable=False),
        help="A file, folder or ZIM archive. Repeatable. Without --source, nothing goes online.",
    ),
    click.option("--since", metavar="YYYY-MM-DD", help="Only what was published on or after this day."),
    click.option("--until", metavar="YYYY-MM-DD", help="Only what was published on or before this day."),
    click.option("--site", "sites", multiple=True, metavar="DOMAIN", help="Search only this site. Repeatable."),
    click.option(
        "--exclude-site", "exclude_sites", multiple=True, metavar="DOMAIN", help="Leave this site out. Repeatable."
    ),
    allow_host,
)

budget_options = _all(
    click.option("--max-steps", type=click.IntRange(1), help="Model calls that offer tools."),
    click.option("--max-seconds", type=click.FloatRange(0, min_open=True), help="Time for the whole run."),
    click.option("--max-tokens", type=click.IntRange(1), help="Tokens in and out, all calls together."),
    click.option("--max-cost", type=click.FloatRange(0, min_open=True), help="US dollars, where the price is known."),
)

run_options = _all(
    click.option(
        "--mode",
        type=click.Choice(list(QUESTION_MODES), case_sensitive=False),
        help=f"Default: {DEFAULT_MODE}.",
    ),
    model,
    click.option("--dialect", type=click.Choice(["tools", "text"]), help="text is for a model that cannot call tools."),
    source_options,
    budget_options,
    click.option("--words", type=click.IntRange(20), help="About how long the answer should be."),
    click.option("--language", metavar="NAME", help="The answer's language. Default: the question's."),
    click.option("--branches", type=click.IntRange(1), help="Deep and team: sub-questions. Default: 4."),
    click.option("--branch-steps", type=click.IntRange(1), help="Deep and team: steps for each. Default: 5."),
    click.option(
        "--roles",
        metavar="FILE",
        type=click.File("rb"),
        callback=_roles,
        help="Team: a TOML file of roles to add or change.",
    ),
)

output_options = _all(
    as_json,
    click.option(
        "--events", "as_events", is_flag=True, help="Print the run's events as they happen, one JSON object a line."
    ),
)


def read_text(file: IO[bytes] | None = None) -> str:
    """All of a file, or of standard input, however it was saved."""
    from quoth.readers.decoding import decode

    data = (file or sys.stdin.buffer).read(MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise click.UsageError(f"The input is over {MAX_INPUT_BYTES // 1_000_000} MB long. Pass documents with --docs.")
    return decode(data)
