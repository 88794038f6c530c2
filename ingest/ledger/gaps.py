"""Money that moved between two downloads of an account, and is in neither."""

import polars as pl

from ingest.ledger.notices import notices, when


def gaps(history: pl.DataFrame, downloads: pl.DataFrame) -> pl.DataFrame:
    """A notice for each break in the balance that no download reaches across.

    history: entry, owner, at, change and balance, in order. downloads: the `first` and `last` place of each.
    A break inside one download is its reader's to report.
    """
    reached = downloads.sort("first").select("first", reach=pl.col("last").cum_max().shift())
    seams = reached.filter(pl.col("reach") < pl.col("first"))["first"]
    before = history[seams - 1].select(pl.col("owner", "at", "balance").name.suffix("_before"))
    unseen = pl.col("balance") - pl.col("change") - pl.col("balance_before")
    found = history[seams].hstack(before).with_columns(unseen=unseen)
    found = found.filter(pl.col("owner") == pl.col("owner_before"), pl.col("unseen") != 0)
    return notices(found, _message)


def _message(gap: dict) -> str:
    moved = f"{'rose' if gap['unseen'] > 0 else 'fell'} by {abs(gap['unseen']):,} won"
    return (
        f"the balance of {gap['owner']} {moved} between {when(gap['at_before'])} and {when(gap['at'])}, "
        "and no download covers that time; request the statement for it"
    )
