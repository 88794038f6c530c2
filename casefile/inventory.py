"""The casefile's calls and members in the order of their ids, to be read a stretch at a time."""

from sqlite3 import Connection

import polars as pl

from casefile.calls import sizes


def calls(db: Connection) -> pl.DataFrame:
    """call, characters, in the order of their ids."""
    return sizes(db, "true").sort("call")


def members(db: Connection) -> list[str]:
    return [member for (member,) in db.execute("SELECT id FROM members ORDER BY id")]


def pending(db: Connection) -> list[str]:
    """Members whose ties have changed since any graph was given them."""
    return [member for (member,) in db.execute("SELECT id FROM members WHERE graph IS NULL")]
