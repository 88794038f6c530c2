"""Transfers and reports as the API gives them, and the pages show them."""

import json
from datetime import datetime
from sqlite3 import Connection
from typing import Annotated, Any

import polars as pl
from fastapi import Depends
from pydantic import BaseModel, Field

from casefile import ledger_views
from casefile.ledger_view import LedgerView
from casefile.verdicts import Verdict
from models.transfers.words import in_words
from records.frames import Status
from records.money import Channel
from webui.language import _
from webui.pipeline import OpenCasefile


def _view(casefile: OpenCasefile) -> LedgerView:
    return ledger_views.current(casefile)


View = Annotated[LedgerView, Depends(_view)]


class Placed(BaseModel):
    """The first file and row that tell of it."""

    file: str | None
    sheet: str | None
    row: int | None


class Transfer(Placed):
    transfer: int
    at: datetime = Field(description="Korean time.")
    precision: int = Field(description="Of `at`, in seconds.")
    amount: int
    channel: Channel
    from_account: str | None
    from_name: str | None
    from_balance: int | None
    to_account: str | None
    to_name: str | None
    to_balance: int | None
    inferred: bool = Field(description="Only time and amount join its two ends.")
    report: str | None
    score: float | None
    status: Status
    reason: str | None = Field(description="In the reader's language.")
    signs: dict[str, Any] | None = Field(description="The reason as data.")
    memo: str | None
    other_sources: str | None
    verdict: Verdict | None
    note: str | None
    verdict_by: str | None
    verdict_at: datetime | None
    assignee: str | None

    def said(self) -> list[str]:
        """Each of its signs, without the account that they are about."""
        return [in_words({"signs": [sign]}, _) for sign in (self.signs or {}).get("signs", [])]


class Report(Placed):
    """One payment that a victim reported."""

    case_number: str | None
    victim: str | None
    at: datetime
    precision: int
    channel: Channel
    amount: int
    from_account: str | None
    to_account: str | None
    holder: str | None
    joined: bool = Field(description="A statement or table has its transfer too.")
    method: str | None
    pretext: str | None
    caller: str | None
    transfer: int


def reason(signs: str) -> str:
    return in_words(json.loads(signs), _)


def transfers(
    db: Connection, view: LedgerView, some: pl.DataFrame, account: str | None = None
) -> list[Transfer]:
    found = view.described(db, some, account).to_dicts()
    for row in found:
        if signs := row["signs"]:
            row |= {"signs": json.loads(signs), "reason": reason(signs)}
    return [Transfer(**row) for row in found]
