"""A whole trace: its start, the flow, and the tables that come of it."""

from dataclasses import dataclass
from datetime import datetime
from math import inf
from time import monotonic

import polars as pl

from graph.store import GraphStore
from graph.tracing.endings import ACCOUNTS, endings, worded
from graph.tracing.flow import Flow
from graph.tracing.histories import PAYMENTS, Histories, Move, moves
from graph.tracing.starts import find_account, reported
from records.errors import RingtraceError
from records.tracing import Rule

# The flow is run again whenever it has reached new accounts. Past this many transfers in one run, it is
# quicker to load every account that it could reach.
RERUN_AT_MOST = 50_000
TOO_LONG = "This trace was stopped at its time limit. Start it later in time, or run ringtrace trace."

_STEPS = pl.Schema(
    {
        "transfer": pl.Int64(),
        "hop": pl.Int64(),
        "traced": pl.Int64(),
        "paid_in": pl.Int64(),
        "reports": pl.String(),
        "doubts": pl.Int64(),
    }
)


@dataclass(frozen=True)
class Trace:
    transfers: pl.DataFrame  # each one that carried traced money, once, in the order that they happened
    endings: pl.DataFrame  # where the money is now. Its amounts add up to `paid_in`
    paid_in: int
    came_back: int  # traced money that was paid in again, and is not counted again
    account: str | None  # where it started, if not from reports
    victim: bool  # whether that account is a victim's
    rule: Rule


def follow(
    store: GraphStore,
    account: str | None = None,
    *,
    report: str | None = None,
    since: datetime | None = None,
    hops: int | None = None,
    rule: Rule = Rule.OWN_FIRST,
    seconds: float = inf,
) -> Trace:
    """The money paid into an account, or lost in one report, or else in all. Nothing may write meanwhile."""
    if account is not None and report is not None:
        raise RingtraceError("Trace either an account or a report, not both.")
    if hops is not None and hops < 0:
        raise RingtraceError("The number of hops cannot be below 0.")
    deadline = monotonic() + seconds
    histories, victim = Histories(store, rule), False
    if account is None:
        starts = reported(store, report)
    else:
        account = find_account(store, account)
        victim = store.fetch("tracing/accounts", {"accounts": [account]}, ACCOUNTS)["victim"].any()
        starts = store.fetch("tracing/paid_in", {"account": account}, PAYMENTS)
        histories.load([account])
    if since is not None:
        # A row known only to the day or minute is taken if it could be that late.
        span = pl.col("precision") * 10**6
        ends = (pl.col("at").to_physical() // span + 1) * span
        starts = starts.filter(ends.cast(pl.Datetime("us")) > since)

    flow = _run(moves(starts), histories, hops, deadline)
    return Trace(
        _table(flow, [starts, *histories.payments]),
        endings(flow, histories, store),
        flow.paid_in,
        flow.came_back,
        account,
        victim,
        rule,
    )


def _run(seeds: list[Move], histories: Histories, hops: int | None, deadline: float) -> Flow:
    while True:
        flow = Flow(seeds, histories, hops)
        while flow.advance() and not (flow.wanted and flow.visited > RERUN_AT_MOST):
            if monotonic() > deadline:
                raise RingtraceError(TOO_LONG)
        if not flow.wanted:
            return flow
        histories.load(flow.wanted)
        if flow.visited > RERUN_AT_MOST:
            histories.load_all_onward()


def _table(flow: Flow, frames: list[pl.DataFrame]) -> pl.DataFrame:
    steps = pl.DataFrame(flow.steps, _STEPS, orient="row")
    taken = pl.col("transfer").is_in(steps["transfer"].implode())
    payments = pl.concat(frame.filter(taken) for frame in frames).unique("transfer")
    far_end = pl.when(pl.col("hop") == 0).then("from_name").otherwise("to_name")
    return steps.join(payments, "transfer", maintain_order="left").select(
        *("hop", "at", "from_account", "to_account", "amount", "traced"),
        far_end.alias("counterparty"),
        *("channel", "inferred", "paid_in", "reports"),
        doubts=worded(pl.col("doubts")),
        transfer="transfer",
        precision="precision",
    )
