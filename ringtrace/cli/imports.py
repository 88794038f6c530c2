"""The command that undoes imports."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from records.errors import RingtraceError
from ringtrace.cli.contents import contents
from ringtrace.cli.options import WorkspaceOption, opened
from ringtrace.cli.terminal import counted, say

if TYPE_CHECKING:
    from casefile.losses import Removal

FILES_SHOWN = 10


def register(app: typer.Typer) -> None:
    app.command()(undo)


def undo(
    context: typer.Context,
    imports: Annotated[
        list[int] | None, typer.Argument(metavar="IMPORT", help="Numbers from `export imports`.")
    ] = None,
    delivery: Annotated[
        int | None,
        typer.Option(metavar="NUMBER", min=1, max=2**62, help="All that one `ingest` or upload brought."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Show what only these imports supplied, and remove it."""
    from casefile import deliveries
    from casefile.folder import Casefile

    if not imports and delivery is None:
        raise typer.BadParameter("Give IMPORT or --delivery NUMBER.")
    with opened(context) as target:
        with Casefile(target.path).read() as db:
            numbers = (imports or []) + (deliveries.begun_in(db, delivery) if delivery else [])
        foreseen = target.undo(numbers, dry_run=True)
    for line in _lines(foreseen):
        say(line)
    if not yes and not (sys.stdin.isatty() and typer.confirm("Undo?", err=True)):
        raise RingtraceError("Nothing was removed. --yes goes ahead without asking.")
    with opened(context) as target:
        target.undo(numbers, shelve=bool(foreseen.work))
    say(f"Undid {counted(len(foreseen.imports), 'import')}. {contents(target)}")


def _lines(removal: "Removal") -> list[str]:
    lines = [
        f"Import {n}: {path}" for n, path in zip(removal.imports[:FILES_SHOWN], removal.paths, strict=False)
    ]
    if (more := len(removal.imports) - FILES_SHOWN) > 0:
        lines.append(f"And {more:,} more.")
    lines.append(
        f"This removes {counted(removal.calls, 'call')}, {counted(removal.transfers, 'transfer')} and "
        f"{counted(removal.originals, 'original file')}."
    )
    if removal.calls_kept or removal.transfers_kept:
        kept = f"{counted(removal.calls_kept, 'call')} and {counted(removal.transfers_kept, 'transfer')}"
        lines.append(f"It keeps {kept} that other files supplied too.")
    if removal.refit:
        lines.append("The mixture learnt from these rows. It is fitted again, so other flags may change.")
    work = dict(removal.work)
    if pictures := work.pop("pictures", 0):
        lines.append(f"{counted(pictures, 'saved view')} in cases will have to be saved again for a picture.")
    if work:
        kinds = ", ".join(f"{kind} {number:,}" for kind, number in work.items())
        lines.append(f"People's work is set aside until the same call or file is imported again: {kinds}.")
    return lines
