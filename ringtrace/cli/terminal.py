"""Results on standard output, and all else on standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ringtrace.progress import Progress

if TYPE_CHECKING:
    import polars as pl

ROWS_ON_SCREEN = 100
COLUMNS_ON_SCREEN = 7
WON = ("amount", "traced")


def printable(text: object) -> str:
    """A call's words or a file's name must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", str(text))


def say(message: object) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage on a terminal, and a line for each in a log."""
    from rich import progress as rich
    from rich.console import Console

    live = sys.stderr.isatty()
    bars = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[count]}"),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
        transient=True,
    )
    tasks: dict[str, rich.TaskID] = {}

    def show(stage: str, done: int, total: int | None) -> None:
        if stage not in tasks:
            for earlier in bars.tasks:
                bars.update(earlier.id, total=earlier.completed)
            tasks[stage] = bars.add_task(stage, total=total, count="")
            if live:
                bars.start()
            else:
                say(stage)
        count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
        bars.update(tasks[stage], completed=done, total=total, count=count)

    try:
        yield show
    finally:
        if bars.live.is_started:
            bars.stop()


def deliver(frame: "pl.DataFrame", out: Path | None) -> None:
    """To the file named; else as a table on a terminal, and as CSV into anything else."""
    from ringtrace import output

    if out is not None:
        output.save(frame, out)
        say(f"Wrote {counted(frame.height, 'row')} to {out}.")
    elif sys.stdout.isatty():
        _show_table(output.flat(frame.head(ROWS_ON_SCREEN)), frame.height)
    else:
        output.write_csv(frame, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _show_table(head: "pl.DataFrame", rows: int) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object, column: str = "") -> Text:
        if column in WON and isinstance(value, int):
            return Text(f"{value:,}", justify="right")
        if isinstance(value, bool):
            return Text(str(value).lower())
        return Text("" if value is None else f"{value:.4f}" if isinstance(value, float) else printable(value))

    shown = head[:, :COLUMNS_ON_SCREEN]
    table = Table(box=box.SIMPLE_HEAD)
    for name in shown.columns:
        table.add_column(cell(name), overflow="fold")
    for row in shown.iter_rows():
        table.add_row(*map(cell, row, shown.columns))
    Console().print(table)
    if shown.shape != (rows, head.width):
        say(
            f"Showing {shown.height:,} of {counted(rows, 'row')} and {shown.width} of "
            f"{counted(head.width, 'column')}. Use --out, or a pipe, for all."
        )
