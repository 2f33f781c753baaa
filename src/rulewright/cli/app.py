"""The tree of commands."""

import typer

from rulewright.cli import dice

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def root() -> None:
    """Play tabletop role-playing games by the book, with the odds in view."""


dice.register(app)
