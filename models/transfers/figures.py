"""What an account did around each of its entries, in the units that a person would use."""

import numpy as np
import polars as pl

from models.transfers.entries import DAY, HOUR, UNSURE
from models.transfers.fans import Calendar, fans
from models.transfers.funding import funding

SAME_DAY = 6 * HOUR  # taken as the wait between two rows of one date, when either has no time
LEAST_SUM, LEAST_SHARE = 500_000, 0.7  # of a deposit, for it to count as relayed
LARGEST_SALE = 2_000_000  # below it, a stranger's money is no surprise where strangers pay every week
REPEAT_WINDOW = 7 * DAY  # either side of an entry


def figures(entries: pl.DataFrame) -> pl.DataFrame:
    """The entries, with the columns of `_passing_on` and `fans`, and these.

    relayed: most of a sizeable sum went on, either from and to `strangers` or promptly
    repeats, reports: how many deposits within REPEAT_WINDOW were relayed, and how many a victim reported
    conduit: the share of all the account's entries that were relayed
    """
    calendar = Calendar(entries)
    each = pl.col("passed") / pl.col("deposits").clip(1)
    custom = pl.when(each < LARGEST_SALE).then(pl.col("usual_in").clip(1)).otherwise(1)
    strangers = pl.min_horizontal(pl.col("payer") / custom, "payee") >= 0.9 * UNSURE
    prompt = pl.col("wait") <= pl.when(each < 2 * LEAST_SUM).then(HOUR // 2).otherwise(SAME_DAY)
    most = (each >= LEAST_SUM) & (pl.col("passed") >= LEAST_SHARE * pl.col("received"))
    found = entries.with_columns(**_passing_on(entries), **fans(entries, calendar)).with_columns(
        minute=pl.when("timed").then(pl.col("at") % DAY // 60),
        strangers=strangers,
        relayed=most & (strangers | prompt),
    )
    relayed, deposit, reported = (found[name].to_numpy() for name in ("relayed", "deposit", "reported"))
    return found.with_columns(
        repeats=calendar.nearby(relayed & deposit, REPEAT_WINDOW),
        reports=calendar.nearby(reported & deposit, REPEAT_WINDOW),
        conduit=calendar.in_all(relayed) / calendar.in_all(np.ones(entries.height)),
    )


def _passing_on(entries: pl.DataFrame) -> dict[str, np.ndarray]:
    """A deposit is described by what became of it, and a payment by the deposits that paid for it.

    deposits, received: how many, and their won
    passed, cashed: the won that went on within days, and that did so as cash or vouchers
    wait, exact: the seconds that the last of it stayed, and whether every row had a time
    payer, payee: the novelty of those whom the money came from and went to, weighted by won
    """
    size = entries.height
    at, timed, amount, deposit, cash, novelty = (
        entries[name].to_numpy() for name in ("at", "timed", "amount", "deposit", "cash", "novelty")
    )

    def total(index: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(index, values, size)

    def most(index: np.ndarray, values: np.ndarray) -> np.ndarray:
        found = np.zeros(size, np.int64)
        np.maximum.at(found, index, values)
        return found

    def matters(index: np.ndarray, won: np.ndarray) -> np.ndarray:
        """A test deposit or small change must not set the figures of a large sum."""
        return won >= np.minimum(most(index, won)[index] / 10, LEAST_SUM)

    payment, source, won = (column.to_numpy() for column in funding(entries))
    kept = matters(source, won)
    payment, source, won = payment[kept], source[kept], won[kept]
    exact = timed[payment] & timed[source]
    days = at[payment] // DAY - at[source] // DAY
    waited = np.where(exact, at[payment] - at[source], np.maximum(days * DAY, SAME_DAY))

    kept, own = matters(payment, won), np.flatnonzero(deposit)
    entry, told_by = np.concatenate([own, payment[kept]]), np.concatenate([own, source[kept]])

    def summed(of_deposits: np.ndarray) -> np.ndarray:
        return total(entry, of_deposits[told_by])

    received, passed = summed(amount), summed(total(source, won))
    onward = summed(total(source, won * novelty[payment])) / np.maximum(passed, 1)
    return {
        "deposits": np.bincount(entry, minlength=size),
        "received": received,
        "passed": passed,
        "cashed": summed(total(source, won * cash[payment])),
        "wait": most(entry, most(source, waited)[told_by]),
        "exact": summed(total(source, ~exact)) == 0,
        "payer": summed(amount * novelty) / np.maximum(received, 1),
        "payee": np.where(received > 0, onward, novelty),
    }
