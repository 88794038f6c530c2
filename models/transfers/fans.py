"""How often an account did a thing in the days around each entry."""

import numpy as np
import polars as pl

from models.transfers.entries import ACQUAINTED, DAY, KNOWN

FAN_WINDOW = 2 * DAY  # either side of an entry
FAN_AMOUNT = 300_000  # dues, split bills and most gifts are less


class Calendar:
    """Counts chosen entries of the same account that lie near each entry."""

    def __init__(self, entries: pl.DataFrame) -> None:
        at, self._owner = entries["at"].to_numpy(), entries["owner"].rle_id().to_numpy()
        self._clock = (self._owner.astype(np.int64) << 40) + (at - at.min())  # accounts lie aeons apart

    def nearby(self, chosen: np.ndarray, seconds: int) -> np.ndarray:
        times = self._clock[chosen]
        return times.searchsorted(self._clock + seconds, "right") - times.searchsorted(self._clock - seconds)

    def in_all(self, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(self._owner, chosen)[self._owner]


def fans(entries: pl.DataFrame, calendar: Calendar) -> dict[str, np.ndarray]:
    """`fan_in` and `fan_out` count unfamiliar payers and payees of sizeable sums within FAN_WINDOW.

    `usual_in` and `usual_out` are what the rest of the statement would lead one to expect, as in a shop.
    """
    first_of_run = (
        entries.select("owner", "party", "deposit", "novelty", "amount", "cash", "at")
        .with_row_index()
        .filter(pl.col("novelty") > KNOWN, pl.col("amount") >= FAN_AMOUNT, ~pl.col("cash"))
        .drop_nulls("party")
        .filter((pl.col("at").diff().over("owner", "party", "deposit") > 2 * FAN_WINDOW).fill_null(True))
    )
    before, after = pl.col("at") - pl.col("since"), pl.col("until") - pl.col("at")
    rest = entries.select((before - ACQUAINTED).clip(0) + (after - ACQUAINTED).clip(0)).to_series()
    windows = np.maximum(rest.to_numpy(), ACQUAINTED) / (2 * FAN_WINDOW)
    found = {}
    for way, deposit in (("in", True), ("out", False)):
        chosen = np.zeros(entries.height, bool)
        chosen[first_of_run.filter(deposit=deposit)["index"].to_numpy()] = True
        found[f"fan_{way}"] = calendar.nearby(chosen, FAN_WINDOW)
        found[f"usual_{way}"] = (calendar.in_all(chosen) - calendar.nearby(chosen, ACQUAINTED)) / windows
    return found
