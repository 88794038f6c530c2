"""What two members share. Only what differs is written, so that only that is worked out again."""

from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from casefile.tables import AMONG, listed
from records.grounds import Ground
from records.links import Kind

Pair = tuple[str, str]
_COLUMNS = ", ".join(Ground._fields)
_INSERT = f"INSERT INTO grounds VALUES ({', '.join('?' * len(Ground._fields))}) ON CONFLICT DO NOTHING"


def replace(db: Connection, basis: str, thing: str | None, found: Iterable[Ground]) -> None:
    """All the grounds on one thing, or with None on every thing of this basis."""
    where, parameters = ("", (basis,)) if thing is None else ("AND thing = ?", (basis, thing))
    old = set(db.execute(f"SELECT {_COLUMNS} FROM grounds WHERE basis = ? {where}", parameters))
    new = set(found)
    delete = "DELETE FROM grounds WHERE (a, b, basis, thing) = (?, ?, ?, ?)"
    db.executemany(delete, (ground[:4] for ground in old - new))
    add(db, new - old)


def add(db: Connection, found: Iterable[Ground]) -> None:
    db.executemany(_INSERT, sorted(found, key=lambda ground: ground[:4]))


def drop_scripts(db: Connection, members: Iterable[str]) -> None:
    for end in "ab":
        sql = f"DELETE FROM grounds WHERE {end} IN {AMONG} AND +basis = ?"
        db.execute(sql, (*listed(members), Kind.SCRIPT.value))


def of_stale_pairs(db: Connection) -> dict[Pair, list[Ground]]:
    """Every stale pair, though it may have no grounds left."""
    found = defaultdict(list, {pair: [] for pair in db.execute("SELECT a, b FROM stale_pairs")})
    for row in db.execute(f"SELECT {_COLUMNS} FROM stale_pairs CROSS JOIN grounds USING (a, b)"):
        found[row[:2]].append(Ground(*row))
    return found
