"""The command that trains a transfer model."""

from pathlib import Path
from typing import Annotated

import typer

import ringtrace
from ringtrace.cli.options import WorkspaceOption, chosen_workspace
from ringtrace.cli.terminal import deliver, progress_bars, say


def train_transfers(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", help="Statements or tables of normal transfers.", readable=False),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the model.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Learn what normal transfers are like, to flag those in any workspace."""
    refusals: list[object] = []
    try:
        with progress_bars() as progress:
            figures = ringtrace.train_transfers(
                paths, out, workspace=chosen_workspace(context), on_refusal=refusals.append, progress=progress
            )
    finally:
        for refusal in refusals:
            say(f"Refused: {refusal}")
    deliver(figures, None)
    say(f'Saved the model. To use it, add --transfer-model "{out}" to ingest or rescore.')
    raise typer.Exit(bool(refusals))
