"""The commands for tables of numbers."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import ringtrace
from ringtrace.cli.options import OutOption
from ringtrace.cli.terminal import counted, deliver, progress_bars, say

KeepOption = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Use a column that looks like an id or a time. May be repeated."),
]
IgnoreOption = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. May be repeated.")
]
UnusedWorkspace = Annotated[Path | None, typer.Option(hidden=True)]  # every command accepts it


def train_transactions(
    normal: Annotated[Path, typer.Argument(metavar="NORMAL", help="A table of normal transactions.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the model.")],
    labelled: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rows with a label or Class column, to set the threshold by F2."),
    ] = None,
    method: Annotated[
        Literal["gmm", "gaussian", "histogram", "supervised"], typer.Option(help="supervised needs labels.")
    ] = "gmm",
    budget: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="The share of normal rows to flag. With no labels, 0.001."),
    ] = None,
    keep: KeepOption = None,
    ignore: IgnoreOption = None,
    seed: Annotated[int, typer.Option(metavar="NUMBER", min=0, max=2**32 - 1, help="Seeds the fit.")] = 0,
    workspace: UnusedWorkspace = None,
) -> None:
    """Train an anomaly scorer on a table of numbers."""
    figures = ringtrace.train_transactions(
        normal,
        out,
        labelled=labelled,
        method=method,
        budget=budget,
        keep=keep or (),
        ignore=ignore or (),
        seed=seed,
        on_notice=say,
    )
    deliver(figures, None)
    say(f'Saved the model. To use it, run: ringtrace score FILE --model "{out}"')


def score(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with the model's columns.")],
    model: Annotated[Path, typer.Option(metavar="DIR", help="A model from `train transactions`.")],
    out: OutOption = None,
    workspace: UnusedWorkspace = None,
) -> None:
    """Score a table of transactions, in its order."""
    scores = ringtrace.score_transactions(file, model)
    deliver(scores, out)
    say(f"Flagged {scores['flagged'].sum():,} of {counted(scores.height, 'row')}.")
    if unscored := scores["score"].null_count():
        say(f"Could not score {counted(unscored, 'row')}: the reason column says why.")


def evaluate_transactions(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with a label or Class column.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")] = Path(
        "evaluation-results"
    ),
    seeds: Annotated[int, typer.Option(metavar="NUMBER", min=1, help="How many seeds of each split.")] = 5,
    time: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column that orders the rows in time.")
    ] = None,
    keep: KeepOption = None,
    ignore: IgnoreOption = None,
    workspace: UnusedWorkspace = None,
) -> None:
    """Run the anomaly paper's protocol, and a split by time."""
    with progress_bars() as progress:
        tables = ringtrace.evaluate_transactions(
            file, out, seeds=seeds, time=time, keep=keep or (), ignore=ignore or (), progress=progress
        )
    deliver(tables["summary"], None)
    say(f"Wrote the tables, plots and splits. Start with {out / 'transactions.md'}.")
