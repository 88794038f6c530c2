"""A case's accounts: what victims paid into each, and what has been done about it."""

from datetime import date, datetime

import polars as pl
from pydantic import BaseModel, Field

from casefile import case_evidence, freezes
from casefile.freezes import Freeze
from webui.cases.holdings import Holdings
from webui.cases.offences import Schedule, crews


class CaseAccount(BaseModel):
    account: str
    item: str | None = Field(description="Null if it is here only because a victim of the case paid into it.")
    holder: str | None
    victim: bool = Field(description="It paid a reported transfer, so it may be a victim's own.")
    received: int = Field(description="Of the schedule's total.")
    balance: int | None = Field(description="The last that any row gives.")
    balance_at: datetime | None
    freeze: Freeze | None
    freeze_day: date | None


def accounts(held: Holdings, schedule: Schedule) -> list[CaseAccount]:
    known = case_evidence.accounts(held.db, held.view, crews(held))
    steps = freezes.standing(held.db, held.view.fullest).rows_by_key("account", named=True, unique=True)
    moves = held.view.of_accounts(known)
    ends = pl.concat(
        moves.select("sequence", account=f"{end}_account", balance=f"{end}_balance", balance_at="at")
        for end in ("from", "to")
    )
    last = ends.drop_nulls().sort("balance_at", "sequence").unique("account", keep="last")
    balances = last.rows_by_key("account", named=True, unique=True)
    blank = dict.fromkeys(("balance", "balance_at", "freeze", "freeze_day"))
    return [
        CaseAccount(
            account=account,
            item=held.accounts.get(account),
            holder=holder,
            victim=bool((held.view.account(account) or {}).get("victim")),
            received=sum(one.loss for one in schedule.offences if one.to_account == account),
            **blank | balances.get(account, {}) | steps.get(account, {}),
        )
        for account, holder in known.values()
    ]
