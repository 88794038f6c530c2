"""A table's column of phone numbers."""

import polars as pl

from records.account import SCIENTIFIC
from records.phone import normalise_phone


def parse_phones(written: pl.Series) -> pl.DataFrame:
    """DataFrame[phone, fault]. A cell with no whole number, such as `표시제한`, has neither."""
    phones = {number: normalise_phone(number) for number in written.drop_nulls().unique()}
    rounded = pl.when(written.str.contains(f"^{SCIENTIFIC}$")).then(written)
    return pl.select(
        phone=written.replace_strict(phones, default=None, return_dtype=pl.String),
        fault=pl.format("a spreadsheet rounded the phone number to {}; export that column as text", rounded),
    )
