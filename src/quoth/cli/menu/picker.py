"""Picking a run with the arrow keys, or by typing words of its question. Only the rows on screen are drawn."""

from collections.abc import Sequence
from functools import partial

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from rich.cells import cell_len, set_cell_size

from quoth.characters import shorten
from quoth.cli.output import harmless
from quoth.cli.prompts import PromptCancelled, run_prompt, stderr_output
from quoth.runs.history import RunSummary

ROWS = 12
WIDE_SCREEN = 72
STATUS_ICONS = {"answered": "✓", "failed": "✗", "stopped": "■", "running": "▸", "queued": "…"}


class Picker:
    """It keeps its search and its place from one `pick` to the next."""

    def __init__(self) -> None:
        self._runs: Sequence[RunSummary] = ()
        self._matches: Sequence[RunSummary] = ()
        self._selected = 0
        self._search = Buffer(multiline=False, on_text_changed=lambda _: self._filter(0))
        self._screen = stderr_output()

    async def pick(self, runs: Sequence[RunSummary]) -> RunSummary:
        self._runs = runs
        self._filter(self._selected)
        search = BufferControl(self._search, [BeforeInput([("bold", "Search: ")])])
        rows = Window(FormattedTextControl(self._rows), dont_extend_height=True)
        layout = Layout(HSplit([Window(search, height=1), rows]))
        return await run_prompt(
            Application[RunSummary](layout, key_bindings=self._keys(), erase_when_done=True, output=self._screen)
        )

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        for key, step in {"up": -1, "down": 1, "pageup": -ROWS, "pagedown": ROWS}.items():
            keys.add(key)(partial(self._move, step))
        for key in ("escape", "c-c", "c-d"):
            keys.add(key, eager=True)(lambda event: event.app.exit(exception=PromptCancelled()))
        keys.add("enter")(self._accept)
        return keys

    def _move(self, step: int, event: KeyPressEvent) -> None:
        self._go_to(self._selected + step)

    def _accept(self, event: KeyPressEvent) -> None:
        if self._matches:
            event.app.exit(result=self._matches[self._selected])

    def _filter(self, place: int) -> None:
        self._matches = self._runs
        for word in self._search.text.casefold().split():
            self._matches = [run for run in self._matches if word in run.question.casefold() or word == run.run]
        self._go_to(place)

    def _go_to(self, place: int) -> None:
        self._selected = max(0, min(place, len(self._matches) - 1))

    def _rows(self) -> StyleAndTextTuples:
        height, width = self._screen.get_size()
        count = max(1, min(ROWS, height - 3))
        first = self._selected // count * count
        lines: StyleAndTextTuples = [
            (
                "reverse" if place == self._selected else "",
                _row(run, width - 1, is_selected=place == self._selected) + "\n",
            )
            for place, run in enumerate(self._matches[first : first + count], first)
        ]
        position = f"{self._selected + 1:,} of {len(self._matches):,}" if self._matches else "No run matches"
        return [*lines, ("italic", f"{position} · ↑↓ Enter Esc")]


def _row(run: RunSummary, width: int, *, is_selected: bool) -> str:
    when = run.created_at.astimezone()
    if width >= WIDE_SCREEN:
        facts = f"{when:%Y-%m-%d %H:%M}  {run.mode:<8}  {run.status.replace('_', ' '):<11} "
    else:
        facts = f"{when:%m-%d} {STATUS_ICONS.get(run.status, '?')}"
    row = f"{'»' if is_selected else ' '} {facts} {shorten(harmless(run.question), width)}"
    return row if cell_len(row) <= width else set_cell_size(row, width - 1) + "…"
