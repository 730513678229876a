"""Interactive prompts. They are drawn on standard error, and Ctrl-C always means "go back"."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Awaitable, Mapping
from pathlib import Path
from typing import TypeVar

import questionary
from prompt_toolkit.application import Application
from prompt_toolkit.output import Output, create_output
from rich.console import Console
from rich.text import Text

from quoth.cli.output import harmless

T = TypeVar("T")


class PromptCancelled(Exception):
    """The user left a prompt, or interrupted a wait. A KeyboardInterrupt would take the event loop down with it."""


async def interruptible(work: Awaitable[T]) -> T:
    """Ctrl-C cancels this work alone, where asyncio would cancel the whole program."""
    task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
    before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        await asyncio.wait([task])
    finally:
        signal.signal(signal.SIGINT, before)
    if task.cancelled():
        raise PromptCancelled
    return task.result()


def stderr_output() -> Output:
    return create_output(sys.stderr)


def print_message(text: str = "", style: str = "") -> None:
    Console(stderr=True, highlight=False).print(Text(harmless(text), style, overflow="fold"))


async def run_prompt(prompt: Application[T]) -> T:
    try:
        return await prompt.run_async()
    except (KeyboardInterrupt, EOFError):
        raise PromptCancelled from None


async def choose(message: str, choices: Mapping[str, T], default: T | None = None) -> T:
    """The value of the label that the user picks."""
    start = next((label for label, value in choices.items() if value == default and value is not None), None)
    prompt = questionary.select(message, list(choices), start, instruction=" ", output=stderr_output())
    return choices[await run_prompt(prompt.application)]


async def ask_text(message: str, default: str = "") -> str:
    given: str = await run_prompt(questionary.text(message, harmless(default), output=stderr_output()).application)
    return given.strip()


async def ask_secret(message: str) -> str:
    given: str = await run_prompt(questionary.password(message, output=stderr_output()).application)
    return _unquoted(given)


async def ask_path(message: str) -> Path | None:
    """None if the user gives none."""
    given = ""
    while given := _unquoted(await run_prompt(questionary.path(message, given, output=stderr_output()).application)):
        with contextlib.suppress(OSError, RuntimeError):  # Too long for a path, or in an unknown user's home.
            if (path := Path(given).expanduser()).exists():
                return path
        print_message("There is no such file or folder.", "red")
    return None


def _unquoted(given: str) -> str:
    """Quotes come along with a key that is pasted, and with a file that is dropped on the terminal."""
    return given.strip().strip("\"'")
