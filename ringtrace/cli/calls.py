"""The commands that take evidence in and score it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ringtrace
from records.errors import RingtraceError
from ringtrace.cli.contents import contents
from ringtrace.cli.options import (
    ModelOption,
    OutOption,
    PathsArgument,
    WorkspaceOption,
    chosen_workspace,
    opened,
)
from ringtrace.cli.terminal import counted, deliver, passwords, progress_bars, say, say_unread

if TYPE_CHECKING:
    from ingest.readers import Refusal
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
    with opened(context) as target:
        outcome = target.ingest(
            paths, model=model, transfer_model=transfer_model, password=passwords(), minimal=minimal
        )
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


def classify(
    context: typer.Context,
    paths: PathsArgument,
    model: ModelOption = None,
    turns: Annotated[bool, typer.Option("--turns", help="Give each call's score turn by turn.")] = False,
    out: OutOption = None,
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,  # for its saved layouts
) -> None:
    """Score calls, and store nothing."""
    if out and out.exists() and any(path.exists() and path.samefile(out) for path in paths):
        raise RingtraceError(f"{out} is one of the inputs. Give --out another name.")
    refusals: list[Refusal] = []
    skipped: list[Refusal] = []
    with progress_bars() as progress:
        scored = ringtrace.classify(
            paths,
            model=model,
            turns=turns,
            workspace=chosen_workspace(context),
            password=passwords(),
            on_refusal=refusals.append,
            on_skip=skipped.append,
            progress=progress,
        )
    say_unread(refusals, skipped)
    if scored.height or not refusals:  # when nothing could be read, an earlier --out file is worth more
        deliver(scored, out)
    raise typer.Exit(bool(refusals))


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
