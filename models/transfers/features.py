"""The mixture's columns. In each, higher is more suspicious, and 1 is about the least step that matters."""

import numpy as np
import polars as pl

from models.transfers.entries import MINUTE
from models.transfers.funding import WINDOW

_MOVED = pl.col("passed") > 0
_SUM = pl.when(_MOVED).then(pl.col("passed") / pl.col("deposits")).otherwise("amount")
_WAIT = pl.when(_MOVED).then(pl.col("wait").clip(5 * MINUTE, WINDOW)).otherwise(WINDOW)
# Honest people pay in minutes, and honest people pay strangers, but seldom both with a stranger's money.
_HASTE = (30 * MINUTE / pl.col("wait").clip(3 * MINUTE)).clip(1).log(2) * pl.min_horizontal("payer", "payee")
_CASH_SHARE = pl.col("cashed") / pl.col("passed").clip(1)
SHARE = pl.col("passed") / pl.col("received").clip(1)
NIGHT = (pl.col("minute") < 6 * 60).fill_null(False)
FAN_IN, FAN_OUT = (pl.col(f"fan_{way}") / pl.col(f"usual_{way}").clip(1) for way in ("in", "out"))

FEATURES = {
    "amount": _SUM.clip(100_000, 10_000_000).log(3),  # beyond that a house is likelier than a fraud
    "hour": NIGHT * 2.25,
    "wait": -_WAIT.log(4),
    "share": SHARE**3 * 3,
    "cash": _CASH_SHARE * (pl.col("cashed").clip(500_000, 6_000_000) / 125_000).log(2),
    "new_payer": pl.col("payer") * 2,
    "new_payee": pl.col("payee") * 2,
    "fan_in": FAN_IN.clip(1).log(2) * 1.5,
    "fan_out": FAN_OUT.clip(1).log(2) * 1.5,
    "haste": _HASTE * pl.col("relayed") * 0.9,
    "repeats": (pl.col("repeats") * pl.col("relayed")).clip(1).log(2) * 1.5,
    "conduit": pl.col("conduit") * pl.col("relayed") * 3,
}


def features(figures: pl.DataFrame) -> np.ndarray:
    """[entries, FEATURES]"""
    return figures.select(**FEATURES).cast(pl.Float32).to_numpy()
