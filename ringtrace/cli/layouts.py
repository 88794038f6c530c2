"""The commands that teach a workspace an unknown table."""

from pathlib import Path
from typing import Annotated

import typer

from records.errors import RingtraceError
from ringtrace.cli.options import OutOption, WorkspaceOption, chosen_workspace
from ringtrace.cli.terminal import counted, deliver, passwords, say

ROWS_SHOWN = 5

layouts = typer.Typer(no_args_is_help=True)


@layouts.callback()
def _before_any_layout(workspace: WorkspaceOption = None) -> None:
    """Map the columns of an unknown table once."""


@layouts.command()
def add(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file in that layout.")],
    columns: Annotated[
        list[str],
        typer.Argument(
            metavar="ROLE=COLUMN", help="Such as at=일시 out=출금 in=입금 balance=잔액 name=상대."
        ),
    ],
    kind: Annotated[
        str, typer.Option(metavar="statement|transfers|reports|calls", help="What it holds.")
    ] = "statement",
    bank: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A statement's bank, by name or code.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="What to list it as.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Save a layout, and show the file's first rows as they are now read."""
    from ringtrace.layouts import add_layout

    mapping: dict[str, list[str]] = {}
    for pair in columns:
        role, equals, column = pair.partition("=")
        if not equals:
            raise RingtraceError(f"Write '{pair}' as ROLE=COLUMN, such as at=거래일시.")
        mapping.setdefault(role, []).append(column)
    found = add_layout(
        file,
        mapping,
        kind=kind,
        bank=bank,
        name=name,
        password=passwords(),
        workspace=chosen_workspace(context),
    )
    if kind == "calls":  # with no text, which is not masked yet
        rows = found.calls.select("name", "at", "caller", "callee", "row")
    else:
        rows = found.reports if found.reports.height else found.ledger_rows
        rows = rows.select("at", "amount", "from_account", "from_name", "to_account", "to_name", "channel")
    deliver(rows.head(ROWS_SHOWN), None)
    for message in (found.refusals + found.notices)[:ROWS_SHOWN]:
        say(message)
    say(
        f"Saved. It reads {counted(found.rows_kept, 'row')}, with "
        f"{counted(len(found.refusals), 'refusal')} and "
        f"{counted(len(found.notices), 'notice')}. Now run `ringtrace ingest` on the file."
    )


@layouts.command("list")
def list_(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """The saved layouts, then the built-in ones."""
    from ringtrace.layouts import list_layouts

    deliver(list_layouts(workspace=chosen_workspace(context)), out)


@layouts.command()
def remove(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="From `layouts list`.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Forget a saved layout. Rows that were imported with it stay."""
    from ringtrace.layouts import remove_layout

    remove_layout(name, workspace=chosen_workspace(context))
    say(f"Removed {name}.")
