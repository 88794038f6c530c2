"""The shapes that fraud takes in an account. Being rare flags nothing unless an entry has one of them."""

import polars as pl

from models.transfers.entries import HOUR, KNOWN, NEW
from models.transfers.features import FAN_IN, FAN_OUT, NIGHT, SHARE

_UNFAMILIAR = (pl.col("novelty") > KNOWN) & ~pl.col("cash")
_LARGE = pl.col("amount") >= 1_000_000
_A_STRANGER = pl.col("strangers") | (pl.max_horizontal("payer", "payee") >= 0.9 * NEW)
_HABITUAL = pl.col("repeats") >= 3

PASSING_ON = pl.col("relayed") & (pl.col("amount") >= 100_000) & (_A_STRANGER | _HABITUAL)
_GATHERING = _UNFAMILIAR & _LARGE & pl.col("deposit") & (FAN_IN >= 3)
_SCATTERING = _UNFAMILIAR & _LARGE & ~pl.col("deposit") & (FAN_OUT >= 4)
_AT_NIGHT = _UNFAMILIAR & NIGHT & (pl.col("amount") >= 3_000_000)
_BORROWED = pl.col("victim") & pl.col("deposit")  # what a victim raised in order to pay
SUSPICIOUS = (PASSING_ON | _GATHERING | _SCATTERING | _AT_NIGHT) & ~_BORROWED


def _of_turnover(chosen: pl.Expr) -> pl.Expr:
    return ((pl.col("amount") * chosen).sum() / pl.col("amount").sum()).over("owner")


# Narrower than SUSPICIOUS: the mixture has to see the honest near misses, or it would flag them.
_UNMISTAKABLE = pl.col("strangers") | (_HABITUAL & (pl.col("wait") <= HOUR))
_MULE_LIKE = (PASSING_ON & (SHARE >= 0.85) & _UNMISTAKABLE) | _GATHERING | _SCATTERING
# Any busy account has a few such entries by chance, and loses only those. A mule's is left out whole.
UNDER_SUSPICION = _MULE_LIKE | (_of_turnover(_MULE_LIKE) >= 0.25) | (_of_turnover(SUSPICIOUS) >= 0.6)
