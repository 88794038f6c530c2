"""Which accounts a freeze request may name, and the transfers that it rests on."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from graph.tracing.following import Trace
from graph.tracing.purse import DOUBTS, Doubt
from records.errors import RingtraceError
from records.tracing import Action, Outcome

NOTHING_LEFT = "No account is left to freeze, so there is no request to make."
_FREEZABLE = [Action.FREEZE.value, Action.FREEZE_AND_REQUEST.value, Action.RULE_OUT_VICTIM.value]
_ACCOUNT = pl.col("account")


@dataclass(frozen=True)
class FreezeRequests:
    trace: Trace
    accounts: pl.DataFrame  # the `candidates` that were chosen, by bank and then largest first
    deposits: pl.DataFrame  # the trace's transfers into them, with `account` in place of either end


def candidates(trace: Trace) -> pl.DataFrame:
    """Accounts that hold traced money, largest first. A victim's is never among them.

    account, bank, number, holder, held, balance, balance_at, reports, doubts, caution, and:
    doubtful: it may be a victim's, so it is named only once a person has ruled that out
    inferred: some of its money came by a step that only time and amount join
    masked: a statement hid some digits of its number
    """
    victims = trace.endings.filter(outcome=Outcome.VICTIM.value)["account"].drop_nulls()
    held = trace.endings.filter(pl.col("action").is_in(_FREEZABLE) & ~_ACCOUNT.is_in(victims.implode()))

    def listed(column: str) -> pl.Expr:
        each = pl.col(column).drop_nulls().str.join("; ").str.split("; ")
        return each.list.unique().list.sort().list.join("; ").replace("", None)

    return (
        held.group_by("account")
        .agg(
            pl.col("holder", "balance", "balance_at").first(),
            *map(listed, ("reports", "doubts", "caution")),
            held=pl.col("amount").sum(),
            doubtful=(pl.col("action") == Action.RULE_OUT_VICTIM.value).any(),
        )
        .with_columns(
            bank=_ACCOUNT.str.extract(r"^(\d+):"),
            number=_ACCOUNT.str.extract(r"^(?:\d+:)?([\d*]+)"),
            inferred=pl.col("doubts").str.contains(DOUBTS[Doubt.INFERRED], literal=True).fill_null(False),
            masked=_ACCOUNT.str.contains("*", literal=True),
        )
        .sort(-pl.col("held"), "account")
    )


def choose(trace: Trace, leave_out: Collection[str] = (), include: Collection[str] = ()) -> FreezeRequests:
    """Every candidate but those left out, and of the doubtful ones only those included."""
    found = candidates(trace)
    if unknown := sorted({*leave_out, *include} - set(found["account"])):
        raise RingtraceError(
            f"{unknown[0]} is not among the accounts that this trace could ask to freeze. "
            "Write it as the trace does. A victim's account is never among them."
        )
    chosen = found.filter(
        ~_ACCOUNT.is_in(list(leave_out)) & (~pl.col("doubtful") | _ACCOUNT.is_in(list(include)))
    )
    if chosen.is_empty():
        raise RingtraceError(NOTHING_LEFT)
    # The payer may be a victim, whose account is no business of the payee's bank.
    deposits = trace.transfers.rename({"to_account": "account"}).drop("from_account", "counterparty")
    return FreezeRequests(
        trace,
        chosen.sort("bank", nulls_last=True, maintain_order=True),
        deposits.join(chosen, on="account", how="semi", maintain_order="left"),
    )
