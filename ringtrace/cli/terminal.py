"""Results on standard output, and all else on standard error."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING

from ringtrace.progress import Progress

if TYPE_CHECKING:
    import polars as pl
    from rich.progress import Progress as Bars

    from ingest.readers import Refusal

ROWS_ON_SCREEN = 100
COLUMNS_ON_SCREEN = 7
WON = ("amount", "traced")
PASSWORD_TRIES = 3
SKIPPED_SHOWN = 5

_drawing: "list[Bars]" = []  # which would draw over a prompt


def printable(text: object) -> str:
    """A call's words or a file's name must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", str(text))


def say(message: object) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say_unread(refusals: "Sequence[Refusal]", skipped: "Sequence[Refusal]" = ()) -> None:
    for file in skipped[:SKIPPED_SHOWN]:
        say(f"Skipped: {file}")
    if (more := len(skipped) - SKIPPED_SHOWN) > 0:
        say(f"Skipped {counted(more, 'more hidden or system file')}.")
    for refusal in refusals:
        say(f"Refused: {refusal}")
    if any(refusal.password for refusal in refusals):
        say("To give a password, run this in a terminal, or set RINGTRACE_PASSWORD.")


def passwords() -> Callable[[Path], str | None]:
    """For the readers, which ask again after a wrong answer.

    Gives those that opened earlier files, then RINGTRACE_PASSWORD, then what is typed at a terminal.
    """
    known = [word] if (word := os.environ.get("RINGTRACE_PASSWORD")) else []
    asked: dict[Path, Iterator[str]] = {}

    def answers(path: Path) -> Iterator[str]:
        given = list(known)
        yield from given
        for attempt in range(PASSWORD_TRIES if sys.stdin and sys.stdin.isatty() else 0):
            prompt = "Wrong password. Try again" if attempt else f"Password for {printable(path)}"
            if not (typed := _typed(f"{prompt} (Enter to skip): ")):
                return
            if typed not in given:
                given.append(typed)
                known.insert(0, typed)
                yield typed
                known.remove(typed)  # reached only if it was wrong

    return lambda path: next(asked.setdefault(path, answers(path)), None)


def _typed(prompt: str) -> str:
    paused = [bars for bars in _drawing if bars.live.is_started]
    for bars in paused:
        bars.stop()
    try:
        return getpass(prompt)
    except EOFError:
        return ""
    finally:
        for bars in paused:
            bars.start()


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage on a terminal, and a line for each in a log."""
    if not sys.stderr.isatty():
        once = cache(say)
        yield lambda stage, done, total: once(stage)
        return
    from rich import progress as rich
    from rich.console import Console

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
            bars.start()
        count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
        bars.update(tasks[stage], completed=done, total=total, count=count)

    _drawing.append(bars)
    try:
        yield show
    finally:
        _drawing.remove(bars)
        if bars.live.is_started:
            bars.stop()


def deliver(frame: "pl.DataFrame", out: Path | None) -> None:
    """To the file named; else as a table on a terminal, and as CSV into anything else."""
    from records.sheets import flat, write_csv
    from ringtrace.output import save

    if out is not None:
        save(frame, out)
        say(f"Wrote {counted(frame.height, 'row')} to {out}.")
    elif sys.stdout.isatty():
        _show_table(flat(frame.head(ROWS_ON_SCREEN)), frame.height)
    else:
        write_csv(frame, sys.stdout.buffer)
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
