"""The command groups that each command module adds itself to."""

from typing import Any

import typer
from typer.core import TyperGroup


class Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for command in self.commands.values():  # wrap each summary, which would be cut short
            command.short_help = (command.help or "").partition("\n\n")[0]
        super().format_commands(ctx, formatter)


app = typer.Typer(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    name="qie",
    help="Chinese words and four-character idiomatic expressions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def group(name: str, summary: str) -> typer.Typer:
    commands = typer.Typer(cls=Commands, help=summary, no_args_is_help=True)
    app.add_typer(commands, name=name)
    return commands


train = group("train", "The training steps that project.yml runs.")
