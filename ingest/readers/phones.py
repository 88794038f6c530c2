"""A table's column of phone numbers."""

import re

import polars as pl

from ingest.digits.forms import has_resident_form, is_card
from records.account import SCIENTIFIC
from records.phone import normalise_phone


def parse_phones(written: pl.Series) -> pl.DataFrame:
    """DataFrame[phone, fault]. A cell with no whole number, such as `표시제한`, has neither."""
    phones = {number: _phone(number) for number in written.drop_nulls().unique()}
    rounded = pl.when(written.str.contains(f"^{SCIENTIFIC}$")).then(written)
    return pl.select(
        phone=written.replace_strict(phones, default=None, return_dtype=pl.String),
        fault=pl.format("a spreadsheet rounded the phone number to {}; export that column as text", rounded),
    )


def _phone(written: str) -> str | None:
    """A resident or card number in this column is no phone, and must not be kept as one."""
    digits = normalise_phone(written) or ""
    abroad = written.startswith(("+", "00")) and not re.fullmatch(r"\d{6}-\d{7}", written)
    return None if not abroad and (has_resident_form(digits) or is_card(digits)) else digits or None
