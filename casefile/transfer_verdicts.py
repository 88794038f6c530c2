"""Investigators' decisions on transfers. A later one supersedes an earlier one, and both are kept.

Each is stored against the transfer's id at the time, which is one of its entries. `sources` (SOURCES) says
whose entry that is now, so a decision follows its transfer when two turn out to be one.
"""

from sqlite3 import Connection

import polars as pl

from casefile import assignments, audit
from casefile.tables import AMONG, fetch
from casefile.verdicts import Verdict, signed

STANDING = ("verdict", "note", "verdict_by", "verdict_at", "assignee")
_SCHEMA = {"entry": pl.Int64, **dict.fromkeys(("verdict", "note", "author", "at"), pl.String)}
_FEW = 10_000  # entries, which are quicker to look up than to join


def record(db: Connection, transfer: int, verdict: str, note: str = "", author: str = "") -> None:
    """The caller has seen that the transfer exists."""
    row = (transfer, Verdict.checked(verdict), *signed(note, author), audit.now())
    added = db.execute("INSERT INTO transfer_verdicts VALUES (NULL, ?, ?, ?, ?, ?)", row)
    audit.log(db, "verdict", {"id": added.lastrowid, "transfer": transfer, "verdict": verdict})


def history(db: Connection, sources: pl.DataFrame) -> pl.DataFrame:
    """transfer, verdict, note, author, at; newest first."""
    sql, parameters = "SELECT transfer, verdict, note, author, at FROM transfer_verdicts", []
    if sources.height <= _FEW:
        sql, parameters = f"{sql} WHERE transfer IN {AMONG}", [str(sources["entry"].to_list())]
    return _of_transfers(fetch(db, f"{sql} ORDER BY id DESC", parameters, _SCHEMA), sources)


def assigned(db: Connection, sources: pl.DataFrame) -> pl.DataFrame:
    """transfer, assignee, author, at; newest first."""
    items = sources["entry"].cast(pl.String) if sources.height <= _FEW else None
    found = assignments.history(db, "transfer", items)
    return _of_transfers(
        found.select("assignee", "author", "at", entry=pl.col("item").cast(pl.Int64)), sources
    )


def standing(db: Connection, sources: pl.DataFrame) -> pl.DataFrame:
    """transfer and STANDING, for those that anyone has judged or assigned."""
    latest = pl.col("transfer").is_first_distinct()
    verdicts = history(db, sources).filter(latest).rename({"author": "verdict_by", "at": "verdict_at"})
    assignees = assigned(db, sources).filter(latest).select("transfer", "assignee")
    return verdicts.join(assignees, on="transfer", how="full", coalesce=True).select("transfer", *STANDING)


def _of_transfers(decisions: pl.DataFrame, sources: pl.DataFrame) -> pl.DataFrame:
    told = sources.select("entry", "transfer").filter(pl.col("entry").is_in(decisions["entry"].implode()))
    return decisions.join(told, on="entry", maintain_order="left").drop("entry")
