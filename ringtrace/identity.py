"""A call's id. Stored workspaces depend on this recipe, so it never changes."""

import hashlib
import json

import polars as pl

LENGTH = 20


def call_ids(calls: pl.DataFrame) -> pl.Series:
    """From name, prepared text, at, caller and callee. Spacing, labels and hyphens do not count."""
    parts = calls.select(
        pl.col("name").str.normalize("NFC"),
        pl.col("at").dt.to_string("%Y-%m-%dT%H:%M:%S").fill_null(""),
        pl.col("caller", "callee").str.replace_all(r"[^0-9]", "").fill_null(""),
        pl.col("text").str.replace_all(r"\s", ""),
    )
    digests = (hashlib.sha256(json.dumps(row, ensure_ascii=False).encode()) for row in parts.iter_rows())
    return pl.Series("call", [digest.hexdigest()[:LENGTH] for digest in digests], dtype=pl.String)
