"""The casefile's calls, members and transfers in the order of their ids, to be read a stretch at a time."""

from sqlite3 import Connection

import polars as pl

from casefile import ledger, pages
from casefile.calls import sizes
from records.money import Ledger


def calls(db: Connection) -> pl.DataFrame:
    """call, characters, in the order of their ids."""
    return sizes(db, "true").sort("call")


def members(db: Connection) -> list[str]:
    return [member for (member,) in db.execute("SELECT id FROM members ORDER BY id")]


def pending(db: Connection) -> list[str]:
    """Members whose ties have changed since any graph was given them."""
    return [member for (member,) in db.execute("SELECT id FROM members WHERE graph IS NULL")]


def transfer_pages(db: Connection) -> list[int]:
    """The first id that each page can hold."""
    sql = "SELECT page FROM pages WHERE frame = ? ORDER BY page"
    return [page * pages.KEYS_A_PAGE for (page,) in db.execute(sql, (ledger._TRANSFERS.name,))]


def transfers(db: Connection, first: int, accounts: pl.DataFrame) -> Ledger:
    ids = pl.int_range(first, first + pages.KEYS_A_PAGE, eager=True)
    return ledger._ledger(accounts, ledger._TRANSFERS.read(db, ids))
