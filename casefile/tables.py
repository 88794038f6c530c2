"""Frames into and out of tables. A frame's `call` is a call's id, and a table's is its number."""

import json
from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection
from typing import Any

import polars as pl

# One parameter holds any number of ids, which SQLite's limit on parameters would not allow.
AMONG = "(SELECT value FROM json_each(?))"
NUMBERS = f"(SELECT number FROM calls WHERE id IN {AMONG})"
ROWS_A_STATEMENT = 100  # more than twice as fast as `executemany`
HELD_AT_ONCE = 10_000  # rows, as Python's objects


def listed(calls: Iterable[str]) -> tuple[str]:
    """The parameters for AMONG and NUMBERS."""
    return (json.dumps(list(calls)),)


def fetch(db: Connection, sql: str, parameters: Sequence[Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    stored = {
        name: pl.Int8 if dtype == pl.Boolean else pl.String if dtype == pl.Datetime else dtype
        for name, dtype in schema.items()
    }
    frame = pl.DataFrame(db.execute(sql, parameters).fetchall(), schema=stored, orient="row")
    return frame.select(
        pl.col(name).str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us")
        if dtype == pl.Datetime
        else pl.col(name).cast(dtype)
        for name, dtype in schema.items()
    )


def select(db: Connection, table: str, schema: Mapping[str, Any], calls: Iterable[str]) -> pl.DataFrame:
    """A table's rows for some calls, in the order of its key."""
    columns = ", ".join("c.id" if name == "call" else f't."{name}"' for name in schema)
    sql = f"SELECT {columns} FROM {table} t JOIN calls c ON c.number = t.call WHERE t.call IN {NUMBERS}"
    return fetch(db, sql, listed(calls), schema)


def insert(db: Connection, table: str, frame: pl.DataFrame, on_conflict: str = "") -> None:
    if "call" in frame.columns:
        known = db.execute(
            f"SELECT id, number FROM calls WHERE id IN {AMONG}", listed(frame["call"].unique())
        )
        frame = frame.with_columns(pl.col("call").replace_strict(dict(known), return_dtype=pl.Int64))
    frame = frame.with_columns(pl.col(pl.Datetime).dt.to_string("%Y-%m-%dT%H:%M:%S%.f"))
    columns = ", ".join(f'"{name}"' for name in frame.columns)
    row = f"({', '.join('?' * frame.width)})"
    for part in frame.iter_slices(HELD_AT_ONCE):
        values: list[Any] = [None] * (part.height * part.width)
        for place, column in enumerate(part):
            values[place :: part.width] = column.to_list()
        for first in range(0, len(values), step := ROWS_A_STATEMENT * part.width):
            some = values[first : first + step]
            rows = ", ".join([row] * (len(some) // part.width))
            db.execute(f"INSERT INTO {table} ({columns}) VALUES {rows} {on_conflict}", some)


def delete(db: Connection, tables: Iterable[str], calls: Iterable[str]) -> None:
    parameters = listed(calls)
    for table in tables:
        db.execute(f"DELETE FROM {table} WHERE call IN {NUMBERS}", parameters)
