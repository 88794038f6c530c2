"""The command line. Nothing heavy is imported until a command runs."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from records.errors import RingtraceError
from ringtrace.cli import (
    calls,
    exports,
    imports,
    layouts,
    learning,
    rings,
    screening,
    serving,
    tracing,
    transactions,
    transfers,
    upkeep,
    users,
)
from ringtrace.cli.options import WorkspaceOption
from ringtrace.cli.terminal import say

app = typer.Typer(
    help="Investigate Korean voice phishing: which calls are scams, and the evidence for each.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"ringtrace {version('ringtrace')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    workspace: WorkspaceOption = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


serving.register(app)
for command in (calls.ingest, screening.classify, calls.rescore, exports.query):
    app.command()(command)
app.command()(tracing.trace)
rings.register(app)
app.add_typer(exports.export, name="export")
app.add_typer(layouts.layouts, name="layouts")
app.command()(transactions.score)
learning.train.command("transactions")(transactions.train_transactions)
learning.evaluate.command("transactions")(transactions.evaluate_transactions)
learning.train.command("transfers")(transfers.train_transfers)
app.add_typer(learning.train, name="train")
app.add_typer(learning.evaluate, name="evaluate")
users.register(app)
upkeep.register(app)
imports.register(app)


def _skip_last_collection() -> None:
    """Python would search every module for garbage as it ends."""
    if "triton" not in sys.modules:  # training loads it, and it reports what is left as a leak
        gc.freeze()


def main() -> None:
    gc.set_threshold(200_000)  # at the default, a second goes on searching torch's modules for garbage
    atexit.register(_skip_last_collection)
    try:
        app(prog_name="ringtrace")
    except (RingtraceError, OSError) as error:
        from ingest.hiding import hidden

        say(f"Error: {hidden(str(error))}")
        sys.exit(1)
