"""Each account's own rows, once each and in order, and the gaps that its downloads leave."""

import numpy as np
import polars as pl

from ingest.ledger.claims import Claims
from ingest.ledger.downloads import overlay
from ingest.ledger.gaps import gaps


def merge_downloads(claims: Claims) -> tuple[pl.DataFrame, pl.DataFrame]:
    """n, owner and t of every history, one after another; and the NOTICES of gaps."""

    def own(paid: pl.Expr | str, received: pl.Expr | str) -> pl.Expr:
        return pl.when("paid").then(paid).otherwise(received)

    columns = {
        "owner": own("from_account", "to_account"),
        "other": own("to_account", "from_account").to_physical(),
        "change": own(-pl.col("amount"), "amount"),
        "balance": own("from_balance", "to_balance"),
    }
    rows = claims.frame.select("n", "download", "t", "precision", "tabled", **columns)
    rows = rows.filter(~pl.col("tabled")).drop_nulls("owner")
    kept, copies = overlay(rows.with_columns(pl.col("owner").to_physical()))
    claims.merge(copies)
    turns = np.arange(claims.frame.height) + len(kept)
    turns[kept] = np.arange(len(kept))
    claims.frame = claims.frame.with_columns(turn=pl.Series(turns))
    history = claims.frame.select("n", "entry", "at", "t", **columns)[kept]
    places = rows.with_columns(place=pl.Series(turns[claims.roots()[rows["n"].to_numpy()]]))
    downloads = places.group_by("owner", "download").agg(
        first=pl.col("place").min(), last=pl.col("place").max()
    )
    return history.select("n", "owner", "t"), gaps(history, downloads)
