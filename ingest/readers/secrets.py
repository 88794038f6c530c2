"""Masks all that a reader gives but a call's words, which are masked once they are cut into turns."""

from dataclasses import replace

import polars as pl

from ingest.hiding import hidden, hidden_path, hide
from ingest.readers.source import SourceFile

_TYPED = ("name", "sheet", "from_name", "to_name", "memo", "case_number", "method", "pretext")


def masked(file: SourceFile) -> SourceFile:
    ends = (rows[end] for rows in (file.ledger_rows, file.reports) for end in ("from_account", "to_account"))
    accounts = frozenset(
        account.rpartition(":")[2] for end in ends if end.len() for account in end.unique() if account
    )

    def column(values: pl.Series) -> pl.Series:
        if values.len() == 1:  # as in each file of a folder of calls, where Polars would cost the most
            return pl.Series(values.name, [hidden(values[0], accounts)])
        return hide(values, accounts)

    def frame(rows: pl.DataFrame) -> pl.DataFrame:
        names = [name for name in _TYPED if name in rows and rows[name].count()]
        return rows.with_columns(column(rows[name]) for name in names) if names else rows

    return replace(
        file,
        path=hidden_path(file.path, accounts),
        calls=frame(file.calls),
        ledger_rows=frame(file.ledger_rows),
        reports=frame(file.reports),
    )
