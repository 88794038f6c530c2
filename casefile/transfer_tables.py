"""Transfers and reports as people read them."""

from sqlite3 import Connection

import polars as pl

from casefile import ledger, transfer_verdicts

PLACE = pl.format("{}{}, row {}", "file", pl.format(", sheet {}", "sheet").fill_null(""), "row")
TRANSFER = (
    *("at", "from_account", "to_account", "counterparty", "amount", "score", "flagged"),
    *("status", "reason", "channel", "inferred", "report", "file", "row", "sheet", "other_sources"),
    *("from_name", "to_name", "from_balance", "to_balance", "precision", "sequence", "transfer"),
    *transfer_verdicts.STANDING,
)
_REPORT = (
    *("case_number", "victim", "at", "channel", "amount", "to_account", "holder", "joined", "from_account"),
    *("method", "pretext", "caller", "file", "row", "sheet", "transfer", "precision"),
)


def transfers(db: Connection) -> pl.DataFrame:
    """In the order that they happened."""
    stored = ledger.load(db)
    table = described(
        stored.transfers.hstack(stored.scores.drop("transfer")),
        ledger.sources_of(db, stored.transfers["transfer"]),
        transfer_verdicts.standing(db, ledger.sources(db)),
    )
    return table.select(TRANSFER).sort("at", "sequence")


def described(table: pl.DataFrame, sources: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """Adds the rest of TRANSFER, from `ledger.sources_of` and `transfer_verdicts.standing`."""
    first = pl.col("transfer").is_first_distinct()
    others = sources.filter(~first).select("transfer", other_sources=PLACE)
    others = others.group_by("transfer").agg(pl.col("other_sources").str.join("; "))
    for more in (sources.filter(first), others, decisions):
        joined = table.select("transfer").join(more, on="transfer", how="left", maintain_order="left")
        table = table.hstack(joined.drop("transfer"))
    payer_is_far = pl.col("from_account").is_null() | (
        pl.col("side").eq_missing("to") & pl.col("to_account").is_not_null()
    )
    return table.with_columns(counterparty=pl.when(payer_is_far).then("from_name").otherwise("to_name"))


def reports(db: Connection) -> pl.DataFrame:
    """Each once, however many files have it. `joined` says that a statement or table has its transfer."""
    told = ledger.reports(db).unique("transfer", keep="last", maintain_order=True)
    shown = ledger.sources_of(db, told["transfer"]).filter(pl.col("kind") != "report")["transfer"]
    told = told.with_columns(
        victim="from_name", holder="to_name", joined=pl.col("transfer").is_in(shown.implode())
    )
    return told.select(_REPORT).sort("at", "case_number", maintain_order=True)
