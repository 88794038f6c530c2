"""Who is to look at a call or a transfer. A later assignment supersedes an earlier one, and both are kept."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal

import polars as pl

from casefile import audit
from casefile.tables import AMONG, fetch, listed
from casefile.verdicts import LONGEST_AUTHOR, signed
from records.errors import RingtraceError

Kind = Literal["call", "transfer"]

# Who has the call `c`, or null.
OF_CALL = """nullif((
    SELECT assignee FROM assignments WHERE kind = 'call' AND item = c.id ORDER BY id DESC LIMIT 1
), '')"""

_SCHEMA = {"id": pl.Int64, **dict.fromkeys(("item", "assignee", "author", "at"), pl.String)}


def assign(db: Connection, kind: Kind, item: str, assignee: str, author: str = "") -> None:
    """An empty assignee is nobody. The caller has seen that the item exists."""
    assignee = " ".join(assignee.split())
    if len(assignee) > LONGEST_AUTHOR:
        raise RingtraceError(f"An assignee's name has at most {LONGEST_AUTHOR} characters.")
    row = (kind, item, assignee, signed("", author)[1], audit.now())
    added = db.execute("INSERT INTO assignments VALUES (NULL, ?, ?, ?, ?, ?)", row)
    audit.log(db, "assign", {"id": added.lastrowid, kind: item})


def history(db: Connection, kind: Kind, items: Iterable[str] | None = None) -> pl.DataFrame:
    """id, item, assignee, author, at; newest first. `assignee` is null where it was given to nobody."""
    sql = "SELECT id, item, nullif(assignee, ''), author, at FROM assignments WHERE kind = ?"
    if items is None:
        return fetch(db, f"{sql} ORDER BY id DESC", [kind], _SCHEMA)
    return fetch(db, f"{sql} AND item IN {AMONG} ORDER BY id DESC", [kind, *listed(items)], _SCHEMA)


def assignees(db: Connection) -> list[str]:
    """Everyone who has been given anything."""
    sql = "SELECT DISTINCT assignee FROM assignments WHERE assignee <> '' ORDER BY assignee"
    return [name for (name,) in db.execute(sql)]
