"""The mixture's columns. In each, higher is more suspicious, and 1 is about the least step that matters."""

import numpy as np
import polars as pl

from models.transfers.entries import MINUTE
from models.transfers.funding import WINDOW

MOVED = pl.col("passed") > 0
SUM = pl.max_horizontal("amount", "passed")
SHARE = pl.when(MOVED).then(pl.col("passed") / pl.col("received")).otherwise(0.0)
CASH_SHARE = pl.when(MOVED).then(pl.col("cashed") / pl.col("passed")).otherwise(0.0)
NIGHT = (pl.col("minute") < 6 * 60).fill_null(False)
_WAIT = pl.when(MOVED).then(pl.col("wait").clip(5 * MINUTE, WINDOW)).otherwise(WINDOW)

FEATURES = {
    "amount": SUM.clip(100_000).log(3),
    "hour": NIGHT * 1.5,
    "wait": -_WAIT.log(4),
    "share": SHARE**3 * 3,
    "cash": CASH_SHARE * 3,
    "new_payer": pl.col("payer") * 2,
    "new_payee": pl.col("payee") * 2,
    "fan_in": pl.col("fan_in").clip(1).log(2) * 1.5,
    "fan_out": pl.col("fan_out").clip(1).log(2) * 1.5,
}


def features(figures: pl.DataFrame) -> np.ndarray:
    """[entries, FEATURES]"""
    return figures.select(**FEATURES).cast(pl.Float32).to_numpy()
