"""The commands about similar calls, links and rings."""

from typing import Annotated

import typer

from ringtrace.cli.options import OutOption, WorkspaceOption, log_reading, opened
from ringtrace.cli.terminal import counted, deliver, say

LinksArgument = Annotated[list[str], typer.Argument(metavar="LINK", help="Ids from `export links`.")]
NoteOption = Annotated[str, typer.Option(metavar="TEXT", help="Why, for whoever comes after you.")]

links = typer.Typer(no_args_is_help=True)


def register(app: typer.Typer) -> None:
    app.command()(similar)
    app.add_typer(links, name="links")


def similar(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Calls' names or ids.")] = None,
    top: Annotated[int, typer.Option(metavar="K", min=1, help="How many for each call.")] = 5,
    out: OutOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """The stored calls most like each one named, or like every call."""
    with opened(context) as source:
        table = source.similar(names or (), top=top)
    log_reading(context, "view", source.path)
    deliver(table, out)


@links.callback()
def _before_any_decision(workspace: WorkspaceOption = None) -> None:
    """Accept or reject links, or undo that."""


@links.command()
def accept(
    context: typer.Context, ids: LinksArgument, note: NoteOption = "", workspace: WorkspaceOption = None
) -> None:
    """Put both ends of each link in one ring, whatever its strength."""
    _decide(context, ids, "accepted", note)


@links.command()
def reject(
    context: typer.Context, ids: LinksArgument, note: NoteOption = "", workspace: WorkspaceOption = None
) -> None:
    """Stop each link from joining its ends, whatever its strength."""
    _decide(context, ids, "rejected", note)


@links.command()
def undo(
    context: typer.Context, ids: LinksArgument, note: NoteOption = "", workspace: WorkspaceOption = None
) -> None:
    """Leave each link to its strength again."""
    _decide(context, ids, None, note)


def _decide(context: typer.Context, ids: list[str], decision: str | None, note: str) -> None:
    with opened(context) as target:
        target.decide(ids, decision, note=note)
        rings = target.rings().height
    done = (decision or "undone").capitalize()
    say(f"{done}: {counted(len(set(ids)), 'link')}. The workspace has {counted(rings, 'ring')}.")
