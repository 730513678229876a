"""A run as it goes, on a terminal: its steps scroll by above a part that is redrawn."""

import functools

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.segment import Segment
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from quoth.characters import shorten
from quoth.cli.output import harmless
from quoth.cli.progress import amount, describe, speaker
from quoth.runs import events
from quoth.runs.events import Event

STYLES = {
    "Thought": "magenta",
    "Action": "cyan",
    "Observation": "green",
    "Gap": "yellow",
    "Note": "yellow",
    "Revised": "yellow",
}
STATUS_SIGNS = {"waiting": ("·", "dim"), "working": ("▸", "cyan"), "done": ("✓", "green"), "failed": ("✗", "red")}
NARROW = 60
DOING = {"action": "Looking", "text": "Writing and checking"}


class LiveProgress:
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False)
        # These are replaced, never changed in place: the drawing thread reads them.
        self._draft = ""
        self._bars: dict[str, events.Progress] = {}
        self._agents: dict[str, tuple[str, str]] = {}
        self._spinner = Spinner("dots", "Starting", style="dim")
        self._live = Live(self, console=self._console, transient=True, refresh_per_second=10, redirect_stdout=False)

    def show(self, event: Event) -> None:
        self._live.start()
        lines, agent = list(describe(event)), speaker(event)
        match event:
            case events.Text(text=text):
                self._draft += text
            case events.Retracted():
                self._draft = ""
            case events.Progress(task=task):
                self._bars = {name: bar for name, bar in (self._bars | {task: event}).items() if bar.done < bar.total}
            case events.AgentStatus(status=status, task=task):
                self._agents = self._agents | {agent: (status, task)}
            case events.Thought() | events.Action() | events.Observation() if agent in self._agents:
                self._agents = self._agents | {agent: ("working", lines[0][1])}
        self._spinner.update(text=Text(DOING.get(event.type, "Thinking"), "dim"))
        for label, text in lines:
            self._print(label, agent, text)

    def close(self) -> None:
        """The next event opens it again, so it can make way for a prompt."""
        self._live.stop()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self._draft:
            # Only the end of a long draft: what has scrolled off the screen cannot be redrawn.
            draft = _drawn_draft(self._draft[-4000:])
            lines = console.render_lines(draft, options.update(height=None), pad=False)
            for line in [[], *lines[-max(1, console.height - len(self._agents) - 4) :]]:
                yield from (*line, Segment.line())
        for bar in self._bars.values():
            row = Table.grid(padding=(0, 1))
            row.add_row(Text(bar.task), ProgressBar(bar.total, bar.done, width=24), amount(bar))
            yield row
        for agent, (status, doing) in self._agents.items():
            sign, style = STATUS_SIGNS[status]
            parts = (f"{sign} {agent:<13} {status:<8}", style), (f" {shorten(harmless(doing), 200)}", "dim")
            yield Text.assemble(*parts, no_wrap=True, overflow="ellipsis")
        yield self._spinner

    def _print(self, label: str, agent: str, text: str) -> None:
        style = f"bold {STYLES.get(label, 'dim')}"
        who = agent and agent + ("\n" if "\n" in text else " ")
        words = Text.assemble((who, "blue"), (harmless(text), "dim" if label == "Observation" else ""))
        if self._console.width < NARROW:
            self._console.print(Text.assemble((f"{label} ", style), words), overflow="fold")
            return
        line = Table.grid(padding=(0, 1))
        line.add_column(min_width=11, style=style)
        line.add_column(overflow="fold")
        line.add_row(label, words)
        self._console.print(line)


@functools.lru_cache(1)
def _drawn_draft(draft: str) -> RenderableType:
    """Its citations have no numbers yet: those of the checked answer stand for sources, and these for passages."""
    from quoth.answer.parsing import parse
    from quoth.cli.drawing import draw_blocks

    return draw_blocks(parse(draft, is_draft=True))
