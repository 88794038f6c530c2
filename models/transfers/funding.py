"""Which deposits paid for which payments. The money that came last is taken to leave first."""

import numpy as np
import polars as pl

from models.transfers.entries import DAY

WINDOW = 3 * DAY  # money kept for longer is the account's own
FUNDED = 0.6  # a payment that took less than this from recent deposits was made from savings
DEPTH = 200  # deposits looked back over


def funding(entries: pl.DataFrame) -> pl.DataFrame:
    """`won` of the entry `deposit` left in the entry `payment`, for payments made from recent deposits.

    Card purchases and fees use deposits up, but pass nothing on.
    """
    owner, at, amount, deposit, routine = (
        entries[name].to_numpy() for name in ("owner", "at", "amount", "deposit", "routine")
    )
    signed = np.where(deposit, amount, -amount)
    after = signed.cumsum()  # the balance, give or take a constant for each account
    before = after - signed
    latest = np.maximum.accumulate(np.where(deposit, np.arange(len(at)), -1))
    previous = np.concatenate([[-1], latest[:-1]])

    # Each payment walks back over the deposits. It still has to explain the balance from `after` to `level`.
    payment = np.flatnonzero(~deposit & ~routine)
    source, level = previous[payment], before[payment]
    found = []
    for _ in range(DEPTH):
        open_ = (source >= 0) & (level > after[payment])
        open_ &= (owner[source] == owner[payment]) & (at[payment] - at[source] <= WINDOW)
        payment, source, level = payment[open_], source[open_], level[open_]
        won = level - np.maximum(before[source], after[payment])
        found.append((payment[won > 0], source[won > 0], won[won > 0]))
        if not len(payment):
            break
        source, level = previous[source], np.minimum(level, before[source])
    payment, source, won = map(np.concatenate, zip(*found, strict=True))
    funded = np.bincount(payment, won, len(at))[payment] >= FUNDED * amount[payment]
    return pl.DataFrame({"payment": payment[funded], "deposit": source[funded], "won": won[funded]})
