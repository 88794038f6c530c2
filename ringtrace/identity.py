"""A call's id. Stored workspaces depend on this recipe, so it never changes."""

import hashlib
import json

import polars as pl

LENGTH = 20
# A text with no escape and no unusual white space is its own JSON, and need not be decoded.
_RARE = r'[["\\\x00-\x1f\s]--[ \n]]'
_encoded = json.JSONEncoder(ensure_ascii=False).encode


def call_ids(calls: pl.DataFrame) -> pl.Series:
    """From name, prepared text, at, caller and callee. Spacing, labels and hyphens do not count.

    What is hashed is their list as `json.dumps` writes it, with Hangul left as it is.
    """
    particulars = calls.select(
        pl.col("name").str.normalize("NFC"),
        pl.col("at").dt.to_string("%Y-%m-%dT%H:%M:%S").fill_null(""),
        pl.col("caller", "callee").str.replace_all(r"[^0-9]", "").fill_null(""),
    )
    texts = calls["text"].cast(pl.String)
    rare = texts.str.contains(_RARE).fill_null(True).arg_true()
    written = {
        row: _encoded(text).encode()
        for row, text in zip(rare, texts.gather(rare).str.replace_all(r"\s", ""), strict=True)
    }
    ids = []
    for row, (others, text) in enumerate(zip(particulars.iter_rows(), texts.cast(pl.Binary), strict=True)):
        words = written.get(row) or b'"%b"' % text.translate(None, b" \n")
        listed = b"[%b, %b]" % (", ".join(map(_encoded, others)).encode(), words)
        ids.append(hashlib.sha256(listed).hexdigest()[:LENGTH])
    return pl.Series("call", ids, dtype=pl.String)
