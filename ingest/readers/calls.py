"""From a table's rows to calls: one a row, or one for each call id where the rows are turns."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl

from ingest.readers.source import MAX_CALL_CHARACTERS, TOO_LONG, Refusal, SourceFile, composed
from ingest.readers.table import Table
from ingest.readers.times import parse_time
from records.frames import RAW_CALLS, conform
from records.phone import normalise_phone

# A time of day, or a turn's place in its recording: neither says when the call was.
_NO_DATE = re.compile(
    r"(?:오[전후] ?)?\d{1,4}(?::\d\d){0,2}(?:[.,]\d+)?(?: ?[AP]M)?|-|n/?a|null|nan", re.IGNORECASE
)
_OFFSET = r"^\d{1,7}(?:\.\d+)?$"
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+?\d+", re.IGNORECASE)


def calls_of(path: Path, content: bytes, table: Table) -> SourceFile:
    rows = table.rows.with_columns(at=_written_time())
    if "speaker" in table.columns:
        rows = rows.with_columns(pl.col("at").str.replace(_OFFSET, "-"))
    rows = _parsed(rows, "at", _time, pl.Datetime("us"))
    for column in ("caller", "callee"):
        rows = _parsed(rows, column, _phone, pl.String())
    calls, refusals = gather(path, Table(rows, table.columns))
    return SourceFile(path, content, conform(calls, RAW_CALLS), refusals)


def gather(path: Path, table: Table) -> tuple[pl.DataFrame, list[Refusal]]:
    """A named row for each call. Every row of the table is in one of the calls or is refused."""
    rows = table.rows
    if "speaker" in table.columns:
        rows = _keyed_turns(rows, "id" in table.columns)
    else:
        rows = rows.with_columns(key="row")
    too_long = pl.col("text").str.len_chars().sum().over("key") > MAX_CALL_CHARACTERS
    first_fault = pl.format("row {} of the same call: {}", "row", "fault").drop_nulls().first().over("key")
    rows = rows.with_columns(
        fault=pl.coalesce(
            "fault",
            pl.when(too_long).then(pl.lit(TOO_LONG)),
            first_fault,
        )
    )
    stem = pl.lit(composed(path.stem))
    unnamed = stem if rows["key"].n_unique() == 1 else pl.format("{}-{}", stem, "row")
    calls = rows.filter(pl.col("fault").is_null())
    if "speaker" in table.columns:
        calls = calls.group_by("key", maintain_order=True).agg(
            pl.col("text").str.join("\n"), pl.exclude("text").drop_nulls().first()
        )
    return calls.with_columns(name=pl.coalesce("id", unnamed)), Table(rows, table.columns).refusals(path)


def _keyed_turns(rows: pl.DataFrame, has_ids: bool) -> pl.DataFrame:
    # Brackets make a label of any speaker's name, and a bare number needs a word beside it.
    speaker = pl.col("speaker").str.replace_all(r"[^\w\s]+", " ").str.strip_chars().str.slice(0, 15)
    label = pl.format("[{}]: ", speaker.str.replace(r"^(\d*)$", "화자 $1").fill_null("화자"))
    orphan = pl.when(pl.col("id").is_null() & has_ids).then(pl.lit("the turn has no call id"))
    return rows.with_columns(
        text=label + pl.col("text"), key=pl.col("row").min().over("id"), fault=pl.coalesce("fault", orphan)
    )


def _written_time() -> pl.Expr:
    """Joins a date column to a column of times of day."""
    clock = pl.coalesce("at", "time")
    is_clock = clock.str.contains(r"^(?:오[전후] ?)?\d{1,2}\s?[:시]|^\d{6}$")
    return (
        pl.when(is_clock)
        .then(pl.concat_str("date", clock, separator=" ", ignore_nulls=True))
        .otherwise(pl.coalesce("at", "date", "time"))
    )


def _time(written: str) -> datetime | None:
    return None if _NO_DATE.fullmatch(written) else parse_time(written)


def _phone(written: str) -> str | None:
    if _ROUNDED.fullmatch(written):
        raise ValueError(f"a spreadsheet rounded the phone number to {written}; export that column as text")
    return normalise_phone(written)


def _parsed(rows: pl.DataFrame, column: str, parse: Callable[[str], Any], dtype: pl.DataType) -> pl.DataFrame:
    """Parses each distinct value once. A ValueError becomes the fault of the rows that hold it."""
    values, faults = {}, {}
    for written in rows[column].drop_nulls().unique():
        try:
            values[written] = parse(written)
        except ValueError as error:
            faults[written] = str(error)
    return rows.with_columns(
        pl.col(column).replace_strict(values, default=None, return_dtype=dtype),
        fault=pl.coalesce(
            "fault", pl.col(column).replace_strict(faults, default=None, return_dtype=pl.String)
        ),
    )
