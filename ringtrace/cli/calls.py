"""The commands that take evidence in and score it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ringtrace.cli.contents import contents
from ringtrace.cli.options import (
    ModelOption,
    PathsArgument,
    WorkspaceOption,
    opened,
)
from ringtrace.cli.terminal import counted, passwords, say, say_unread

if TYPE_CHECKING:
    from ringtrace.money import Booked

MOST_NOTICES = 20

TransferModelOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A model from `train transfers`. It stays in force in this workspace."),
]


def ingest(
    context: typer.Context,
    paths: PathsArgument,
    model: ModelOption = None,
    transfer_model: TransferModelOption = None,
    minimal: Annotated[
        bool, typer.Option("--minimal", help="Make a workspace that keeps no words, names or originals.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Store and score calls, bank statements, tables of transfers and victims' reports."""
    try:
        with opened(context) as target:
            outcome = target.ingest(
                paths, model=model, transfer_model=transfer_model, password=passwords(), minimal=minimal
            )
    except KeyboardInterrupt:
        say("Stopped. What was stored stays: run this again to finish.")
        raise
    say_unread(outcome.refusals, outcome.skipped)
    for notice in outcome.notices[:MOST_NOTICES]:
        say(f"Notice: {notice}")
    if (more := len(outcome.notices) - MOST_NOTICES) > 0:
        say(f"And {more:,} more: `ringtrace export notices` lists them.")
    if has_money := outcome.transfers.rows or outcome.transfers.reports:
        say(_booked(outcome.transfers))
    if outcome.added or outcome.known or not has_money:
        say(f"Added {counted(outcome.added, 'call')}; {outcome.known:,} already stored.")
    say(contents(target))
    raise typer.Exit(bool(outcome.refusals))


def rescore(
    context: typer.Context,
    model: ModelOption = None,
    transfer_model: TransferModelOption = None,
    refit: Annotated[
        bool, typer.Option("--refit", help="Drop a transfer model that was given earlier.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Score the stored calls again from the graph, and the transfers with a newly fitted mixture."""
    with opened(context) as target:
        target.rescore(model=model, transfer_model=transfer_model, refit=refit)
    say(f"Scored everything again. {contents(target)}")


def _booked(booked: "Booked") -> str:
    return (
        f"Read {counted(booked.rows, 'row')} and {counted(booked.reports, 'report')}: "
        f"{counted(booked.added, 'new transfer')}, {booked.known:,} already known. Of their transfers, "
        f"{booked.inferred:,} inferred, {booked.flagged:,} flagged, {booked.not_scored:,} not scored."
    )
