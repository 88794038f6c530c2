"""Cutting work into batches of a bounded size, however the calls were spread over files."""

from collections.abc import Iterable, Iterator

import polars as pl

MOST_CALLS = 2_000
MOST_CHARACTERS = 4_000_000


def batched(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same rows in the same order, joined and cut by their `characters` column."""
    held: list[pl.DataFrame] = []
    rows = characters = 0
    for frame in frames:
        first = 0
        for row, size in enumerate(frame["characters"]):
            if rows == MOST_CALLS or (rows and characters + size > MOST_CHARACTERS):
                yield pl.concat([*held, frame[first:row]], rechunk=True)
                held, first, rows, characters = [], row, 0, 0
            rows += 1
            characters += size
        held.append(frame[first:])
    if rows:
        yield pl.concat(held, rechunk=True)


def measured(raw: pl.DataFrame) -> pl.DataFrame:
    return raw.with_columns(characters=pl.col("text").str.len_chars().fill_null(0))
