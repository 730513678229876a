"""Shell completion."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from quoth.cli.output import harmless
from quoth.cli.runs import history_of, open_journal
from quoth.errors import QuothError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

RUNS_OFFERED = 30


@click.command(short_help="Print the script that completes quoth's commands in a shell.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell.

    \b
    bash, in ~/.bashrc:  eval "$(quoth completion bash)"
    zsh, in ~/.zshrc:    eval "$(quoth completion zsh)"
    fish, once:          quoth completion fish > ~/.config/fish/completions/quoth.fish
    """
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "quoth", "_QUOTH_COMPLETE", f"{shell}_source")


class RunName(click.types.StringParamType):
    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        from quoth.characters import shorten

        try:
            with open_journal() as journal:
                runs = {each.run: each.question for each in history_of(journal).recent(RUNS_OFFERED)}
        except QuothError:
            runs = {}  # The command itself will say what is wrong, where it does not garble the line being typed.
        return [
            CompletionItem(name, help=shorten(harmless(question), 60))
            for name, question in ({"last": "The newest run"} | runs).items()
            if name.startswith(incomplete)
        ]


def complete_runs(commands: Iterable[click.Command]) -> None:
    for command in commands:
        for parameter in command.params:
            if parameter.name == "run":
                parameter.type = RunName()


COMMANDS = (completion,)
