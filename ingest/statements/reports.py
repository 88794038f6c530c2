"""Victims' reports: one payment a row, typed by people."""

import polars as pl

from ingest.readers.phones import parse_phones
from ingest.readers.times import DAY, MINUTE
from ingest.statements.channels import channels
from ingest.statements.payments import accounts_of, noted, oldest_first, unless_positive
from records.money import Channel


def report_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """REPORTS' columns, `fault` and `notice`.

    A time and an amount are enough to keep a report, since they may find its row in a statement.
    """
    for end in ("from", "to"):
        found = accounts_of(rows, f"{end}_account", f"{end}_bank")
        masked = pl.format("the account {} is masked", found["masked"])
        lost = pl.format("{}; the report is kept without that account", pl.coalesce(found["fault"], masked))
        rows = rows.with_columns(noted(lost, found["notice"]), found["account"].alias(f"{end}_account"))
    callers, channel = parse_phones(rows["caller"]), channels(rows["how"])
    unknown = pl.when(channel.is_null()).then(pl.col("how").str.slice(0, 40))
    seconds = pl.col("at").dt.epoch("s")
    rows = rows.with_columns(
        noted(
            pl.format("{}; the report is kept without it", callers["fault"]),
            pl.format("'{}' is not transfer, cash or voucher; the report is kept as a transfer", unknown),
        ),
        fault=pl.coalesce("fault", unless_positive()),
        caller=callers["phone"],
        channel=channel.fill_null(Channel.TRANSFER.value),
        # Each row is another person's memory, and a spreadsheet pads it with zeros.
        precision=pl.when(seconds % DAY == 0).then(DAY).when(seconds % MINUTE == 0).then(MINUTE).otherwise(1),
    )
    return oldest_first(rows)
