"""What a person typed, made fit for a log that can never be edited."""

import re
from collections.abc import Mapping
from typing import Any

import polars as pl

LONGEST = 10_000
MOST_ITEMS = 200


def redacted(value: Any) -> Any:
    """The same shape as plain JSON, with secrets masked as in a transcript and anything huge cut short."""
    if isinstance(value, Mapping):
        items = list(value.items())
        kept = {_text(str(key)): _named(str(key), item) for key, item in items[:MOST_ITEMS]}
        return kept | ({"…": len(items) - MOST_ITEMS} if len(items) > MOST_ITEMS else {})
    if isinstance(value, list | tuple):
        rest = [f"… {len(value) - MOST_ITEMS:,} more"] if len(value) > MOST_ITEMS else []
        return [redacted(item) for item in value[:MOST_ITEMS]] + rest
    return _named("", value)


def _named(name: str, value: Any) -> Any:
    """A parameter's name may be all that says that its value is a password."""
    if isinstance(value, Mapping | list | tuple):
        return redacted(value)
    if value is None or isinstance(value, bool):
        return value
    masked = _text(str(value), name[:100])
    return value if isinstance(value, int) and masked == str(value) else masked


def _text(text: str, name: str = "") -> str:
    text = " ".join(text.encode(errors="replace").decode().split())
    cue = "".join(name.encode(errors="replace").decode().split()) + ": "
    # Masked with a margin, so that no secret is cut in two and then missed.
    kept = text[: LONGEST + 100]
    if not re.fullmatch(r"[A-Za-z _-]*|\d{1,2}", kept):
        from ingest.masking import mask  # slow to load, and most commands log only plain words

        kept = mask(pl.Series([cue + kept])).item()[len(cue) :]
    return kept[:LONGEST] + ("…" if len(text) > LONGEST else "")
