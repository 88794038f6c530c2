"""What has been done about freezing an account (지급정지). The step recorded last stands. All are kept."""

from collections.abc import Callable
from datetime import date, datetime, timedelta, timezone
from enum import StrEnum
from sqlite3 import Connection

import polars as pl

from casefile import audit
from casefile.tables import fetch
from casefile.verdicts import signed
from records.errors import RingtraceError

_SCHEMA = dict.fromkeys(("recorded_as", "status", "day", "note", "author", "at"), pl.String)


class Freeze(StrEnum):
    REQUESTED = "requested"
    FROZEN = "frozen"
    DECLINED = "declined"  # by the bank
    OBJECTED = "objected"  # by the holder
    RELEASED = "released"
    WITHDRAWN = "withdrawn"  # by whoever asked


def today() -> date:
    """In Korea."""
    return datetime.now(timezone(timedelta(hours=9))).date()


def record(db: Connection, account: str, status: str, day: date, note: str = "", author: str = "") -> None:
    if status not in tuple(Freeze):
        raise RingtraceError(f"A freeze is one of {', '.join(Freeze)}, not {status!r}.")
    if day > today():
        raise RingtraceError("A step of a freeze cannot be dated in the future.")
    row = (account, str(status), day.isoformat(), *signed(note, author), audit.now())
    added = db.execute("INSERT INTO freezes VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
    audit.log(db, "freeze", {"id": added.lastrowid, "status": status})


def history(db: Connection, fullest: Callable[[list[str]], dict[str, str]]) -> pl.DataFrame:
    """account, recorded_as, status, day, note, author, at; newest first.

    `fullest` gives the id that an account has now, where a later file told its bank or its hidden digits.
    """
    sql = "SELECT account, status, day, note, author, at FROM freezes ORDER BY id DESC"
    steps = fetch(db, sql, (), _SCHEMA).with_columns(pl.col("day").str.to_date("%Y-%m-%d"))
    renamed = fullest(steps["recorded_as"].unique().to_list())
    return steps.select(pl.col("recorded_as").replace(renamed).alias("account"), pl.all())


def standing(db: Connection, fullest: Callable[[list[str]], dict[str, str]]) -> pl.DataFrame:
    """account, freeze, freeze_day."""
    latest = history(db, fullest).unique("account", keep="first", maintain_order=True)
    return latest.select("account", freeze="status", freeze_day="day")
