"""What two members share. Only what differs is written, so that only that is worked out again."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

import polars as pl

from casefile.tables import AMONG, insert, listed
from records.grounds import Ground
from records.links import Kind

Pair = tuple[str, str]
_COLUMNS = ", ".join(f"g.{name}" for name in Ground._fields)
_SCHEMA = {**dict.fromkeys(Ground._fields, pl.String), "strength": pl.Float64}


def replace(db: Connection, things: Sequence[tuple[str, str]], found: Iterable[Ground]) -> None:
    """All the grounds on these, each a basis and a thing."""
    sql = f"""
        SELECT {_COLUMNS} FROM json_each(?) j CROSS JOIN grounds g
        ON basis = j.value ->> 0 AND thing = j.value ->> 1
    """
    _exchange(db, set(db.execute(sql, (json.dumps(things),))), set(found))


def replace_money(db: Connection, found: Iterable[Ground]) -> None:
    old = db.execute(f"SELECT {_COLUMNS} FROM grounds g WHERE basis = ?", (Kind.MONEY.value,))
    _exchange(db, set(old), set(found))


def _exchange(db: Connection, old: set[Ground], new: set[Ground]) -> None:
    delete = "DELETE FROM grounds WHERE (a, b, basis, thing) = (?, ?, ?, ?)"
    db.executemany(delete, (ground[:4] for ground in old - new))
    add(db, new - old)


def add(db: Connection, found: Iterable[Ground]) -> None:
    if rows := list(found):
        ordered = pl.DataFrame(rows, _SCHEMA, orient="row").sort(Ground._fields[:4])
        insert(db, "grounds", ordered, "ON CONFLICT DO NOTHING")


def drop_scripts(db: Connection, members: Iterable[str]) -> None:
    for end in "ab":
        sql = f"DELETE FROM grounds WHERE {end} IN {AMONG} AND +basis = ?"
        db.execute(sql, (*listed(members), Kind.SCRIPT.value))


def of_stale_pairs(db: Connection, most: int) -> dict[Pair, list[Ground]]:
    """The first stale pairs in order, though some may have no grounds left."""
    first = "SELECT a, b FROM stale_pairs WHERE a != b ORDER BY a, b LIMIT ?"
    found: dict[Pair, list[Ground]] = {pair: [] for pair in db.execute(first, (most,))}
    for row in db.execute(f"SELECT {_COLUMNS} FROM ({first}) CROSS JOIN grounds g USING (a, b)", (most,)):
        found[row[:2]].append(Ground._make(row))
    return found
