"""What an account did around each of its entries, in the units that a person would use."""

import numpy as np
import polars as pl

from models.transfers.entries import DAY, HOUR, KNOWN
from models.transfers.funding import funding

FAN_WINDOW = 2 * DAY  # either side of an entry
FAN_AMOUNT = 300_000  # dues, split bills and most gifts are less
SAME_DAY = 6 * HOUR  # taken as the wait between two rows of one date, when either has no time


def figures(entries: pl.DataFrame) -> pl.DataFrame:
    """A payment takes `received`, `passed`, `cashed` and both novelties from the deposits that paid for it.

    received, passed, cashed: won that came in, that went on within days, and that did so as cash or vouchers
    wait, exact: seconds until the last of that money left, and whether both rows had a time
    deposits: how many made up `received`
    payer, payee: the novelty of those whom the money came from and went to
    fan_in, fan_out: unfamiliar payers and payees of sizeable sums within FAN_WINDOW
    """
    size = entries.height
    at, timed, amount, deposit, cash, novelty = (
        entries[name].to_numpy() for name in ("at", "timed", "amount", "deposit", "cash", "novelty")
    )
    payment, source, won = (column.to_numpy() for column in funding(entries))
    exact = timed[payment] & timed[source]
    days = at[payment] // DAY - at[source] // DAY
    waited = np.where(exact, at[payment] - at[source], np.maximum(days * DAY, SAME_DAY))

    def total(index: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(index, values, size)

    passed, cashed = total(source, won), total(source, won * cash[payment])
    onward = total(source, won * novelty[payment])

    # Test deposits, interest and small change must not set the figures of a large sum.
    main = won >= 0.05 * np.minimum(amount[source], amount[payment])
    of_payment = main & (won >= 0.002 * amount[payment])
    of_deposit = main & (won >= 0.05 * amount[source])
    ends = np.concatenate([payment[of_payment], source[of_deposit]])
    wait = np.zeros(size, np.int64)
    np.maximum.at(wait, ends, np.concatenate([waited[of_payment], waited[of_deposit]]))
    rough = total(ends, ~np.concatenate([exact[of_payment], exact[of_deposit]])) > 0

    def of_the_money(values: np.ndarray) -> np.ndarray:
        return np.where(deposit, values, total(payment[of_payment], values[source[of_payment]]))

    moved = of_the_money(passed)
    received = of_the_money(amount)
    linked = total(ends, np.ones(len(ends))) > 0
    return entries.select("row", "owner", "deposit", "amount", "novelty", "routine", "cash").with_columns(
        minute=pl.select(pl.when(entries["timed"]).then(entries["at"] % DAY // 60)).to_series(),
        received=received,
        passed=np.where(linked, moved, 0),
        cashed=np.where(linked, of_the_money(cashed), 0),
        deposits=of_the_money(np.ones(size)).astype(np.int32),
        wait=wait,
        exact=~rough,
        payer=of_the_money(amount * novelty) / np.maximum(received, 1),
        payee=np.where(
            linked, of_the_money(onward) / np.maximum(moved, 1), np.where(deposit, KNOWN, novelty)
        ),
        **_fans(entries),
    )


def _fans(entries: pl.DataFrame) -> dict[str, np.ndarray]:
    """A counterparty counts at its first sizeable transfer of a run, so that none counts twice."""
    at = entries["at"].to_numpy()
    clock = (entries["owner"].to_numpy().astype(np.int64) << 40) + (at - at.min())
    counted = (
        entries.select("owner", "party", "deposit", "novelty", "amount", "cash", "at", clock=clock)
        .filter(pl.col("novelty") > KNOWN, pl.col("amount") >= FAN_AMOUNT, ~pl.col("cash"))
        .drop_nulls("party")
        .filter((pl.col("at").diff().over("owner", "party", "deposit") > 2 * FAN_WINDOW).fill_null(True))
    )

    def nearby(times: np.ndarray) -> np.ndarray:
        return times.searchsorted(clock + FAN_WINDOW, "right") - times.searchsorted(clock - FAN_WINDOW)

    return {
        name: nearby(counted.filter(deposit=deposit)["clock"].to_numpy())
        for name, deposit in (("fan_in", True), ("fan_out", False))
    }
