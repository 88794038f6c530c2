"""Says in words which values made a row unusual, or kept it from being scored."""

import numpy as np
import polars as pl

from models.transactions.scaling import Scaling

NAMED = 3  # columns in a reason, at most
NOTABLE = 2.5  # standard deviations


def unusual(
    names: list[str], scaling: Scaling, rows: np.ndarray, scaled: np.ndarray, deviations: np.ndarray
) -> pl.Series:
    """The columns furthest from normal, alone or given the row's other values. One is always named."""
    outside = (rows < scaling.usual[0]) | (rows > scaling.usual[1])
    # One wild value makes every column that follows it look wrong, so those that are wild alone come first.
    strength = np.maximum(np.abs(deviations), np.where(outside, np.abs(scaled), 0))
    strength[np.isnan(rows)] = -1
    order = np.argsort(-strength - 1e6 * (outside & (np.abs(scaled) >= NOTABLE)), axis=1)[:, :NAMED]
    row, clauses = np.arange(len(rows)), []
    low, high = (_written(ends) for ends in scaling.usual)
    for rank, column in enumerate(order.T):
        facts = pl.DataFrame(
            {
                "name": pl.Series(names).gather(column),
                "value": _written(rows[row, column]),
                "low": low.gather(column),
                "high": high.gather(column),
                "outside": outside[row, column],
                "side": np.where(deviations[row, column] > 0, "high", "low"),
                "strength": strength[row, column],
            }
        )
        notable = pl.col("strength") >= NOTABLE
        clause = (
            pl.when(~notable & (rank > 0))
            .then(None)
            .when("outside")
            .then(pl.format("{} is {} (usually {} to {})", "name", "value", "low", "high"))
            .when(notable)
            .then(pl.format("{} is {} ({} for a row like this)", "name", "value", "side"))
            .otherwise(pl.format("no one column stands out; the least usual is {}, at {}", "name", "value"))
        )
        clauses.append(facts.select(clause).to_series())
    return pl.select(pl.concat_str(clauses, separator="; ", ignore_nulls=True)).to_series()


def listed(prefix: str, names: list[str], marked: np.ndarray) -> pl.Series:
    """For each row of `marked` [rows, columns], the names of its marked columns. Null where it has none."""
    row, column = marked.nonzero()
    text = pl.lit(prefix) + pl.col("name").str.join(", ")
    found = pl.DataFrame({"row": row, "name": pl.Series(names).gather(column)}).group_by("row").agg(text=text)
    return pl.repeat(None, len(marked), dtype=pl.String, eager=True).scatter(found["row"], found["text"])


def _written(values: np.ndarray) -> pl.Series:
    value = pl.first()
    short = pl.when(value.abs().is_between(1000, 1e15)).then(value.round()).otherwise(value.round_sig_figs(4))
    return pl.DataFrame(values).select(short.cast(pl.String).str.strip_suffix(".0")).to_series()
