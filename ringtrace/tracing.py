"""Traces and saved patterns, with the files and rows that they rest on."""

from dataclasses import replace
from datetime import date

import polars as pl

from casefile import ledger
from casefile.folder import Casefile
from graph.saved import patterns
from graph.store import GraphStore
from graph.tracing import Trace, follow
from records.errors import RingtraceError
from records.tracing import Rule

_PLACE = pl.format("{}{}, row {}", "file", pl.format(", sheet {}", "sheet").fill_null(""), "row")


def trace(
    casefile: Casefile,
    store: GraphStore,
    account: str | None,
    report: str | None,
    since: str | date | None,
    hops: int | None,
    rule: str,
) -> Trace:
    if rule not in list(Rule):
        raise RingtraceError(f"The rule for mixed funds is {' or '.join(Rule)}, and not '{rule}'.")
    start = None
    if since is not None:
        from ingest.readers.times import parse_time

        try:
            start = parse_time(str(since))
        except ValueError as error:
            raise RingtraceError(f"The time to trace from is unclear: {error}.") from None
    found = follow(store, account, report=report, since=start, hops=hops, rule=Rule(rule))
    with casefile.read() as db:
        sources = ledger.sources_of(db, found.transfers["transfer"])
    places = sources.group_by("transfer").agg(
        pl.col("file", "row", "sheet").first(), other_sources=_PLACE.slice(1).str.join("; ").replace("", None)
    )
    return replace(found, transfers=found.transfers.join(places, "transfer", "left", maintain_order="left"))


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
        .agg(transfers=pl.col("transfer").cast(pl.String).str.join("; "), evidence=_PLACE.str.join("; "))
    )
    return found.with_columns(told.drop("answer"))
