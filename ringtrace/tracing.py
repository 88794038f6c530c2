"""Traces, with the files and rows that they rest on."""

from dataclasses import replace
from datetime import date
from math import inf

import polars as pl

from casefile import ledger
from casefile.folder import Casefile
from casefile.transfer_tables import PLACE
from graph.store import GraphStore
from graph.tracing import Trace, follow
from records.errors import RingtraceError
from records.tracing import Rule
from ringtrace.minimal import typed


def trace(
    casefile: Casefile,
    store: GraphStore,
    account: str | None,
    report: str | None,
    since: str | date | None,
    hops: int | None,
    rule: str,
    seconds: float = inf,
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
    account, report = typed.account(casefile, account), typed.case_number(casefile, report)
    found = follow(store, account, report=report, since=start, hops=hops, rule=Rule(rule), seconds=seconds)
    with casefile.read() as db:
        sources = ledger.sources_of(db, found.transfers["transfer"])
    places = sources.group_by("transfer").agg(
        pl.col("file", "row", "sheet").first(), other_sources=PLACE.slice(1).str.join("; ").replace("", None)
    )
    return replace(found, transfers=found.transfers.join(places, "transfer", "left", maintain_order="left"))
