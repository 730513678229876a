"""Following a run to its end, in whichever form of output was asked for."""

import asyncio
import contextlib
import sys
import time
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING

from quoth.cli.output import at_terminal, complain, say_json
from quoth.cli.plain import PlainProgress, print_plain
from quoth.cli.progress import ProgressView
from quoth.errors import ConfigError
from quoth.report import summary
from quoth.runs.events import Event, Finished, Planned
from quoth.runs.journal import Journal
from quoth.runs.result import Result
from quoth.runs.spending import monthly_usage
from quoth.settings import Settings

if TYPE_CHECKING:
    from quoth.researcher import Researcher

EXIT_STATUSES = {"answered": 0, "queued": 0, "running": 0, "failed": 1, "partial": 3, "no_evidence": 3, "stopped": 130}


def exit_status(result: Result) -> int:
    return EXIT_STATUSES[result.status]


def watch(
    researcher: "Researcher", events: AsyncGenerator[Event], *, as_json: bool = False, as_events: bool = False
) -> Result:
    """Show a run as it goes, and then its result."""
    result = asyncio.run(follow(researcher, events, _EventLines() if as_events else progress_view()))
    if not as_events:
        show_result(result, as_json=as_json)
    show_footer(result, researcher.settings, for_people=not (as_json or as_events))
    return result


async def follow(researcher: "Researcher", events: AsyncGenerator[Event], view: ProgressView) -> Result:
    """Ctrl-C cancels this task. The run is then stopped, and followed on to its `finished` event."""
    run = None

    async def read() -> Result:
        nonlocal run
        async with contextlib.aclosing(events):
            async for event in events:
                run = event.run
                view.show(event)
                if isinstance(event, Planned) and event.awaiting_approval:
                    view.close()
                    await _review(researcher, event)
        assert isinstance(event, Finished)
        return event.result

    with contextlib.closing(view):
        reading = asyncio.create_task(read())
        try:
            return await asyncio.shield(reading)
        except asyncio.CancelledError:
            if run is None:
                raise
            await researcher.stop(run)
            return await reading


async def _review(researcher: "Researcher", plan: Planned) -> None:
    if not at_terminal():
        raise ConfigError(f"The plan needs a terminal to be reviewed in. From one, run: quoth resume {plan.run}")
    from quoth.cli.plan_review import review

    if decision := await review(plan):
        await researcher.approve(plan.run, *decision)
    else:
        await researcher.stop(plan.run)


def show_footer(result: Result, settings: Settings, *, for_people: bool) -> None:
    if result.error:
        complain(result.error)
    if for_people:
        with contextlib.closing(Journal(settings)) as journal:
            totals = monthly_usage(journal, time.strftime("%Y-%m"))
        for line in filter(None, (summary.month_line(totals), summary.next_step(result))):
            print(line, file=sys.stderr)


def progress_view() -> ProgressView:
    if not sys.stderr.isatty():
        return PlainProgress()
    from quoth.cli.live import LiveProgress

    return LiveProgress()


def show_result(result: Result, *, as_json: bool) -> None:
    if as_json:
        say_json(result.model_dump_json())
    elif sys.stdout.isatty():
        from quoth.cli.pretty import print_pretty

        print_pretty(result)
    else:
        print_plain(result)


class _EventLines:
    def show(self, event: Event) -> None:
        say_json(event.model_dump_json())

    def close(self) -> None:
        pass
