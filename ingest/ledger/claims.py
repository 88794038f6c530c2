"""What the rows say about transfers, merged as rows turn out to tell of the same one.

A claim has the columns of a payment, and these:

    n         its row's place among all rows; a merged claim goes by one of its rows
    t         `at` in seconds. It happened in [t, t + precision)
    turn      its place in its account's history, or in its table
    paid      the payer's own statement has it
    received  the payee's own statement has it
    tabled    a table of transfers has it
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from records.money import Channel


def right(column: str) -> pl.Expr:
    return pl.col(f"{column}_right")


def beside(left: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    return left.hstack(others.select(pl.all().name.suffix("_right")))


class Claims:
    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame.with_columns(n=pl.int_range(pl.len()))
        self._into = np.arange(frame.height)

    def standing(self, *conditions: pl.Expr, columns: Sequence[str] = ("*",)) -> pl.DataFrame:
        """Those that have not been merged into another."""
        wanted = self.frame.select(pl.all_horizontal(pl.col("n") == pl.Series(self._into), *conditions))
        return self.frame.select(columns).filter(wanted.to_series())

    def roots(self) -> np.ndarray:
        """For each row, the standing claim that it is part of."""
        while not np.array_equal(further := self._into[self._into], self._into):
            self._into = further
        return self._into

    def merge(self, pairs: pl.DataFrame, inferred: bool = False) -> None:
        """Each claim `n_right` becomes part of the claim `n`, which may take several."""
        if pairs.is_empty():
            return
        self._into[pairs["n_right"].to_numpy()] = pairs["n"].to_numpy()
        alterations = _fullest(inferred)
        while pairs.height:
            first = pl.col("n").is_first_distinct()
            now, pairs = pairs.filter(first), pairs.filter(~first)
            places = np.arange(self.frame.height)
            places[now["n"].to_numpy()] = np.arange(now.height) + self.frame.height
            merged = []
            for name, fullest in alterations.items():  # a column at a time, to bound the memory
                needed = {column.removesuffix("_right") for column in fullest.meta.root_names()}
                both = beside(*(self.frame.select(needed)[now[side]] for side in ("n", "n_right")))
                merged.append(both.select(fullest.alias(name)).to_series())
            for column in merged:
                self.frame = self.frame.with_columns(
                    pl.concat([self.frame[column.name], column]).gather(places)
                )


def _fullest(inferred: bool) -> dict[str, pl.Expr]:
    """The finer time, else the left one; and each end as its own statement has it."""
    finer = right("precision") < pl.col("precision")
    columns = {name: pl.when(finer).then(right(name)).otherwise(name) for name in ("at", "t", "precision")}
    for end, own in (("from", "paid"), ("to", "received")):
        for name in (f"{end}_account", f"{end}_name", f"{end}_balance"):
            columns[name] = pl.coalesce(
                pl.when(right(own) & ~pl.col(own)).then(right(name)), name, right(name)
            )
    columns |= {name: pl.col(name) | right(name) for name in ("paid", "received", "tabled")}
    channel = pl.when(pl.col("channel") == Channel.TRANSFER).then(right("channel")).otherwise("channel")
    # A transfer made at a cash machine can read as cash on the statement.
    between_accounts = columns["from_account"].is_not_null() & columns["to_account"].is_not_null()
    mislabelled = between_accounts & (channel == Channel.CASH) & (pl.col("channel") != right("channel"))
    columns["channel"] = (
        pl.when(mislabelled).then(pl.lit(Channel.TRANSFER.value, pl.Enum(Channel))).otherwise(channel)
    )
    return columns | {"inferred": pl.col("inferred") | right("inferred") | inferred}
