"""Which money is a victim's loss. Only what was reported counts, and only where it first left a victim."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

import polars as pl

from casefile.ledger_view import LedgerView
from records.money import Channel

LEAST = 100_000  # won: a smaller deposit is listed only if it is flagged
AROUND = timedelta(days=14)  # a case's calls and payments


class Relayed(NamedTuple):
    amount: int
    by_name: bool  # the report gives no paying account, and the victim's name is a holder's


def relayed(view: LedgerView, payments: pl.DataFrame, crews: Collection[str]) -> dict[int, Relayed]:
    """By transfer, how much of a reported payment was someone else's money that the victim passed on.

    That is money which reached the victim's account in a reported payment, or from one of the `crews`
    accounts that the victim had not paid before, since that would be a refund. It is taken to leave first,
    so that no won is counted twice.
    """
    unplaced = payments.filter(pl.col("from_account").is_null()).drop_nulls("victim")
    paid_to = view.reports.select("to_account", "holder").filter(pl.col("to_account").is_in(list(crews)))
    namesakes: dict[int, list[str]] = defaultdict(list)
    pairs = unplaced.join(paid_to.unique(), left_on="victim", right_on="holder", suffix="_held")
    for transfer, account in sorted(pairs["transfer", "to_account_held"].rows()):
        namesakes[transfer].append(account)
    payers = {*payments["from_account"].drop_nulls(), *(one for some in namesakes.values() for one in some)}
    moves = (
        pl.concat([view.of_accounts(payers), view.by_id(namesakes)]).unique("transfer").sort("at", "sequence")
    )

    holding: dict[str, int] = defaultdict(int)
    paid, found = set[tuple[str | None, str | None]](), {}
    columns = moves["transfer", "amount", "channel", "from_account", "to_account", "report"]
    for transfer, amount, channel, payer, payee, report in columns.iter_rows():
        # Cash that is withdrawn is still in the victim's hands, until a report says that it was handed over.
        if report is not None or channel == Channel.TRANSFER:
            passed = 0
            for account in namesakes.get(transfer, [payer]):
                part = min(holding[account], amount - passed)
                holding[account] -= part
                passed += part
            if passed:
                found[transfer] = Relayed(passed, transfer in namesakes)
        if payee in payers and (report is not None or (payer in crews and (payee, payer) not in paid)):
            holding[payee] += amount
        paid.add((payer, payee))
    return found


def deposits(
    view: LedgerView,
    crews: Collection[str],
    payments: pl.DataFrame,
    chosen: Collection[int],
    times: list[datetime],
) -> pl.DataFrame:
    """What else came into the `crews` accounts from outside them, in order of time.

    `notable` leaves out what looks like the holder's everyday life. `was_paid` says that the payer had had
    money from these accounts before, and so may be one of the crew.
    """
    moves, ours = view.of_accounts(crews), list(crews)
    leaves = pl.col("from_account").is_in(ours).fill_null(False)
    first_paid = moves.filter(leaves).group_by(from_account="to_account").agg(first_paid=pl.min("at"))
    came = moves.filter(~leaves, pl.col("channel") != Channel.BANK).join(payments, on="transfer", how="anti")
    victims = [account for account in crews if (view.account(account) or {}).get("victim")]
    ordinary = pl.col("to_account").is_in(victims) | (pl.col("amount") < LEAST)
    if times:
        ordinary |= ~pl.col("at").is_between(min(times) - AROUND, max(times) + AROUND)
    marked = pl.col("flagged") | pl.col("report").is_not_null() | pl.col("transfer").is_in(list(chosen))
    return came.join(first_paid, on="from_account", how="left", maintain_order="left").with_columns(
        notable=marked | ~ordinary, was_paid=(pl.col("first_paid") <= pl.col("at")).fill_null(False)
    )
