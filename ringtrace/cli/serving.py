"""The commands that run the web app."""

from pathlib import Path
from typing import Annotated

import typer

import ringtrace
from ringtrace.cli.contents import contents
from ringtrace.cli.options import (
    HostOption,
    PortOption,
    WorkspaceOption,
    chosen_workspace,
)
from ringtrace.cli.terminal import progress_bars, say

NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Print the link, and do not open it.")]


def register(app: typer.Typer) -> None:
    app.command()(demo)
    app.command()(serve)


def demo(
    context: typer.Context,
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Build the workspace and stop.")] = False,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8000,
    no_browser: NoBrowserOption = False,
    workspace: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Else RINGTRACE_WORKSPACE, else ./demo-workspace.")
    ] = None,
) -> None:
    """Build a workspace of invented calls and statements, and serve it."""
    with progress_bars() as progress:
        path = ringtrace.demo(chosen_workspace(context), progress=progress).path
    with ringtrace.Workspace(path) as built:
        say(f"Everything in this demo is invented. {contents(built)}")
        if no_serve:
            say(f'To see them: ringtrace serve --workspace "{path}"')
        else:
            built.serve(host, port, browser=not no_browser)


def serve(
    context: typer.Context,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8000,
    no_browser: NoBrowserOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Run the web app and its JSON API."""
    with ringtrace.Workspace(chosen_workspace(context), progress=_announce) as target:
        target.serve(host, port, browser=not no_browser)


def _announce(stage: str, done: int, total: int | None) -> None:
    """Lines in place of bars, which would stay on the screen for as long as the server runs."""
    if not done:
        say(stage)
