"""Every pair of claims that agree on some columns and are near enough in time."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ingest.ledger.claims import beside, right

DAY = 86_400
CLOCKS = 120  # seconds by which two banks' times for one transfer may differ
CROWD = 50  # candidates a claim, on average over a day, past which they are not all listed

# Seconds between two claims' intervals, and 0 where they overlap.
GAP = pl.max_horizontal(
    pl.col("t") - right("t") - right("precision") + 1, right("t") - pl.col("t") - pl.col("precision") + 1, 0
)


def compatible(column: str) -> pl.Expr:
    return (pl.col(column) == right(column)).fill_null(True)


def candidates(
    left: pl.DataFrame, others: pl.DataFrame, keys: Sequence[str], slack: int, in_crowd: int = CROWD
) -> pl.DataFrame:
    """Both claims' columns, the second's ending in `_right`, with `gap` and `crowded`.

    `i` and `j` number each side's claims in the order that they happened. In a crowd, such as a payroll,
    a claim gets only the `in_crowd` candidates nearest to its own place in that order.
    """
    left, others = _sorted(left, keys, others), _sorted(others, keys, left)
    i, j, crowded = _near(left, others, keys, slack, in_crowd) if left.height else np.empty((3, 0), np.int64)
    pairs = beside(left[i], others[j])
    return pairs.with_columns(i=pl.Series(i), j=pl.Series(j), crowded=pl.Series(crowded) > 0, gap=GAP)


def _sorted(claims: pl.DataFrame, keys: Sequence[str], among: pl.DataFrame) -> pl.DataFrame:
    shared = claims.join(among.select(keys), on=keys, how="semi", nulls_equal=True)
    return shared.sort(*keys, "t", "turn")


def _near(
    left: pl.DataFrame, others: pl.DataFrame, keys: Sequence[str], slack: int, in_crowd: int
) -> np.ndarray:
    # Both sides hold the same keys in the same order. Each key gets a stretch of one long axis of time.
    key, other_key = (
        side.select(pl.struct(keys).rle_id()).to_series().to_numpy().astype(np.int64)
        for side in (left, others)
    )
    times, other_times = left["t"].to_numpy(), others["t"].to_numpy()
    span = int(np.ptp(np.concatenate([times, other_times]))) // DAY * DAY + 4 * DAY + slack
    start, other_start = key * span + times, other_key * span + other_times
    end = start + left["precision"].to_numpy()
    windows = []
    for precision in others["precision"].unique().sort():
        members = np.flatnonzero(others["precision"].to_numpy() == precision)
        low = np.searchsorted(other_start[members], start - slack - precision, "right")
        windows.append((members, low, np.searchsorted(other_start[members], end + slack)))
    day = np.cumsum((np.diff(key, prepend=0) != 0) | (np.diff(times // DAY, prepend=0) != 0))
    widths = sum(high - low for _, low, high in windows)
    crowded = (np.bincount(day, widths) > CROWD * np.bincount(day))[day]
    found = []
    for members, low, high in windows:
        if crowded.any():
            first, last = (np.searchsorted(other_key[members], key, side) for side in ("left", "right"))
            share = (np.arange(len(key)) - np.searchsorted(key, key)) / np.bincount(key)[key]
            centred = (first + share * (last - first)).astype(np.int64) - in_crowd // 2
            low = np.where(crowded, np.maximum(low, np.minimum(centred, high - in_crowd)), low)
            high = np.where(crowded, np.minimum(high, low + in_crowd), high)
        counts = high - low
        i = np.repeat(np.arange(len(key)), counts)
        j = members[np.arange(len(i)) + np.repeat(high - np.cumsum(counts), counts)]
        found.append(np.stack([i, j, crowded[i]]))
    return np.hstack(found)
