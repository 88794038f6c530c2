"""The commands that check, rebuild, back up and erase."""

import typer


def register(app: typer.Typer) -> None:
    pass
