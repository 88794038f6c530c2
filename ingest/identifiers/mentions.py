"""Runs the finders, and keeps one row for each thing that a call names."""

import re

import polars as pl

from records.frames import conform
from records.links import MENTIONS, Mention, Role
from records.phone import is_phone

_TYPED = re.compile(r"\d{2,6}(?:-\d{2,8}){2,3}")


def mentions(calls: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for call, text in calls.filter(pl.col("text").str.contains(_TYPED.pattern))["call", "text"].iter_rows():
        for found in _TYPED.finditer(text):
            digits, (start, end) = found[0].replace("-", ""), found.span()
            if 10 <= len(digits) <= 14:
                kind = Mention.PHONE if is_phone(digits) else Mention.ACCOUNT
                quote = text[max(0, start - 20) : end + 20]
                rows.append((call, kind, digits, digits, 1, Role.UNCLEAR, *[None] * 3, start, end, quote))
    for role in (Role.CALLER, Role.CALLEE):
        if role in calls.columns:
            for call, phone in calls["call", role].drop_nulls().iter_rows():
                rows.append((call, Mention.PHONE, phone, phone, 1, role, *[None] * 6))
    frame = pl.DataFrame(rows, MENTIONS, orient="row")
    return conform(frame.unique(["call", "kind", "value", "role"], maintain_order=True), MENTIONS)
