"""The one exception to "superseded, never changed": an erasure."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection


@contextmanager
def amending(db: Connection, table: str) -> Iterator[None]:
    """Lifts the table's ban on updates. After an error, the transaction's rollback puts it back."""
    sql = "SELECT name, sql FROM sqlite_schema WHERE tbl_name = ? AND instr(sql, 'BEFORE UPDATE ON')"
    bans = dict(db.execute(sql, (table,)))
    for name in bans:
        db.execute(f"DROP TRIGGER {name}")
    yield
    for again in bans.values():
        db.execute(again)
