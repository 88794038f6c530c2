"""A plain table of transfers, with both ends on each row."""

import polars as pl

from ingest.statements.channels import channels
from ingest.statements.payments import accounts_of, coarsened, noted, oldest_first, unless_positive
from records.money import Channel


def transfer_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """LEDGER_ROWS' columns, `fault` and `notice`.

    A number that is no account refuses its row. With no balance to place it by, a row kept without that end
    would be counted again when the table is exported properly.
    """
    rows = rows.with_columns(fault=pl.coalesce("fault", unless_positive()), channel=channels(rows["how"]))
    for end in ("from", "to"):
        rows = _with_end(rows, end)
    nobody = pl.col("from_account").is_null() & pl.col("to_account").is_null()
    both = pl.col("from_account").is_not_null() & pl.col("to_account").is_not_null()
    unexplained = ~both & pl.col("channel").is_null()
    rows = rows.with_columns(
        noted(
            pl.when(unexplained).then(
                pl.lit("one end has no whole account number; the row is kept with it unknown")
            )
        ),
        fault=pl.coalesce("fault", pl.when(nobody).then(pl.lit("neither end has a whole account number"))),
        channel=pl.when(~both).then("channel").fill_null(Channel.TRANSFER.value),
        memo=pl.concat_str("how", "memo", separator="\t", ignore_nulls=True),
        side=pl.lit(None, pl.String),
        balance=pl.lit(None, pl.Int64),
    )
    return oldest_first(rows.with_columns(coarsened()))


def _with_end(rows: pl.DataFrame, end: str) -> pl.DataFrame:
    account, name = f"{end}_account", f"{end}_name"
    found = accounts_of(rows, account, f"{end}_bank")
    words = rows.select(pl.when(found["fault"].is_not_null()).then(account)).to_series()
    said = channels(pl.repeat(None, rows.height, dtype=pl.String, eager=True), words)  # `현금`, `ATM`
    return rows.with_columns(
        noted(found["notice"]),
        found["account"].alias(account),
        pl.coalesce(name, found["masked"]).alias(name),
        fault=pl.coalesce("fault", pl.when(said.is_null()).then(found["fault"])),
        channel=pl.coalesce(said, "channel"),
    )
