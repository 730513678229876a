"""Rows and columns on a terminal of any width, or in a pipe."""

import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from quoth.cli.output import harmless, say

if TYPE_CHECKING:
    from quoth.runs.refreshed import Refreshed, RefreshedClaim

LAST_COLUMN_WIDTH = 24
NOTHING_TO_REFRESH = "No claim of that run rests on a page or a file."


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Only the last column holds text from outside. It is cut to fit, or where room is short gets a line of its own."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(len, column)) for column in zip(columns, *rows, strict=True)]
    screen = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for *cells, last in (columns, *rows):
        start = "".join(cell.ljust(width + 2) for cell, width in zip(cells, widths, strict=False))
        if screen - len(start) < LAST_COLUMN_WIDTH:
            say(" ".join(filter(None, cells)))
            start = "  "
        last, room = " ".join(harmless(last).split()), screen - len(start)
        say(start + (last if cell_len(last) <= room else set_cell_size(last, room - 1) + "…"))


def print_changes(refreshed: "Refreshed") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(highlight=False)
    for claim in refreshed.claims:
        style = "bold red" if claim.state != "holding" else "green" if claim.verdict == "supported" else "yellow"
        console.print(Text.assemble((f"{_state(claim)}: ", style), harmless(claim.text)), soft_wrap=True)
        for change in claim.changes:
            table = Table(box=box.SIMPLE_HEAD, expand=True)
            for title in (f"Then ({change.old.read_at[:10]})", "Now"):
                table.add_column(title, ratio=1, overflow="fold")
            then, now = (
                Text.assemble(*((harmless(each.text), "bold reverse" if each.differs else "") for each in side))
                for side in (change.then, change.now)
            )
            table.add_row(then, now or Text(harmless(change.reason)))
            source = "The calculation, run again" if change.old.kind == "calculation" else change.old.url
            console.print(Text(f"  {harmless(source)}", "blue"), soft_wrap=True)
            console.print(table)
    tally = Counter(map(_state, refreshed.claims))
    say(", ".join(f"{number} {state}" for state, number in tally.items()) or NOTHING_TO_REFRESH)


def _state(claim: "RefreshedClaim") -> str:
    """A source that has not changed says nothing for a claim that was never found to be supported."""
    if claim.state != "holding" or claim.verdict == "supported":
        return claim.state
    return f"unchanged ({'not judged' if claim.verdict == 'unchecked' else claim.verdict})"
