"""The commands that manage who may use the web app."""

import typer


def register(app: typer.Typer) -> None:
    pass
