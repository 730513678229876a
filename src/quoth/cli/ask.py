"""The commands that execute a run: `ask`, `verify` and `resume`."""

from collections.abc import AsyncGenerator, Callable
from typing import TYPE_CHECKING, Any, NoReturn

import click

from quoth.cli import options
from quoth.cli.interactive import offer_setup
from quoth.cli.output import at_terminal

if TYPE_CHECKING:
    from quoth.researcher import Researcher
    from quoth.runs.events import Event


@click.command(short_help="Research a question. This is the default command.")
@click.argument("question", nargs=-1, required=True)
@options.run_options
@click.option("--session", metavar="NAME", help="Follow-up questions inherit this conversation.")
@click.option("--review-plan", is_flag=True, help="Deep and team: approve or edit the plan before the research.")
@options.output_options
@click.option("--debug", is_flag=True, help="Show each prompt and reply.")
def ask(question: tuple[str, ...], as_json: bool, as_events: bool, **run_options: Any) -> None:
    """Research QUESTION and give an answer whose every claim is checked. With -, read it from standard input.

    Exit status: 0 answered, 1 failed, 2 wrong call or setting, 3 partial or no evidence, 130 stopped.
    """
    if run_options["review_plan"] and not at_terminal():
        raise click.UsageError("--review-plan needs a terminal to ask in.")
    if not run_options["model"] and not (as_json or as_events):
        offer_setup()
    text = options.read_text() if question == ("-",) else " ".join(question)
    _run(lambda researcher: researcher.stream(text, **run_options), as_json, as_events)


@click.command(short_help="Check anybody's report against the sources that it cites.")
@click.argument("report")
@options.model
@click.option("--docs", multiple=True, metavar="PATH", help="Cited files outside the report's folder that may be read.")
@options.allow_host
@options.budget_options
@options.output_options
def verify(report: str, as_json: bool, as_events: bool, **run_options: Any) -> None:
    """Give each claim of REPORT (Markdown, HTML, PDF or DOCX; a file or a URL) a verdict and its passage.

    Exit status 3 means that some claim does not hold or could not be checked.
    """
    _run(lambda researcher: researcher.verify(report, **run_options), as_json, as_events)


@click.command(short_help="Resume a run that was stopped, failed or reached a limit.")
@click.argument("run")
@options.model
@options.budget_options
@options.output_options
def resume(run: str, as_json: bool, as_events: bool, **changes: Any) -> None:
    """Resume RUN, repeating no finished call.

    After a limit, it gets the same budget again. A limit given here is the new total, including what was spent.
    """
    _run(lambda researcher: researcher.resume(run, **changes), as_json, as_events)


def _run(start: Callable[["Researcher"], AsyncGenerator["Event"]], as_json: bool, as_events: bool) -> NoReturn:
    from quoth.cli.watching import exit_status, watch
    from quoth.researcher import Researcher

    researcher = Researcher()
    raise SystemExit(exit_status(watch(researcher, start(researcher), as_json=as_json, as_events=as_events)))


COMMANDS = ask, verify, resume
