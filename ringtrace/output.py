"""A result as a file. Text from calls stays text when a spreadsheet opens it."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

import polars as pl

from records.errors import RingtraceError

SHEET_ROWS = 1_048_575  # below the header
CELL_CHARACTERS = 32_767


def write_csv(frame: pl.DataFrame, file: IO[bytes]) -> None:
    inert = pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'${1}")
    # Python's own write, so that a closed pipe is the BrokenPipeError that the command line expects.
    for number, part in enumerate(
        flat(frame).with_columns(inert).iter_slices() if frame.height else [flat(frame)]
    ):
        file.write(part.write_csv(include_header=number == 0).encode())


def write_xlsx(frame: pl.DataFrame, file: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    frame = flat(frame)
    too_long = (
        column.str.len_chars().gt(CELL_CHARACTERS).any() for column in frame.select(pl.col(pl.String))
    )
    if frame.height > SHEET_ROWS or any(too_long):
        raise RingtraceError(
            f"A sheet holds {SHEET_ROWS:,} rows, and a cell {CELL_CHARACTERS:,} characters. "
            "This result needs more: write .csv or .parquet."
        )
    options = {
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    with Workbook(file, options | {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, type(sheet).write_string)  # left alone, it guesses at formulas and links
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        for number, row in enumerate(frame.iter_rows(), 1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofit(400)


WRITERS: dict[str, Callable[..., object]] = {
    ".csv": write_csv,
    ".json": pl.DataFrame.write_json,
    ".jsonl": pl.DataFrame.write_ndjson,
    ".xlsx": write_xlsx,
    ".parquet": pl.DataFrame.write_parquet,
}


def flat(frame: pl.DataFrame) -> pl.DataFrame:
    """A query's lists and maps as JSON, and its durations as text, for formats whose cells hold neither."""

    def as_json(value: object) -> str | None:
        return None if value is None else json.dumps(value, ensure_ascii=False, default=str)

    return frame.with_columns(
        pl.Series(column.name, [as_json(value) for value in column.to_list()], dtype=pl.String)
        for column in frame
        if column.dtype.is_nested() or column.dtype in (pl.Duration, pl.Binary, pl.Object)
    )


def check_destination(path: Path) -> None:
    """Before the work, so that a slip of the keyboard does not waste it."""
    if path.suffix.lower() not in WRITERS:
        raise RingtraceError(f"{path}: the name must end in one of {', '.join(WRITERS)}.")
    if path.is_dir():
        raise RingtraceError(f"{path} is a folder.")
    if not path.parent.is_dir():
        raise RingtraceError(f"{path}: there is no folder {path.parent}.")


def save(frame: pl.DataFrame, path: Path) -> None:
    """Readable by its owner alone. An earlier file stays as it was unless the new one is complete."""
    check_destination(path)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".ringtrace-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            WRITERS[path.suffix.lower()](frame, file)
        draft.replace(path)
