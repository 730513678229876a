"""The list of commands, and how errors become exit statuses."""

import sys
from typing import TYPE_CHECKING, Any

import click

from quoth import __version__
from quoth.cli import ask, batch, completion, doctor, evaluation, export, interactive, lookup, runs, serve, trust
from quoth.cli.output import at_terminal, complain
from quoth.errors import ConfigError, QuothError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class App(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`quoth "QUESTION"` is `quoth ask "QUESTION"`, and bare `quoth` on a terminal is `quoth menu`."""
        is_completing = ctx.resilient_parsing
        if args and args[0] not in (*self.commands, "-h", "--help", "--version"):
            if not is_completing:
                self._refuse_misspelt_command(args[0])
            args = ["ask", *args]
        elif not args and not is_completing and at_terminal() and sys.stdout.isatty():
            args = ["menu"]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """The options of `ask` may come first, too."""
        items = [*super().shell_complete(ctx, incomplete), *ask.ask.shell_complete(ctx, incomplete)]
        return list({item.value: item for item in items}.values())

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except QuothError as error:
            complain(str(error))
            ctx.exit(2 if isinstance(error, ConfigError) else 1)
        except OSError as error:
            if isinstance(error, BrokenPipeError):  # click ends quietly on that.
                raise
            complain(str(error))
            ctx.exit(1)
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(130)

    def _refuse_misspelt_command(self, word: str) -> None:
        import difflib

        if word.isalpha() and word.islower() and (close := difflib.get_close_matches(word, self.commands, 1, 0.8)):
            raise click.UsageError(
                f"There is no command {word!r}. Did you mean {close[0]!r}? To research it: quoth ask {word}"
            )


@click.group(cls=App, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="quoth %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
    """A research agent that ties every claim to a stored passage and checks it.

    \b
      quoth "Why is the sky blue?"
      quoth "What notice period did we agree?" --docs contracts/
      quoth                (opens the menu)
    """
    if at_terminal() and context.invoked_subcommand not in ("trust", "completion"):
        trust.ask_about_env_file()


for module in (ask, lookup, runs, export, batch, evaluation, serve, interactive, trust, doctor, completion):
    for command in module.COMMANDS:
        app.add_command(command)
completion.complete_runs(app.commands.values())
