"""The shapes that fraud takes in an account. Being rare flags nothing unless an entry has one of them."""

import polars as pl

from models.transfers.entries import HOUR, KNOWN, UNSURE
from models.transfers.features import NIGHT, SHARE

_UNFAMILIAR = (pl.col("novelty") > KNOWN) & ~pl.col("cash")
_SIZEABLE = (pl.col("amount") >= 100_000) & ~pl.col("routine")
_LARGE = pl.col("amount") >= 1_000_000

PASSING_ON = _SIZEABLE & (pl.col("passed") >= 900_000) & (SHARE >= 0.7) & (pl.col("payer") >= UNSURE / 2)
FAN_IN = _UNFAMILIAR & _LARGE & pl.col("deposit") & (pl.col("fan_in") >= 3)
FAN_OUT = _UNFAMILIAR & _LARGE & ~pl.col("deposit") & (pl.col("fan_out") >= 4)
AT_NIGHT = _UNFAMILIAR & NIGHT & (pl.col("amount") >= 3_000_000)
SUSPICIOUS = PASSING_ON | FAN_IN | FAN_OUT | AT_NIGHT

# One such entry keeps an account out of the fit.
MULE_LIKE = PASSING_ON & (SHARE >= 0.85) & (pl.col("payee") >= UNSURE / 2) & (pl.col("wait") <= 48 * HOUR)
