"""What is known of each account."""

import polars as pl

from ingest.ledger.spellings import ENDS
from records.frames import conform
from records.money import ACCOUNTS


def holders(told: pl.DataFrame) -> pl.DataFrame:
    """account, holder: from its own statement, else from a report, else as others most often write it."""
    named = pl.concat(
        told.select(
            account=account,
            holder=name,
            doubt=pl.when(own).then(0).when(pl.col("report").is_not_null()).then(1).otherwise(2),
        ).drop_nulls()
        for (account, name), own in zip(ENDS, ("paid", "received"), strict=True)
    )
    named = named.group_by("account", "holder", "doubt").len()
    hidden = pl.col("holder").str.contains("*", literal=True)
    likeliest = named.sort("doubt", hidden, -pl.col("len").cast(pl.Int64), "holder")
    return likeliest.unique("account", keep="first").select("account", "holder")


def accounts(transfers: pl.DataFrame, named: pl.DataFrame, doubted: pl.Series) -> pl.DataFrame:
    """ACCOUNTS, from the settled claims. `doubted` are victims too."""
    ends = pl.concat(
        transfers.select(account=account, at=pl.when(shown).then("at"), victim=victim)
        for account, shown, victim in (
            ("from_account", pl.col("paid") | pl.col("tabled"), pl.col("report").is_not_null()),
            ("to_account", pl.col("received"), pl.lit(False)),
        )
    )
    found = (
        ends.drop_nulls("account")
        .group_by("account")
        .agg(since=pl.col("at").min(), until=pl.col("at").max(), victim=pl.col("victim").any())
        .with_columns(pl.col("victim") | pl.col("account").is_in(doubted.implode()))
    )
    return conform(found.join(named, on="account", how="left").sort("account"), ACCOUNTS)
