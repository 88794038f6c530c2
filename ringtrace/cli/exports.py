"""The commands that read a workspace."""

from typing import Annotated

import typer

from ringtrace.cli.options import OutOption, WorkspaceOption, opened
from ringtrace.cli.terminal import deliver

export = typer.Typer(no_args_is_help=True)


@export.callback()
def _before_any_table(workspace: WorkspaceOption = None) -> None:
    """Write one of the workspace's tables."""


@export.command()
def calls(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """Every call, with its score and verdict."""
    with opened(context) as source:
        table = source.calls()
    deliver(table, out)


@export.command()
def facts(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """Every fact, with its qualifiers and quotation."""
    with opened(context) as source:
        table = source.facts()
    deliver(table, out)


@export.command()
def transfers(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """Every transfer, with its score and the files and rows that tell of it."""
    with opened(context) as source:
        table = source.transfers()
    deliver(table, out)


@export.command()
def reports(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """Every victim's report, and whether it has joined a row."""
    with opened(context) as source:
        table = source.reports()
    deliver(table, out)


@export.command()
def accounts(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """Every account, with its holder and the period that its statements cover."""
    with opened(context) as source:
        table = source.accounts()
    deliver(table, out)


@export.command()
def notices(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """Gaps in balances, and reports that need a look."""
    with opened(context) as source:
        table = source.notices()
    deliver(table, out)


def query(
    context: typer.Context,
    cypher: Annotated[str | None, typer.Argument(metavar="CYPHER", help="One statement, in quotes.")] = None,
    saved: Annotated[str | None, typer.Option(metavar="NAME", help="Run a saved pattern instead.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=NUMBER", help="Override a default of the saved pattern."),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the saved patterns and defaults.")] = False,
    out: OutOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Run read-only Cypher, or a saved pattern, on the workspace's graph."""
    if (cypher is not None) + (saved is not None) + listing != 1:
        raise typer.BadParameter("Give one of CYPHER, --saved NAME and --list.")
    if settings and saved is None:
        raise typer.BadParameter("--set goes with --saved.")
    if listing:
        from ringtrace.saved import saved_queries

        table = saved_queries()
    else:
        overrides = dict(setting.partition("=")[::2] for setting in settings or [])
        with opened(context) as source:
            table = source.query(cypher or "") if saved is None else source.saved_query(saved, overrides)
    deliver(table, out)
