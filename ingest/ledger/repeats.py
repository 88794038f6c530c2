"""Rows that two tables share. Equal rows within one table are different payments."""

from collections.abc import Sequence

import polars as pl

from ingest.ledger.candidates import compatible
from ingest.ledger.claims import right
from ingest.ledger.pairings import PAIRS, match


def repeats(rows: pl.DataFrame, keys: Sequence[str], slack: int) -> pl.DataFrame:
    """The PAIRS of a kept row and its copy. Clocks may differ by `slack` between tables of one period."""
    if rows["download"].n_unique() < 2:
        return PAIRS.to_frame()
    rows = rows.with_columns(
        opens=pl.col("t").min().over("download"),
        closes=(pl.col("t") + pl.col("precision")).max().over("download"),
    )
    kept, found = rows.clear(), [PAIRS.to_frame()]
    for table in _contested(rows, keys, slack).sort("precision", "n").partition_by("download"):
        found.append(pairs := match(kept, table, keys, slack, _of_one_period))
        kept = pl.concat([kept, table.join(pairs, left_on="n", right_on="n_right", how="anti")])
    return pl.concat(found)


def _contested(rows: pl.DataFrame, keys: Sequence[str], slack: int) -> pl.DataFrame:
    """The rows near which another table has an equal one."""
    shared = pl.col("download").min() != pl.col("download").max()
    rows = rows.with_columns(key=pl.col("n").first().over(keys)).filter(shared.over("key")).sort("key", "t")
    reach = (pl.col("t") + pl.col("precision") + slack).cum_max().shift().over("key")
    return rows.filter(shared.over((pl.col("t") >= reach).fill_null(True).cum_sum())).drop("key")


def _of_one_period(near: pl.DataFrame) -> pl.DataFrame:
    overlap = (pl.col("opens") < right("closes")) & (right("opens") < pl.col("closes"))
    return near.filter(overlap, compatible("from_account"), compatible("to_account")).with_columns(strength=0)
