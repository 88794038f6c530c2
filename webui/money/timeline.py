"""An account's balance and payments over time, in a fixed number of marks however many transfers it has."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import polars as pl

LEFT, RIGHT, BARS, TICKS = 84, 1080, 124, 9
BALANCE_HEIGHT, BAR_HEIGHT, PAD = 120, 54, 14
STEPS = [timedelta(minutes=count) for count in (5, 15, 30, 60, 180, 360, 720)]
STEPS += [timedelta(days=count) for count in (1, 2, 7, 14, 28)]


@dataclass(frozen=True)
class Timeline:
    height: int
    balance: str  # a path, or nothing where no statement gives a balance
    area: str
    levels: list[tuple[float, int]]  # y, won
    axis: int  # the y that deposits rise from and payments hang from
    bars: list[dict[str, Any]]  # x, y, height, paid, amount, count, flagged, first, last
    ticks: list[tuple[float, str]]


def timeline(transfers: pl.DataFrame, account: str) -> Timeline | None:
    """Its transfers are in the order that they happened."""
    paid = pl.col("from_account").eq_missing(account)
    rows = transfers.select(
        "at",
        "amount",
        "flagged",
        paid=paid,
        balance=pl.when(paid).then("from_balance").otherwise("to_balance"),
    )
    if rows.is_empty():
        return None
    first: datetime = rows["at"][0]
    margin = max((rows["at"][-1] - first) / 60, timedelta(minutes=10))
    start, span = first - margin, rows["at"][-1] - first + 2 * margin
    share = (pl.col("at") - start).dt.total_seconds() / span.total_seconds()
    rows = rows.with_columns(
        x=(LEFT + share * (RIGHT - LEFT)).round().cast(pl.Int32), bar=(share * BARS).floor()
    )

    line, area, levels = _balance(rows.drop_nulls("balance"))
    axis = (BALANCE_HEIGHT + 3 * PAD if line else PAD) + BAR_HEIGHT
    bars = rows.group_by("bar", "paid", maintain_order=True).agg(
        pl.sum("amount", "flagged"), count=pl.len(), first=pl.min("at"), last=pl.max("at")
    )
    largest = max(bars["amount"])
    height = (pl.col("amount") / largest * BAR_HEIGHT).clip(1.5).round(1)
    bars = bars.with_columns(
        x=(LEFT + pl.col("bar") * (RIGHT - LEFT) / BARS + 1).round(1),
        y=pl.when("paid").then(axis + 1).otherwise(axis - 1 - height),
        height=height,
    )
    step = next(
        (step for step in STEPS if span / step <= TICKS), span // TICKS // STEPS[-1] * STEPS[-1] + STEPS[-1]
    )
    form = "%Y-%m-%d" if step.days else "%m-%d %H:%M"
    offsets = [step * n - (start - datetime.min) % step for n in range(1, TICKS + 1)]
    ticks = [
        (LEFT + offset / span * (RIGHT - LEFT) // 1, (start + offset).strftime(form))
        for offset in offsets
        if offset < span * 0.97
    ]
    levels += [(axis - BAR_HEIGHT, largest), (axis + BAR_HEIGHT, largest)]
    return Timeline(axis + BAR_HEIGHT + 2 * PAD, line, area, levels, axis, bars.to_dicts(), ticks)


def _balance(stated: pl.DataFrame) -> tuple[str, str, list[tuple[float, int]]]:
    """A pixel keeps its highest and lowest balance, so money that stayed for a minute still shows."""
    if stated.is_empty():
        return "", "", []
    balance = pl.col("balance")
    pixels = stated.group_by("x", maintain_order=True).agg(
        high=balance.max(), low=balance.min(), last=balance.last()
    )
    highest, lowest = max(*pixels["high"], 1), min(*pixels["low"], 0)

    def y(won: int) -> float:
        return round(PAD + BALANCE_HEIGHT * (highest - won) / (highest - lowest), 1)

    steps = "".join(f"H{x}V{y(high)}V{y(low)}V{y(last)}" for x, high, low, last in pixels.iter_rows())
    x = pixels["x"][0]
    levels = [
        (y(won), won)
        for won in dict.fromkeys([highest, 0, lowest])
        if won or y(lowest) - y(0) > 14 or not lowest
    ]
    return f"M{x} {y(stated['balance'][0])}{steps}h2", f"M{x} {y(0)}{steps}h2V{y(0)}Z", levels
