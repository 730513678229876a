"""The commands for past and live runs. Only `refresh` and `forget` load the research code."""

import contextlib
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from quoth.cli import options
from quoth.cli.output import complain, say, say_json

if TYPE_CHECKING:
    from quoth.runs.history import History
    from quoth.runs.journal import Journal
    from quoth.runs.spending import MonthUsage

RUNS_LISTED = 20


@contextlib.contextmanager
def open_journal() -> Iterator["Journal"]:
    from quoth.runs.journal import Journal
    from quoth.settings import Settings

    with contextlib.closing(Journal(Settings.load())) as journal:
        yield journal


def history_of(journal: "Journal") -> "History":
    from quoth.runs.history import History

    return History(journal)


@click.command(short_help="List past and live runs.")
@click.argument("words", nargs=-1)
@click.option(
    "--limit", type=click.IntRange(0), help="How many, newest first; 0 for all. Default: 20, or all with --json."
)
@click.option("--session", metavar="NAME", help="Only this session's.")
@options.as_json
def history(words: tuple[str, ...], limit: int | None, session: str | None, as_json: bool) -> None:
    """List runs, or those whose question holds all of WORDS."""
    from quoth.cli.tables import print_table
    from quoth.evidence.document import well_formed

    if limit is None and not as_json:
        limit = RUNS_LISTED
    with open_journal() as journal:
        found = history_of(journal).recent(limit or None, well_formed(" ".join(words)), session)
    if as_json:
        for run in found:
            say_json(run.model_dump_json())
    elif found:
        rows = [
            (run.run, f"{run.created_at.astimezone():%Y-%m-%d %H:%M}", run.mode, run.status, run.question)
            for run in found
        ]
        print_table(("Run", "When", "Mode", "Status", "Question"), rows)
    else:
        complain("No run matches." if words or session else "There are no runs yet.")


@click.command(short_help="Show a run's result again.")
@click.argument("run")
@click.option("--steps", is_flag=True, help="Show its thoughts, actions and observations first.")
@options.output_options
def show(run: str, steps: bool, as_json: bool, as_events: bool) -> None:
    """Show RUN: an id, the start of one, or `last`."""
    from quoth.cli.plain import PlainProgress
    from quoth.cli.watching import show_result
    from quoth.runs.workspace import with_local_files

    with open_journal() as journal:
        runs = history_of(journal)
        result = with_local_files(journal, runs.result(runs.find(run).run))
        events = runs.events(result.run) if steps or as_events else []
    view = PlainProgress()
    for event in events:
        if as_events:
            say_json(event.model_dump_json())
        else:
            view.show(event)
    if not as_events:
        show_result(result, as_json=as_json)
    if result.error:
        complain(result.error)


@click.command(short_help="Stop a live run, whichever process has it.")
@click.argument("run")
@options.as_json
def stop(run: str, as_json: bool) -> None:
    """Stop RUN. `quoth resume` can continue it."""
    from quoth.runs.control import stop_and_wait

    with open_journal() as journal:
        if not stop_and_wait(journal, run := history_of(journal).find(run).run):
            raise click.ClickException(f"Run {run} was told to stop, but its process has not answered.")
        summary = history_of(journal).find(run)
    _print(summary.model_dump(mode="json"), f"Run {run}: {summary.status.replace('_', ' ')}.", as_json)


@click.command(short_help="Send a message to a live run's agents.")
@click.argument("run")
@click.argument("message", nargs=-1, required=True)
def steer(run: str, message: tuple[str, ...]) -> None:
    """Every agent of RUN gets MESSAGE at its next step."""
    from quoth.runs.control import send
    from quoth.runs.journal import UserMessage

    with open_journal() as journal:
        send(journal, run := history_of(journal).find(run).run, UserMessage(kind="steer", text=" ".join(message)))
    say(f"Sent to run {run}.")


@click.command(short_help="Delete a run and its evidence, or clear a session.")
@click.argument("run", required=False)
@click.option("--session", metavar="NAME", help="Clear this session's memory. Its runs stay in the history.")
@options.as_json
def forget(run: str | None, session: str | None, as_json: bool) -> None:
    """Delete RUN with its passages, its files, and the cached text that only it used."""
    if bool(run) == bool(session):
        raise click.UsageError("Name either a RUN or a --session.")
    from quoth.researcher.forgetting import forget
    from quoth.runs.sessions import clear_session
    from quoth.settings import Settings

    with open_journal() as journal:
        if run:
            forget(journal, Settings.load(), run := history_of(journal).find(run).run)
            _print({"run": run}, f"Run {run} is deleted.", as_json)
        elif session:
            turns = clear_session(journal, session)
            _print({"session": session, "turns": turns}, f"Session {session} is cleared ({turns} in it).", as_json)


@click.command(short_help="Read a run's sources again and say which claims no longer hold.")
@click.argument("run")
@options.allow_host
@options.as_json
def refresh(run: str, allow_hosts: tuple[str, ...], as_json: bool) -> None:
    """Report each claim of RUN as holding, changed, gone or unreachable. It needs no model.

    Exit status: 0 if all hold, 3 if some do not.
    """
    import asyncio

    from quoth.cli.tables import print_changes
    from quoth.researcher import Researcher

    refreshed = asyncio.run(Researcher().refresh(run, allow_hosts))
    if as_json:
        say_json(refreshed.model_dump_json())
    else:
        print_changes(refreshed)
    raise SystemExit(0 if {claim.state for claim in refreshed.claims} == {"holding"} else 3)


@click.command(short_help="Searches, tokens and cost by month.")
@options.as_json
def usage(as_json: bool) -> None:
    """What each model and search service was used for, month by month."""
    from quoth.cli.tables import print_table
    from quoth.runs.spending import monthly_usage

    with open_journal() as journal:
        totals = monthly_usage(journal)
    if as_json:
        for each in totals:
            say_json(each.model_dump_json())
    elif totals:
        rows = list(map(_usage_row, totals))
        print_table(("Month", "Searches", "Calls", "Tokens in", "Tokens out", "Cost", "Service"), rows)
    else:
        complain("Nothing has been used yet.")


def _usage_row(total: "MonthUsage") -> tuple[str, ...]:
    numbers = total.searches, total.model_calls, total.input_tokens, total.output_tokens
    cells = (f"{number:,}" if number else "" for number in numbers)
    cost = "unknown" if total.cost is None else f"${total.cost:.4f}"
    return total.month, *cells, cost if total.model_calls else "", total.service


def _print(fields: dict[str, object], sentence: str, as_json: bool) -> None:
    if as_json:
        say_json(json.dumps(fields, ensure_ascii=False))
    else:
        say(sentence)


COMMANDS = history, show, stop, steer, forget, refresh, usage
