"""A frame as a file. Text from calls stays text when a spreadsheet opens it."""

import json
import re
from collections.abc import Callable, Mapping
from typing import IO

import polars as pl

from records.errors import RingtraceError

SHEET_ROWS = 1_048_575  # below the header
CELL_CHARACTERS = 32_767
SHEET_NAME_CHARACTERS = 31


def write_csv(frame: pl.DataFrame, file: IO[bytes]) -> None:
    inert = pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'${1}")
    header = pl.DataFrame([frame.columns], orient="row") if frame.width else frame
    # Python's own write, so that a closed pipe is the BrokenPipeError that the command line expects.
    for part in (header, *flat(frame).iter_slices()):
        file.write(part.with_columns(inert).write_csv(include_header=False).encode())


def write_xlsx(sheets: pl.DataFrame | Mapping[str, pl.DataFrame], file: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    named = {"Sheet1": sheets} if isinstance(sheets, pl.DataFrame) else sheets
    frames = {name: _fitting(flat(frame)) for name, frame in named.items()}
    options = {
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    with Workbook(file, options | {"in_memory": True}) as book:
        for name, frame in frames.items():
            sheet = book.add_worksheet(_sheet_name(name, [sheet.name.lower() for sheet in book.worksheets()]))
            # Left alone, it guesses at formulas and links.
            sheet.add_write_handler(str, type(sheet).write_string)
            sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
            for number, row in enumerate(frame.iter_rows(), 1):
                sheet.write_row(number, 0, row)
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)


def _fitting(frame: pl.DataFrame) -> pl.DataFrame:
    too_long = (
        column.str.len_chars().gt(CELL_CHARACTERS).any() for column in frame.select(pl.col(pl.String))
    )
    if frame.height > SHEET_ROWS or any(too_long):
        raise RingtraceError(
            f"A sheet holds {SHEET_ROWS:,} rows, and a cell {CELL_CHARACTERS:,} characters. "
            "This result needs more: write .csv or .parquet."
        )
    return frame


def _sheet_name(wanted: str, taken: list[str]) -> str:
    name = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted)[:SHEET_NAME_CHARACTERS].strip() or "Sheet"
    return _sheet_name(f"{len(taken) + 1} {name}", taken) if name.lower() in taken else name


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

    return frame.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String)).with_columns(
        pl.Series(column.name, [as_json(value) for value in column.to_list()], dtype=pl.String)
        for column in frame
        if column.dtype.is_nested() or column.dtype in (pl.Duration, pl.Binary, pl.Object)
    )
