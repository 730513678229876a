"""The commands that ask questions. Without a terminal, nothing prompts."""

from typing import Any

import click

from quoth.cli import options
from quoth.cli.output import at_terminal


def offer_setup() -> None:
    """On first use, offer to take a key. Call it before the settings are loaded, and outside an event loop."""
    if not at_terminal():
        return
    from quoth.cli.stored_settings import is_first_use
    from quoth.settings import Settings

    if is_first_use(Settings.load()):
        import asyncio

        from quoth.cli.keys import welcome

        if not asyncio.run(welcome()):
            raise KeyboardInterrupt


@click.command(short_help="Open the menu, as bare `quoth` does.")
@options.model
@options.source_options
@options.budget_options
def menu(**defaults: Any) -> None:
    """Open the menu. The options are the defaults of its runs."""
    if not at_terminal():
        raise click.UsageError('The menu needs a terminal. From a script, run: quoth ask "QUESTION"')
    if not defaults["model"]:
        offer_setup()

    import asyncio

    from quoth.cli.menu.home import Menu

    asyncio.run(Menu(defaults).run())


@click.command(short_help="Store keys for models and search.")
def setup() -> None:
    """Take a key or an endpoint, try it, and store it where only you can read it."""
    from quoth.settings import Settings

    if not at_terminal():
        raise click.UsageError(
            "This needs a terminal to ask in. Without one, set variables such as OPENAI_API_KEY in the environment, "
            f"or write NAME=value lines in {Settings.load().config_file}."
        )

    import asyncio

    from quoth.cli.keys import change_keys

    asyncio.run(change_keys())


COMMANDS = menu, setup
