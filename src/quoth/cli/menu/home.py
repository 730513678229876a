"""The main menu. One `Researcher` serves it throughout, so the embedded model stays loaded between questions."""

import contextlib
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import click

from quoth import __version__
from quoth.cli.batch_view import run_batch
from quoth.cli.keys import change_keys
from quoth.cli.menu.history import HistoryMenu, show_run
from quoth.cli.prompts import PromptCancelled, ask_path, ask_text, choose, interruptible, print_message
from quoth.errors import QuothError
from quoth.plural import count
from quoth.researcher import Researcher
from quoth.researcher.options import Options
from quoth.runs.modes import DEFAULT_MODE, MODES, QUESTION_MODES
from quoth.runs.sessions import clear_session
from quoth.settings import Settings

Action = Callable[[], Awaitable[None]]

MODE_CHOICES = {f"{name.title()}: {mode.description}": name for name, mode in QUESTION_MODES.items()}


class Menu:
    def __init__(self, defaults: dict[str, Any]) -> None:
        self._defaults = defaults
        self._researcher = Researcher(**defaults)
        self._exit_stack = contextlib.AsyncExitStack()
        self._session = f"menu-{secrets.token_hex(4)}"
        self._mode = DEFAULT_MODE
        self._docs: list[Path] = []

    async def run(self) -> None:
        actions: dict[str, Action | None] = {
            "Ask a question": self._ask,
            "Run tasks from a file": self._run_tasks,
            "History": self._browse,
            "Recent logs": self._show_logs,
            "Change keys": self._change_keys,
            "Clear session memory": self._clear_session,
            "Exit": None,
        }
        print_message(f"quoth {__version__} · Ctrl-C goes back", "dim")
        async with self._exit_stack:
            await self._exit_stack.enter_async_context(self._researcher)
            with contextlib.suppress(PromptCancelled):
                while action := await choose("What next?", actions):
                    await _run_action(action)
                    print_message()

    async def _ask(self) -> None:
        self._mode = await choose("Mode:", MODE_CHOICES, self._mode)
        mode = MODES[self._mode]
        docs = await _documents() if mode.reads == "anything" else []
        question = await ask_text("Question:")
        if question and docs != self._docs:
            # What was read in private documents must not find its way into a later search of the web.
            self._docs = docs
            if await self._forget_turns():
                print_message("The documents have changed, so the session starts afresh.", "dim")
        options = Options(mode=self._mode, session=self._session, review_plan=mode.has_plan)
        while question:
            events = self._researcher.stream(question, **options | {"docs": tuple(docs)})
            if (await show_run(self._researcher, events)).status in ("stopped", "failed"):
                return
            print_message()
            question = await ask_text("Follow-up (Enter for the menu):")

    async def _run_tasks(self) -> None:
        if path := await ask_path("Task file:"):
            options = self._defaults | {"mode": await choose("Mode:", MODE_CHOICES, self._mode)}
            with path.open("rb") as file:
                await run_batch(self._researcher, file, options)

    async def _browse(self) -> None:
        async with self._researcher.services() as services:
            await HistoryMenu(self._researcher, services.journal).browse()

    async def _show_logs(self) -> None:
        async with self._researcher.services() as services:
            await HistoryMenu(self._researcher, services.journal).logs()

    async def _change_keys(self) -> None:
        await change_keys()
        if (settings := Settings.load()) != self._researcher.settings:
            await self._exit_stack.aclose()
            self._researcher = await self._exit_stack.enter_async_context(
                Researcher(settings=settings, **self._defaults)
            )

    async def _clear_session(self) -> None:
        turns = await self._forget_turns()
        print_message(f"Cleared {count(turns, 'question')} from the session. The history keeps its runs.")

    async def _forget_turns(self) -> int:
        async with self._researcher.services() as services:
            return clear_session(services.journal, self._session)


async def _documents() -> list[Path]:
    docs: list[Path] = []
    while path := await ask_path("More (Enter for none):" if docs else "Documents (Enter for none):"):
        docs.append(path)
    return docs


async def _run_action(action: Action) -> None:
    """Whatever goes wrong is shown, and the menu goes on."""
    try:
        await interruptible(action())
    except PromptCancelled:
        pass
    except (QuothError, click.ClickException, OSError) as error:
        print_message(str(error), "red")
    except Exception as error:  # noqa: BLE001 (shown to the user)
        print_message(f"A bug in quoth: {error!r}", "red")
