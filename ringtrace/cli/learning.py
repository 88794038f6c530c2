"""The commands that train and evaluate models."""

from pathlib import Path
from typing import Annotated

import typer

import ringtrace
from records.errors import RingtraceError
from ringtrace.cli.options import WorkspaceOption, opened
from ringtrace.cli.terminal import deliver, progress_bars, say

train = typer.Typer(help="Train a model.", no_args_is_help=True)
evaluate = typer.Typer(help="Run the experiments that measure a model.", no_args_is_help=True)

TABLE = "A table with text and label, and optionally group, source and scam_type."
EncoderOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A BERT-family model, by its hub name or folder.")
]
FineTuneOption = Annotated[bool, typer.Option("--fine-tune", help="Train the encoder's own weights too.")]
StepsOption = Annotated[
    int | None, typer.Option(metavar="NUMBER", min=1, help="How many batches to train on.")
]


@train.command("calls")
def train_calls(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the model.")],
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help=TABLE)] = None,
    verdicts: Annotated[
        bool,
        typer.Option(
            "--verdicts", help="Learn from the workspace's confirmed and refuted calls, not a file."
        ),
    ] = False,
    start_from: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="MODEL", help='Adapt "shipped", or the model in a folder, to these calls.'
        ),
    ] = None,
    encoder: EncoderOption = None,
    fine_tune: FineTuneOption = False,
    steps: StepsOption = None,
    seed: Annotated[
        int, typer.Option(metavar="NUMBER", min=0, help="Seeds the weights and the batches.")
    ] = 0,
    workspace: WorkspaceOption = None,
) -> None:
    """Train a call model, and report on a fifth of the calls that it never saw."""
    if verdicts == (file is not None):
        raise RingtraceError("Give either a FILE of labelled calls or --verdicts.")
    if file is None:
        with opened(context) as source:
            judged = source.verdict_calls()
    with progress_bars() as progress:
        figures = ringtrace.train_calls(
            file or judged,
            out,
            start_from=start_from,
            encoder=encoder,
            fine_tune=fine_tune,
            steps=steps,
            seed=seed,
            progress=progress,
        )
    deliver(figures, None)
    say(f'Saved the model. To use it, add --model "{out}" to ingest, rescore or classify.')


@evaluate.command("calls")
def evaluate_calls(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=TABLE)],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the results. A stopped run resumes from it.")
    ] = Path("evaluation-results"),
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run this experiment alone. May be repeated.")
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="NUMBER", min=1, help="How many seeds of each split.")] = 5,
    steps: StepsOption = None,
    encoder: EncoderOption = None,
    fine_tune: FineTuneOption = False,
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,  # every command accepts it
) -> None:
    """Run the MVGC paper's experiments, and those on unfamiliar calls."""
    with progress_bars() as progress:
        results = ringtrace.evaluate_calls(
            file,
            out,
            only=only or (),
            seeds=seeds,
            steps=steps,
            encoder=encoder,
            fine_tune=fine_tune,
            progress=progress,
        )
    for name in results:
        print(out / f"{name}.md")
