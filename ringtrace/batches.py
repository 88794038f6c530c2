"""Cutting work into batches of a bounded size, however the calls were spread over files."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import polars as pl

MOST_CALLS = 2_000
MOST_CHARACTERS = 4_000_000

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def batched(frames: Iterable[pl.DataFrame], smaller: int = 1) -> Iterator[pl.DataFrame]:
    """The same rows in order, joined and cut by their `characters` column. `smaller` divides both limits."""
    most_calls, most_characters = max(1, MOST_CALLS // smaller), MOST_CHARACTERS // smaller
    held: list[pl.DataFrame] = []
    rows = characters = 0
    for frame in frames:
        first = 0
        for row, size in enumerate(frame["characters"]):
            if rows == most_calls or (rows and characters + size > most_characters):
                yield pl.concat([*held, frame[first:row]], rechunk=True)
                held, first, rows, characters = [], row, 0, 0
            rows += 1
            characters += size
        held.append(frame[first:])
    if rows:
        yield pl.concat(held, rechunk=True)


def grouped(batches: Iterable[Batch], size: int) -> Iterator[list[Batch]]:
    left = iter(batches)
    return iter(lambda: list(islice(left, size)), [])


def ids_in_batches(sizes: pl.DataFrame) -> Iterator[list[str]]:
    return (batch["call"].to_list() for batch in batched([sizes]))


def measured(raw: pl.DataFrame) -> pl.DataFrame:
    return raw.with_columns(characters=pl.col("text").str.len_chars().fill_null(0))


def in_order(
    start: Callable[[Batch], Callable[[], Result]], batches: Iterable[Batch], ahead: Callable[[], int]
) -> Iterator[tuple[Batch, Result]]:
    """Each batch and its result. `start` sets one going, and gives the way to wait for it.

    No more than `ahead()` are going at once, so the input is read only as fast as it is used.
    """
    going: deque[tuple[Batch, Callable[[], Result]]] = deque()

    def oldest() -> tuple[Batch, Result]:
        batch, wait = going.popleft()
        return batch, wait()

    for batch in batches:
        going.append((batch, start(batch)))
        while going and len(going) >= ahead():
            yield oldest()
    while going:
        yield oldest()
