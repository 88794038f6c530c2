"""The commands about similar calls, links and rings."""

import typer


def register(app: typer.Typer) -> None:
    pass
