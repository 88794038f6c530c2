"""Attaches to each fact the words that state it, and the turn in which they begin."""

import polars as pl

from records.frames import QUOTES, conform


def quote(texts: pl.DataFrame, turns: pl.DataFrame, facts: pl.DataFrame) -> pl.DataFrame:
    """QUOTES, with a row for each of FACTS, in its order."""
    # Python slices in constant time, where Polars would walk a long call from its start for every fact.
    text_of = dict(texts.select("call", "text").iter_rows())
    quotes = [
        text_of[call][start:end] for call, start, end in facts.select("call", "start", "end").iter_rows()
    ]
    placed = (
        facts.select("call", "fact", "start", quote=pl.Series(quotes, dtype=pl.String))
        .with_row_index("order")
        .sort("start")
        .join_asof(turns.sort("start"), on="start", by="call", check_sortedness=False)
    )
    return conform(placed.sort("order"), QUOTES)
