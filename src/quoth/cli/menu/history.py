"""The menu's history and logs."""

import contextlib
from collections.abc import AsyncGenerator

from quoth.characters import shorten
from quoth.cli.menu.picker import Picker
from quoth.cli.output import complain
from quoth.cli.prompts import PromptCancelled, choose, interruptible, print_message
from quoth.cli.watching import follow, progress_view, show_footer, show_result
from quoth.report import summary
from quoth.researcher import Researcher
from quoth.runs.events import Event, Text
from quoth.runs.history import History, RunSummary
from quoth.runs.journal import Journal
from quoth.runs.result import Result

RECENT_LOGS = 50


async def show_run(researcher: Researcher, events: AsyncGenerator[Event]) -> Result:
    result = await interruptible(follow(researcher, events, progress_view()))
    show_result(result, as_json=False)
    show_footer(result, researcher.settings, for_people=True)
    return result


class HistoryMenu:
    def __init__(self, researcher: Researcher, journal: Journal) -> None:
        self._researcher = researcher
        self._history = History(journal)

    async def browse(self) -> None:
        """Until the user goes back, or a run is started."""
        picker = Picker()
        while True:
            run = await self._pick(picker, None)
            with contextlib.suppress(PromptCancelled):
                events = await self._run_menu(run)
                break
        await show_run(self._researcher, events)

    async def logs(self) -> None:
        self._show_log(self._history.result((await self._pick(Picker(), RECENT_LOGS)).run))

    async def _pick(self, picker: Picker, limit: int | None) -> RunSummary:
        if not (runs := self._history.recent(limit)):
            print_message("There are no runs yet.")
            raise PromptCancelled
        run = await picker.pick(runs)
        print_message(shorten(run.question, 300), "bold")
        return run

    async def _run_menu(self, run: RunSummary) -> AsyncGenerator[Event]:
        """Shows the run until the user starts it anew, which gives its events, or goes back."""
        result = self._history.result(run.run)
        steps = ["Open", "Show the log", "Run again", *["Resume"] * bool(summary.next_step(result)), "Back"]
        while True:
            match await choose(f"Run {run.run}, {result.status.replace('_', ' ')}:", {step: step for step in steps}):
                case "Open":
                    show_result(result, as_json=False)
                    _show_error(result)
                case "Show the log":
                    self._show_log(result)
                case "Run again":
                    return self._rerun(run.run)
                case "Resume":
                    return self._researcher.resume(run.run)
                case _:
                    raise PromptCancelled

    def _rerun(self, run: str) -> AsyncGenerator[Event]:
        """With the same options, and in the same session, without which a follow-up would make no sense."""
        request = self._history.request(run)
        options = request.model_dump(exclude={"question", "earlier"})
        options["review_plan"] = request.mode_spec.has_plan
        return self._researcher.stream(request.question, **options)

    def _show_log(self, result: Result) -> None:
        with contextlib.closing(progress_view()) as view:
            for event in self._history.events(result.run):
                if not isinstance(event, Text):
                    view.show(event)
        print_message(f"{summary.verdict_line(result)} · {summary.usage_line(result)}", "dim")
        _show_error(result)


def _show_error(result: Result) -> None:
    if result.error:
        complain(result.error)
