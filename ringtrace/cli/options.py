"""The options that several commands share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ringtrace.cli.terminal import progress_bars, say

if TYPE_CHECKING:
    from ringtrace.workspace import Workspace


def check_out(path: Path | None) -> Path | None:
    if path is not None:
        from ringtrace.output import check_destination

        check_destination(path)
    return path


PathsArgument = Annotated[
    list[Path],
    # Unreadable paths are the readers' to refuse, one by one.
    typer.Argument(metavar="PATH", help="Files, or folders of them.", readable=False),
]
WorkspaceOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The workspace's folder. Else RINGTRACE_WORKSPACE, else ./workspace."),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="A model from `train calls`, or `shipped`. A workspace goes on using it."
    ),
]
_OUT = "Write to a .csv, .json, .jsonl, .xlsx or .parquet file."
OutOption = Annotated[Path | None, typer.Option(metavar="FILE", help=_OUT, callback=check_out)]
# For a command that calls `check_out` itself, once the graph is starting: the check imports Polars.
UncheckedOutOption = Annotated[Path | None, typer.Option(metavar="FILE", help=_OUT)]
HostOption = Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a user.")]
PortOption = Annotated[int, typer.Option(metavar="NUMBER", min=0, max=65535, help="0 takes any free port.")]


def chosen_workspace(context: typer.Context) -> Path | None:
    """The last --workspace on the line, whether it came before or after the command."""
    level: Any = context
    while level is not None:
        if given := level.params.get("workspace"):
            return Path(given)
        level = level.parent
    return None


@contextmanager
def opened(context: typer.Context, *, graph: bool = False) -> Iterator["Workspace"]:
    """`graph` says that the command is sure to read the graph, whose owner then starts beside the imports."""
    given = chosen_workspace(context)
    with _head_start(given) if graph else nullcontext():
        from ringtrace.workspace import Workspace

        with progress_bars() as progress, Workspace(given, progress=progress) as workspace:
            yield workspace
    if "minimal" not in context.meta and workspace.minimal:  # a command may open it twice
        context.meta["minimal"] = True
        say("This workspace is minimal: it keeps no words, and its names and numbers are keyed hashes.")


def _head_start(given: Path | None) -> AbstractContextManager[None]:
    from casefile.folder import Casefile
    from graph.connect import head_start
    from ringtrace.settings import Settings

    settings = Settings()
    neo4j, casefile = settings.neo4j(), Casefile(settings.workspace(given))
    return nullcontext() if neo4j and not casefile.invented else head_start(casefile.graph, casefile.id)


def log_reading(context: typer.Context, action: str, workspace: Path) -> None:
    """Puts the command, with all that it was given, into the log of access."""
    from ringtrace.access_log import log_access

    given = {name: str(value) for name, value in context.params.items() if value and name != "workspace"}
    log_access(workspace, action, command=context.command_path, **given)
