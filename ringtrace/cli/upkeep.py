"""The commands that check, rebuild, back up and restore."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ringtrace.cli import privacy
from ringtrace.cli.contents import contents
from ringtrace.cli.options import OutOption, WorkspaceOption, opened
from ringtrace.cli.terminal import counted, deliver, printable, say

if TYPE_CHECKING:
    import polars as pl


def register(app: typer.Typer) -> None:
    for command in (check, rebuild, backup, restore):
        app.command()(command)
    privacy.register(app)


def check(context: typer.Context, out: OutOption = None, workspace: WorkspaceOption = None) -> None:
    """Verify the evidence, the casefile, the audit log, file modes and the graph."""
    with opened(context) as target:
        problems = target.check()
    if out:
        deliver(problems, out)
    else:
        for line in _lines(problems):
            print(printable(line), flush=True)
    say(f"Found {counted(problems.height, 'problem')}." if problems.height else "Found nothing wrong.")
    raise typer.Exit(bool(problems.height))


def rebuild(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Make the graph anew from the casefile, in Neo4j or embedded as the settings say."""
    with opened(context) as target:
        target.rebuild()
    say(f"Rebuilt the graph. {contents(target)}")


def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file. It is a zip.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Save the workspace in one file, even while it is in use."""
    with opened(context) as source:
        problems = source.backup(file)
    for line in _lines(problems):
        say(line)
    say(f"Wrote {file}, with {counted(problems.height, 'problem')}." if problems.height else f"Wrote {file}.")
    raise typer.Exit(bool(problems.height))


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `backup`.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Make a new workspace from a backup."""
    with opened(context) as target:
        problems = target.restore(file)
    say(f"Restored {target.path}. {contents(target)}")
    for line in _lines(problems):
        say(line)
    raise typer.Exit(bool(problems.height))


def _lines(problems: "pl.DataFrame") -> list[str]:
    return [f"{problem} {remedy}" for problem, remedy in problems.select("problem", "remedy").iter_rows()]
