"""Saved patterns: their list, and the files and rows that an answer rests on."""

from collections.abc import Callable
from sqlite3 import Connection

import polars as pl

from casefile import ledger
from casefile.folder import Casefile
from casefile.transfer_tables import PLACE
from graph.saved import LISTS, patterns


def saved_queries(language: str = "en") -> pl.DataFrame:
    """A row for each parameter of each saved pattern, and one for a pattern that has none.

    With `language="ko"`, `finds` and `meaning` are Korean, and there is a `title` too.
    """
    korean = language == "ko"
    rows = [
        {
            "name": pattern.name,
            "title": pattern.title_ko,
            "finds": pattern.finds_ko if korean else pattern.finds,
        }
        | parameter
        for pattern in patterns()
        for parameter in [
            {"parameter": name, "default": it.default, "meaning": it.meaning_ko if korean else it.meaning}
            for name, it in pattern.parameters.items()
        ]
        or [{}]
    ]
    columns = ["name", *(["title"] if korean else []), "finds", "parameter", "default", "meaning"]
    return pl.DataFrame(rows, dict.fromkeys(columns, pl.String))


def with_evidence(
    casefile: Casefile,
    found: pl.DataFrame,
    sources_of: Callable[[Connection, pl.Series], pl.DataFrame] = ledger.sources_of,
) -> pl.DataFrame:
    """A pattern's answer with its lists sorted, and the first source of each of `transfers` in `evidence`."""
    found = found.with_columns(
        _listed(found[name], pl.String()).list.join("; ") for name in LISTS if name in found
    )
    if "transfers" not in found:
        return found
    each = (
        _listed(found["transfers"], pl.Int64())
        .to_frame("transfer")
        .with_row_index("answer")
        .explode("transfer")
    )
    with casefile.read() as db:
        sources = sources_of(db, each["transfer"].drop_nulls())
    told = (
        each.join(sources.unique("transfer", keep="first"), "transfer", "left", maintain_order="left")
        .group_by("answer", maintain_order=True)
        .agg(transfers=pl.col("transfer").cast(pl.String).str.join("; "), evidence=PLACE.str.join("; "))
    )
    return found.with_columns(told.drop("answer"))


def _listed(column: pl.Series, item: pl.DataType) -> pl.Series:
    return column.cast(pl.String).str.json_decode(pl.List(item)).list.unique().list.sort()
