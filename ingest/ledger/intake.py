"""Rows and reports as claims, in an order that does not depend on their arrival."""

import polars as pl

from ingest.ledger.accounts import holders
from ingest.ledger.spellings import ENDS, respell
from records.money import LEDGER_ROWS, REPORTS, Channel

_SHARED = [name for name in LEDGER_ROWS if name in REPORTS and name != "row"]


def as_claims(rows: pl.DataFrame, reports: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The rows, the reports, and each account's holder. `download` numbers the sheets of the files."""
    side = pl.col("side")
    paid, received = side.eq_missing("from"), side.eq_missing("to")
    count = rows.height
    rows = _numbered(rows, 0).select(
        *_SHARED,
        "entry",
        "file",
        paid=paid,
        received=received,
        tabled=side.is_null(),
        from_balance=pl.when(paid).then("balance"),
        to_balance=pl.when(received).then("balance"),
    )
    reports = _numbered(reports, count).select(
        *_SHARED, "entry", "file", report=pl.col("case_number").fill_null("")
    )
    told = respell(pl.concat([rows, reports], how="diagonal_relaxed"))
    known = pl.concat(told[account].unique() for account, _ in ENDS).unique().drop_nulls().sort()
    told = told.with_columns(
        pl.col("from_account", "to_account").cast(pl.Enum(known)),
        pl.col("channel").cast(pl.Enum(Channel)),
        pl.col("paid", "received", "tabled").fill_null(False),
        download=pl.struct("file", "sheet").rle_id(),
    ).drop("sheet")
    named = holders(told)
    names = (
        pl.Series(known, dtype=pl.Enum(known))
        .to_frame("account")
        .join(named, on="account", how="left", maintain_order="left")["holder"]
    )
    for account, name in ENDS:
        told = told.with_columns(pl.col(name).fill_null(names.gather(told[account].to_physical())))
    return _in_file_order(told[:count].drop("report")), _in_file_order(told[count:]), named


def _numbered(told: pl.DataFrame, first: int) -> pl.DataFrame:
    return told if "entry" in told else told.with_columns(entry=pl.int_range(pl.len()) + first)


def _in_file_order(told: pl.DataFrame) -> pl.DataFrame:
    if not told["file"].is_sorted():
        told = told.sort("file", maintain_order=True)
    return (
        told.with_columns(
            pl.col("download").rle_id(),
            t=pl.col("at").dt.epoch("s"),
            turn=pl.int_range(pl.len()),
            inferred=False,
        )
        .drop("file")
        .rechunk()
    )
