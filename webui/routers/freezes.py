"""The steps of accounts' freezes, and the list of accounts."""

from datetime import date, datetime
from sqlite3 import Connection
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from casefile import freezes, namings
from casefile.freezes import Freeze
from casefile.ledger_view import LedgerView
from records.links import Mention
from webui.access.roles import Investigator, Viewer
from webui.formats import segment
from webui.language import _
from webui.money.rows import View
from webui.paging import Paged, PageNumber, ordered
from webui.pipeline import OpenCasefile
from webui.rendering import redirect, render
from webui.triage import Note

PAGE = 50
MESSAGES = ["A step of a freeze cannot be dated in the future."]

router = APIRouter()


class NewFreezeStep(BaseModel):
    accounts: list[Annotated[str, Field(max_length=200)]] = Field(min_length=1, max_length=1_000)
    status: Freeze
    day: date = Field(default_factory=freezes.today, description="When the step was taken.")
    note: Note = ""


class ListedAccount(BaseModel):
    account: str
    holder: str | None
    victim: bool | None
    since: datetime | None
    until: datetime | None
    transfers: int
    stood_out: int = Field(description="Flagged transfers whose reason is about this account.")
    freeze: Freeze | None
    freeze_day: date | None


class Accounts(Paged):
    accounts: list[ListedAccount]


@router.post("/api/freezes", status_code=204)
def record_freeze(person: Investigator, casefile: OpenCasefile, view: View, new: NewFreezeStep) -> None:
    """Record a step for each of these accounts, or else for none. It sends nothing to any bank."""
    with casefile.write() as db:
        for account in dict.fromkeys(new.accounts):
            if not _known(db, view, account):
                raise HTTPException(404, _("No statement, report or call names this account."))
            freezes.record(db, account, new.status, new.day, new.note, person.name)


@router.post("/freezes", include_in_schema=False)
def freeze_form(
    person: Investigator, casefile: OpenCasefile, view: View, new: Annotated[NewFreezeStep, Form()]
) -> Response:
    record_freeze(person, casefile, view, new)
    return redirect(f"/accounts/{segment(new.accounts[0])}", _("The step is recorded."))


@router.get("/api/accounts")
def accounts(
    person: Viewer,
    casefile: OpenCasefile,
    view: View,
    q: Annotated[str, Query(max_length=200, description="Digits of its number, or its holder.")] = "",
    freeze: Freeze | Literal["any"] | None = None,
    sort: Literal["stood_out", "-stood_out", "transfers", "-transfers"] = "-stood_out",
    page: PageNumber = 1,
) -> Accounts:
    """A page of the accounts that have transfers or a freeze."""
    with casefile.read() as db:
        steps = freezes.standing(db, view.fullest)
    found = view.find_accounts(q) if q.strip() else view.accounts
    found = found.join(
        steps, "account", "left" if q.strip() else "full", coalesce=True, maintain_order="left"
    )
    if freeze:
        found = found.drop_nulls("freeze") if freeze == "any" else found.filter(freeze=str(freeze))
    found = ordered(found.with_columns(pl.col("transfers", "stood_out").fill_null(0)), sort)
    paged = Paged.of(found.height, page, PAGE)
    return Accounts.model_validate(dict(paged, accounts=found[paged.rows].to_dicts()))


@router.get("/accounts", include_in_schema=False)
def accounts_page(request: Request, listed: Annotated[Accounts, Depends(accounts)]) -> Response:
    return render(request, "money/accounts.html", {"listed": listed})


def _known(db: Connection, view: LedgerView, account: str) -> bool:
    return bool(
        view.account(account)
        or namings.of_thing(db, Mention.ACCOUNT, account, 1).height
        or account in freezes.history(db, view.fullest)["account"]
    )
