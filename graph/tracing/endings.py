"""Where the money is once the flow has run, and what to do about each place."""

from collections.abc import Iterator

import polars as pl

from graph.store import GraphStore
from graph.tracing.flow import Flow
from graph.tracing.histories import Histories
from graph.tracing.purse import Doubt, Parcel, in_words
from records.tracing import Action, Outcome

# Bait is a part of what a victim paid, or that and a little profit. An account that holds more than this many
# times what it paid in was not baited: collectors send a token sum to see whether a mule's account is frozen.
BAIT_AT_MOST = 10
CAUTIONS = {
    "token": "it paid into the trace, but under a tenth of what it holds",
    "bait": "it paid into the trace, so it may be a victim's",
    "namesake": "a victim has the same name",
    "unreported": "a victim paid it, and reported no such payment",
}

ACCOUNTS = pl.Schema({"account": pl.String(), "holder": pl.String(), "victim": pl.Boolean()})
_NAMES = pl.Schema({"name": pl.String()})
_PARCELS = pl.Schema(
    {
        "outcome": pl.String(),
        "account": pl.String(),
        "counterparty": pl.String(),
        "amount": pl.Int64(),
        "at": pl.Datetime("us"),
        "hop": pl.Int64(),
        "report": pl.String(),
        "doubts": pl.Int64(),
    }
)
_STANDING = pl.Schema(
    {
        "account": pl.String(),
        "balance": pl.Int64(),
        "balance_at": pl.Datetime("us"),
        "own_money_spent": pl.Int64(),
    }
)
_ACTIONS = {
    Outcome.HELD: Action.FREEZE,
    Outcome.LAST_SEEN: Action.FREEZE_AND_REQUEST,
    Outcome.MISSING_ROWS: Action.REQUEST,
    Outcome.PARTY: Action.IDENTIFY,
    Outcome.NOT_FOLLOWED: Action.TRACE_FURTHER,
}
_OUTCOME, _ACCOUNT = pl.col("outcome"), pl.col("account")
_STAYED = _OUTCOME.is_in([Outcome.HELD.value, Outcome.LAST_SEEN.value])


def endings(flow: Flow, histories: Histories, store: GraphStore) -> pl.DataFrame:
    """A row for each place, largest first."""
    parcels = pl.DataFrame(list(_parcels(flow, histories)), _PARCELS, orient="row")
    named = parcels["account"].drop_nulls().unique().to_list()
    accounts = (
        store.fetch("tracing/accounts", {"accounts": named}, ACCOUNTS) if named else ACCOUNTS.to_frame()
    )
    standing = pl.DataFrame(list(_standing(flow, histories)), _STANDING, orient="row")
    victims = store.fetch("tracing/victims", {}, _NAMES)["name"].drop_nulls().to_list()
    sources = {account: paid for account, paid in flow.sources.items() if account in flow.held}
    baited = [account for account, paid in sources.items() if flow.held[account].total <= BAIT_AT_MOST * paid]
    token = pl.when(_STAYED & _ACCOUNT.is_in(list(sources))).then(pl.lit(CAUTIONS["token"]))
    # Any of these may well be innocent, so a person is to look before any freeze.
    caution = (
        pl.when(_STAYED & _ACCOUNT.is_in(baited))
        .then(pl.lit(CAUTIONS["bait"]))
        .when(pl.when(_STAYED).then("holder").otherwise("counterparty").is_in(victims))
        .then(pl.lit(CAUTIONS["namesake"]))
        .when(_STAYED & (pl.col("doubts") & int(Doubt.VICTIM) > 0))
        .then(pl.lit(CAUTIONS["unreported"]))
    )
    action = _OUTCOME.replace_strict({k.value: v.value for k, v in _ACTIONS.items()}, default=None)
    outcome = pl.when(_STAYED & pl.col("victim")).then(pl.lit(Outcome.VICTIM.value)).otherwise(_OUTCOME)
    cautious = pl.when(_STAYED & pl.col("caution").is_not_null()).then(pl.lit(Action.RULE_OUT_VICTIM.value))
    reports = pl.col("report").drop_nulls().unique().sort().str.join("; ").replace("", None)
    return (
        parcels.join(accounts, "account", "left")
        .with_columns(outcome=outcome)
        .with_columns(caution=caution)
        .with_columns(action=cautious.otherwise(action), caution=pl.coalesce("caution", token))
        .group_by("outcome", "account", "holder", "counterparty", "action", "caution")
        .agg(
            pl.col("amount").sum(),
            pl.col("hop").min(),
            pl.col("doubts").bitwise_or(),
            first_at=pl.col("at").min(),
            last_at=pl.col("at").max(),
            reports=reports,
        )
        .join(standing, "account", "left")
        .select(
            *("outcome", "account", "holder", "counterparty", "amount", "action"),
            *(pl.when(_STAYED).then(name) for name in _STANDING if name != "account"),
            *("hop", "first_at", "last_at", "reports"),
            doubts=worded(pl.col("doubts")),
            caution="caution",
        )
        .sort(-pl.col("amount"), "outcome", "account", "counterparty", "action", "caution")
    )


def worded(doubts: pl.Expr) -> pl.Expr:
    words = {number: in_words(number) for number in range(2 ** len(Doubt))}
    return doubts.replace_strict(words, return_dtype=pl.String)


def _standing(flow: Flow, histories: Histories) -> Iterator[tuple[object, ...]]:
    for account, purse in flow.held.items():
        if purse.total and (history := histories.get(account)):
            row = last = history[len(history) - 1]
            if not last.stated and last.last_stated >= 0:
                row = history[last.last_stated]
            balance = (row.balance, row.at) if row.stated else (None, None)
            yield account, *balance, last.paid_out - flow.accounted[account]


def _parcels(flow: Flow, histories: Histories) -> Iterator[tuple[object, ...]]:
    def row(outcome: Outcome, account: str | None, name: str | None, parcel: Parcel) -> tuple[object, ...]:
        hop, report, doubts, left_at = parcel.trail
        if left_at:
            return Outcome.NOT_FOLLOWED.value, left_at, None, parcel.amount, None, None, report, 0
        return outcome.value, account, name, parcel.amount, parcel.arrival.at, hop, report, doubts

    for place, purse in flow.ended.items():
        yield from (row(*place, parcel) for parcel in purse.parcels)
    for account, purse in flow.held.items():
        if not purse.total or not (history := histories.get(account)):
            continue
        last = history[len(history) - 1]
        if last.stated:
            repaid = purse.take(purse.total - max(last.balance, 0))
            yield from (row(Outcome.OVERDRAFT, account, None, parcel) for parcel in repaid)
        yield from (
            row(Outcome.HELD if last.stated else Outcome.LAST_SEEN, account, None, parcel)
            for parcel in purse.parcels
        )
