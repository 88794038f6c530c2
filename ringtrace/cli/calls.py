"""The commands that take calls in, score them and serve them."""

from pathlib import Path
from typing import Annotated

import typer

import ringtrace
from records.errors import RingtraceError
from ringtrace.cli.options import (
    HostOption,
    ModelOption,
    OutOption,
    PathsArgument,
    PortOption,
    WorkspaceOption,
    chosen_workspace,
    opened,
)
from ringtrace.cli.terminal import counted, deliver, progress_bars, say


def demo(
    context: typer.Context,
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Build the workspace and stop.")] = False,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8000,
    workspace: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Else RINGTRACE_WORKSPACE, else ./demo-workspace.")
    ] = None,
) -> None:
    """Build a workspace of invented calls, and serve it."""
    with progress_bars() as progress:
        path = ringtrace.demo(chosen_workspace(context), progress=progress).path
    with ringtrace.Workspace(path) as built:
        say(f"Every call in this demo is invented. {_contents(built)}")
        if no_serve:
            say(f'To see them: ringtrace serve --workspace "{path}"')
        else:
            built.serve(host, port)


def ingest(
    context: typer.Context, paths: PathsArgument, model: ModelOption = None, workspace: WorkspaceOption = None
) -> None:
    """Store calls, find their facts and score them."""
    with opened(context) as target:
        outcome = target.ingest(paths, model=model)
    for refusal in outcome.refusals:
        say(f"Refused: {refusal}")
    say(f"Added {counted(outcome.added, 'call')}; {outcome.known:,} already stored. {_contents(target)}")
    raise typer.Exit(bool(outcome.refusals))


def classify(
    paths: PathsArgument,
    model: ModelOption = None,
    turns: Annotated[bool, typer.Option("--turns", help="Give each call's score turn by turn.")] = False,
    out: OutOption = None,
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,  # every command accepts it
) -> None:
    """Score calls, and store nothing."""
    if out and out.exists() and any(path.exists() and path.samefile(out) for path in paths):
        raise RingtraceError(f"{out} is one of the inputs. Give --out another name.")
    refusals: list[object] = []
    with progress_bars() as progress:
        scored = ringtrace.classify(
            paths, model=model, turns=turns, on_refusal=refusals.append, progress=progress
        )
    for refusal in refusals:
        say(f"Refused: {refusal}")
    if scored.height or not refusals:  # when nothing could be read, an earlier --out file is worth more
        deliver(scored, out)
    raise typer.Exit(bool(refusals))


def rescore(context: typer.Context, model: ModelOption = None, workspace: WorkspaceOption = None) -> None:
    """Score the stored calls again from the graph."""
    with opened(context) as target:
        count = target.rescore(model=model)
    say(f"Scored {counted(count, 'call')} again. {_contents(target)}")


def serve(
    context: typer.Context,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8000,
    workspace: WorkspaceOption = None,
) -> None:
    """Run the web app and its JSON API, on this computer only."""
    with ringtrace.Workspace(chosen_workspace(context), progress=_announce) as target:
        target.serve(host, port)


def _announce(stage: str, done: int, total: int | None) -> None:
    """Lines in place of bars, which would stay on the screen for as long as the server runs."""
    if not done:
        say(stage)


def _contents(workspace: "ringtrace.Workspace") -> str:
    from casefile import listings
    from casefile.folder import Casefile

    with Casefile(workspace.path).read() as db:
        counts = listings.counts(db)
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    return f"The workspace has {counted(sum(counts.values()), 'call')}: {parts}."
