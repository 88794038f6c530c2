"""Transfers, reports and notices as people read them."""

from sqlite3 import Connection

import polars as pl

from casefile import ledger, readings

_TRANSFER = (
    *("at", "from_account", "to_account", "counterparty", "amount", "score", "flagged"),
    *("status", "reason", "channel", "inferred", "report", "file", "row", "sheet", "other_sources"),
    *("from_name", "to_name", "from_balance", "to_balance", "precision", "sequence", "transfer"),
)
_REPORT = (
    *("case_number", "victim", "at", "channel", "amount", "to_account", "holder", "joined", "from_account"),
    *("method", "pretext", "caller", "file", "row", "sheet", "transfer"),
)


def transfers(db: Connection) -> pl.DataFrame:
    """In the order that they happened."""
    stored = ledger.load(db)
    sources = ledger.sources_of(db, stored.transfers["transfer"])
    first = pl.col("transfer").is_first_distinct()
    sheet = pl.format(", sheet {}", "sheet").fill_null("")
    others = sources.filter(~first).select(
        "transfer", other_sources=pl.format("{}{}, row {}", "file", sheet, "row")
    )
    others = others.group_by("transfer").agg(pl.col("other_sources").str.join("; "))
    table = stored.transfers.hstack(stored.scores.drop("transfer"))
    for more in (sources.filter(first), others):
        table = table.hstack(
            table.select("transfer")
            .join(more, on="transfer", how="left", maintain_order="left")
            .drop("transfer")
        )
    payer_is_far = pl.col("from_account").is_null() | (
        pl.col("side").eq_missing("to") & pl.col("to_account").is_not_null()
    )
    counterparty = pl.when(payer_is_far).then("from_name").otherwise("to_name")
    return table.with_columns(counterparty=counterparty).select(_TRANSFER).sort("at", "sequence")


def reports(db: Connection) -> pl.DataFrame:
    """Each once, however many files have it. `joined` says that a statement or table has its transfer."""
    told = ledger.reports(db).unique("transfer", keep="last", maintain_order=True)
    shown = ledger.sources_of(db, told["transfer"]).filter(pl.col("kind") != "report")["transfer"]
    told = told.with_columns(
        victim="from_name", holder="to_name", joined=pl.col("transfer").is_in(shown.implode())
    )
    return told.select(_REPORT).sort("at", "case_number", maintain_order=True)


def notices(db: Connection) -> pl.DataFrame:
    found = pl.concat([readings.notices(db), ledger.notices(db).drop("entry")])
    return found.sort("file", "sheet", "row", maintain_order=True).select("file", "row", "message", "sheet")
