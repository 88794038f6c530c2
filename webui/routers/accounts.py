"""One account: its transfers, who names it, and its freeze."""

from datetime import date, datetime
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from casefile import freezes, ledger_views, named_by, namings
from casefile.freezes import Freeze
from records.links import Mention, Role
from webui.access.roles import Viewer
from webui.language import _
from webui.money import rows
from webui.money.rows import Transfer, View
from webui.money.timeline import timeline
from webui.paging import Paged, PageNumber
from webui.pipeline import OpenCasefile
from webui.rendering import render

PAGE, NAMINGS_PAGE = 25, 10

router = APIRouter()


class AccountNaming(BaseModel):
    member: str = Field(description="A call's id, or a report's, which begins with `report:`.")
    name: str
    role: Role
    quote: str | None
    holder: str | None
    status: str | None
    ring: str | None
    at: datetime | None


class FreezeStep(BaseModel):
    recorded_as: str = Field(description="The account's id at the time.")
    status: Freeze
    day: date
    note: str
    author: str
    at: datetime


class Account(Paged):
    account: str
    holder: str | None = None
    victim: bool = False
    since: datetime | None = Field(None, description="Of its own statements.")
    until: datetime | None = None
    received: int
    paid: int
    count: int = Field(description="Of its transfers, whatever `show` is.")
    flagged: int
    stood_out: int = Field(0, description="The flagged ones whose reason is about this account.")
    balance: int | None = Field(description="The last that a statement gives.")
    balance_at: datetime | None
    transfers: list[Transfer]
    namings: list[AccountNaming]
    namings_page: Paged
    rings: list[str]
    freezes: list[FreezeStep] = Field(description="Newest first. The first stands.")


@router.get("/api/accounts/{account:path}")
def account(
    person: Viewer,
    casefile: OpenCasefile,
    view: View,
    account: str,
    show: Literal["all", "flagged"] = "all",
    sort: Literal["at", "-at", "amount", "-amount"] = "-at",
    page: PageNumber = 1,
    named: Annotated[int, Query(ge=1, description="The page of `namings`.")] = 1,
) -> Account:
    """With a page of its transfers. One that only a call names has none."""
    with casefile.read() as db:
        total, rings = named_by.tally(db, Mention.ACCOUNT, account)
        if not total and (fuller := view.fullest([account]).get(account)):
            account, (total, rings) = fuller, named_by.tally(db, Mention.ACCOUNT, fuller)
        steps = freezes.history(db, view.fullest).filter(account=account)
        if not ((known := view.account(account)) or total or steps.height):
            raise HTTPException(404, _("No statement, report or call names this account."))
        naming = Paged.of(total, named, NAMINGS_PAGE)
        own = view.of_accounts([account])
        shown = (own.filter("flagged") if show == "flagged" else own).sort(
            sort.lstrip("-"), maintain_order=True
        )
        paged = Paged.of(shown.height, page, PAGE)
        parts = {
            "account": account,
            "transfers": rows.transfers(
                db, view, (shown.reverse() if sort[0] == "-" else shown)[paged.rows], account
            ),
            "namings": namings.of_thing(
                db, Mention.ACCOUNT, account, NAMINGS_PAGE, naming.rows.start
            ).to_dicts(),
            "namings_page": naming,
            "rings": rings,
            "freezes": steps.to_dicts(),
        }
    return Account.model_validate((known or {}) | dict(paged) | _sums(own, account) | parts)


@router.get("/accounts/{account:path}", include_in_schema=False)
def account_page(request: Request, view: View, shown: Annotated[Account, Depends(account)]) -> Response:
    context = {
        "account": shown,
        "chart": timeline(view.of_accounts([shown.account]), shown.account),
        "today": freezes.today(),
        # In a large ledger a trace takes seconds, so it starts only for someone who scrolls to it.
        "eager": view.transfers.height <= ledger_views.WORTH_WAITING,
    }
    return render(request, "money/account.html", context)


def _sums(own: pl.DataFrame, account: str) -> dict[str, object]:
    paid, received = (pl.col(end).eq_missing(account) for end in ("from_account", "to_account"))
    balance = pl.when(paid).then("from_balance").otherwise("to_balance")
    return own.select(
        pl.sum("flagged"),
        count=pl.len(),
        received=pl.col("amount").filter(received).sum(),
        paid=pl.col("amount").filter(paid).sum(),
        balance=balance.drop_nulls().last(),
        balance_at=pl.col("at").filter(balance.is_not_null()).last(),
    ).row(0, named=True)
