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
    calls = pl.Enum(list(text_of))

    def places(frame: pl.DataFrame) -> pl.Series:
        return frame["call"].cast(calls, strict=False).to_physical().cast(pl.Int64) * 2**32 + frame["start"]

    turns = turns.with_columns(place=places(turns)).drop_nulls("place").sort("place")
    begun = turns["place"].search_sorted(places(facts), side="right")
    # A row of nulls stands first, for a fact that no turn of its call precedes.
    turn = pl.concat([turns.clear(1), turns])[begun]
    own = turn.select(pl.when(pl.col("call") == facts["call"]).then(pl.exclude("call")).name.keep())
    return conform(
        own.with_columns(facts["call"], facts["fact"], quote=pl.Series(quotes, dtype=pl.String)), QUOTES
    )
