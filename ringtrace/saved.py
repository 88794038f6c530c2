"""Saved patterns: their list, and the files and rows that an answer rests on."""

import polars as pl

from casefile import ledger
from casefile.folder import Casefile
from graph.saved import patterns

PLACE = pl.format("{}{}, row {}", "file", pl.format(", sheet {}", "sheet").fill_null(""), "row")


def saved_queries() -> pl.DataFrame:
    """A row for each parameter of each saved pattern."""
    rows = [
        (pattern.name, pattern.finds, name, *about)
        for pattern in patterns()
        for name, about in pattern.parameters.items()
    ]
    return pl.DataFrame(rows, ["name", "finds", "parameter", "default", "meaning"], orient="row")


def with_evidence(casefile: Casefile, found: pl.DataFrame) -> pl.DataFrame:
    """A pattern's answer, with the ids in `transfers` sorted and the first source of each in `evidence`."""
    ids = found["transfers"].str.json_decode(pl.List(pl.Int64)).list.unique().list.sort()
    each = ids.to_frame("transfer").with_row_index("answer").explode("transfer")
    with casefile.read() as db:
        sources = ledger.sources_of(db, each["transfer"].drop_nulls())
    told = (
        each.join(sources.unique("transfer", keep="first"), "transfer", "left", maintain_order="left")
        .group_by("answer", maintain_order=True)
        .agg(transfers=pl.col("transfer").cast(pl.String).str.join("; "), evidence=PLACE.str.join("; "))
    )
    return found.with_columns(told.drop("answer"))
