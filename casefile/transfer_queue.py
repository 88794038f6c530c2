"""The transfers that a person asked for, in the order that they asked for."""

from dataclasses import dataclass
from datetime import date, datetime, time
from sqlite3 import Connection

import numpy as np
import polars as pl
from numpy.typing import NDArray

from casefile import transfer_verdicts
from casefile.ledger_view import LedgerView, Places
from records.frames import Status

STATUSES = (Status.FLAGGED, Status.NOT_FLAGGED, Status.NOT_SCORED)
NONE = "-"  # as a verdict or an assignee: those that have none


@dataclass(frozen=True)
class Wanted:
    status: Status | None = None
    verdict: str | None = None
    assignee: str | None = None
    since: date | None = None
    until: date | None = None  # that day included
    least: int | None = None
    most: int | None = None
    account: str | None = None  # an id, or what `find_accounts` takes
    bank: str | None = None
    name: str | None = None  # at either end, exactly
    sort: str = "score"
    descending: bool = True


def select(db: Connection, view: LedgerView, wanted: Wanted) -> tuple[Places, dict[Status, int]]:
    """Their places in the view, and how many of each status pass the other filters."""
    kept = _filtered(db, view, wanted)
    having = {status: view.having(status) for status in STATUSES}
    counts = {status: int(np.count_nonzero(kept & having[status])) for status in STATUSES}
    if wanted.status:
        kept &= having[wanted.status]
    order = view.order(wanted.sort)
    places = order if kept.all() else order[kept[order]]
    return places[::-1] if wanted.descending else places, counts


def _filtered(db: Connection, view: LedgerView, wanted: Wanted) -> NDArray[np.bool_]:
    transfers = view.transfers
    kept = np.ones(transfers.height, bool)
    for column, lowest, highest in (
        ("at", _moment(wanted.since, time.min), _moment(wanted.until, time.max)),
        ("amount", wanted.least, wanted.most),
    ):
        if lowest is not None:
            kept &= transfers[column].to_numpy() >= lowest
        if highest is not None:
            kept &= transfers[column].to_numpy() <= highest
    if account := wanted.account:
        kept &= view.touching([account] if view.account(account) else view.find_accounts(account)["account"])
    if wanted.bank:
        kept &= view.touching(view.accounts.filter(bank=wanted.bank)["account"])
    if wanted.name:
        named = transfers["from_name"].eq_missing(wanted.name) | transfers["to_name"].eq_missing(wanted.name)
        kept &= named.to_numpy()
    if asked := {name: value for name in ("verdict", "assignee") if (value := getattr(wanted, name))}:
        decisions = transfer_verdicts.standing(db, view.sources)
        for column, value in asked.items():
            found = decisions.filter(
                pl.col(column).is_not_null() if value == NONE else pl.col(column) == value
            )
            marked = np.zeros(transfers.height, bool)
            marked[view.places(found["transfer"])] = True
            kept &= ~marked if value == NONE else marked
    return kept


def _moment(day: date | None, clock: time) -> np.datetime64 | None:
    return np.datetime64(datetime.combine(day, clock), "us") if day else None
