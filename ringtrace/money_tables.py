"""Transfers, reports and notices as people read them."""

from sqlite3 import Connection

import polars as pl

from casefile import ledger, readings
from casefile.transfer_tables import reports, transfers

__all__ = ["notices", "reports", "transfers"]


def notices(db: Connection) -> pl.DataFrame:
    found = pl.concat([readings.notices(db), ledger.notices(db).drop("entry")])
    return found.sort("file", "sheet", "row", maintain_order=True).select("file", "row", "message", "sheet")
