"""The commands that read a workspace."""

from typing import Annotated

import typer

from ringtrace.cli.options import (
    OutOption,
    UncheckedOutOption,
    WorkspaceOption,
    check_out,
    log_reading,
    opened,
)
from ringtrace.cli.terminal import deliver

# Each is a method of Workspace too.
TABLES = {
    "calls": "Every call, with its score, ring and verdict.",
    "facts": "Every fact, with its qualifiers and quotation.",
    "identifiers": "Every phone, account, website, messenger id, app and amount that a call or report names.",
    "details": "Every persona, and every suspect, case number and place in a story.",
    "links": "Every link, with its strength and a reason that quotes both sides.",
    "rings": "Every ring, with its numbers of calls, victims and accounts.",
    "transfers": "Every transfer, with its score and the files and rows that tell of it.",
    "reports": "Every victim's report, and whether it has joined a row.",
    "accounts": "Every account, with its holder and the period that its statements cover.",
    "imports": "Every file that was given, and how many of its rows were stored, known or refused.",
    "refusals": "Every file and row that was refused or skipped, with its cause.",
    "notices": "Gaps in balances, and reports that need a look.",
}

export = typer.Typer(no_args_is_help=True)


@export.callback()
def _before_any_table(workspace: WorkspaceOption = None) -> None:
    """Write one of the workspace's tables."""


def _add_table(name: str, about: str) -> None:
    @export.command(name, help=about)
    def table(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
        with opened(context) as source:
            found = getattr(source, name)()
        log_reading(context, "export", source.path)
        deliver(found, out)


for _name, _about in TABLES.items():
    _add_table(_name, _about)


def query(
    context: typer.Context,
    cypher: Annotated[str | None, typer.Argument(metavar="CYPHER", help="One statement, in quotes.")] = None,
    saved: Annotated[str | None, typer.Option(metavar="NAME", help="Run a saved pattern instead.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Override a default of the saved pattern."),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the saved patterns and defaults.")] = False,
    out: UncheckedOutOption = None,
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
        with opened(context, graph=True) as source:
            check_out(out)
            table = source.query(cypher or "") if saved is None else source.saved_query(saved, overrides)
        log_reading(context, "query", source.path)
    deliver(table, out)
