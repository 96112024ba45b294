"""The command groups that each command module adds itself to."""

import typer

app = typer.Typer(
    name="qie",
    help="Chinese words and four-character idiomatic expressions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
train = typer.Typer(help="The training steps that project.yml runs.", no_args_is_help=True)
app.add_typer(train, name="train")
