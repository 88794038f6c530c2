"""The command that scores calls and stores nothing."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from records.errors import RingtraceError
from ringtrace.cli.options import ModelOption, OutOption, PathsArgument, chosen_workspace
from ringtrace.cli.terminal import counted, deliver, passwords, progress_bars, say, say_unread

if TYPE_CHECKING:
    import polars as pl

    from ingest.readers import Refusal


def classify(
    context: typer.Context,
    paths: PathsArgument,
    model: ModelOption = None,
    turns: Annotated[bool, typer.Option("--turns", help="Give each call's score turn by turn.")] = False,
    out: OutOption = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Send the calls to a Dask cluster. With --out, it can resume."),
    ] = None,
    device: Annotated[str, typer.Option(metavar="cpu|cuda", help="Where the model runs.")] = "cpu",
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,  # for its saved layouts
) -> None:
    """Score calls, and store nothing."""
    import polars as pl

    from ringtrace.output import save_batches, write_batches
    from ringtrace.screening import classify_batches

    if out and out.exists() and any(path.exists() and path.samefile(out) for path in paths):
        raise RingtraceError(f"{out} is one of the inputs. Give --out another name.")
    parts = out.with_name(f".{out.name}.parts") if out and scheduler else None
    if parts and (kept := len(list(parts.glob("*.parquet")))):
        say(f"Resuming: {parts} holds {counted(kept, 'finished part')}.")
    refusals: list[Refusal] = []
    skipped: list[Refusal] = []
    sizes: list[int] = []
    table = None

    def measured(batches: "Iterator[pl.DataFrame]") -> "Iterator[pl.DataFrame]":
        for batch in batches:
            sizes.append(batch.height)
            yield batch

    try:
        with progress_bars() as progress:
            scored = classify_batches(
                paths,
                model=model,
                turns=turns,
                device=device,
                scheduler=scheduler,
                parts=parts,
                workspace=chosen_workspace(context),
                password=passwords(),
                on_refusal=refusals.append,
                on_skip=skipped.append,
                progress=progress,
            )
            with closing(scored):
                first = next(scored)
                if first.is_empty() and refusals:  # nothing could be read: an earlier --out is worth more
                    raise typer.Exit(1)
                batches = measured(chain([first], scored))
                if out:
                    save_batches(batches, out)
                elif sys.stdout.isatty():
                    table = pl.concat(batches)
                else:
                    write_batches(batches, ".csv", sys.stdout.buffer)
                    sys.stdout.buffer.flush()
    finally:
        say_unread(refusals, skipped)
    if table is not None:
        deliver(table, None)
    if out:
        say(f"Wrote {counted(sum(sizes), 'row')} to {out}.")
    if parts:
        shutil.rmtree(parts, ignore_errors=True)
    raise typer.Exit(bool(refusals))
