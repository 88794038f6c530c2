"""Each person's recent queries. They are in access.sqlite, so keeping one never waits for an import."""

import json
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any

KEPT = 100
# `user` is null for whoever came by the server's link. `asked` is JSON.
_TABLE = """CREATE TABLE IF NOT EXISTS queries (
    id INTEGER PRIMARY KEY,
    user INTEGER REFERENCES users ON DELETE CASCADE,
    asked TEXT NOT NULL,
    at TEXT NOT NULL,
    rows INTEGER
)"""
_USER = "(SELECT id FROM users WHERE name = :name)"


def keep(db: Connection, name: str, asked: dict[str, Any], rows: int | None) -> None:
    """`asked` must be masked already. `rows` is None for a query that failed."""
    values = {"name": name, "asked": json.dumps(asked), "at": datetime.now(UTC).isoformat(), "rows": rows}
    db.execute(_TABLE)
    db.execute(f"DELETE FROM queries WHERE user IS {_USER} AND asked = :asked", values)
    db.execute(f"INSERT INTO queries (user, asked, at, rows) VALUES ({_USER}, :asked, :at, :rows)", values)
    old = f"SELECT id FROM queries WHERE user IS {_USER} ORDER BY id DESC LIMIT -1 OFFSET {KEPT}"
    db.execute(f"DELETE FROM queries WHERE id IN ({old})", values)


def recent(db: Connection, name: str) -> list[dict[str, Any]]:
    """Newest first."""
    if not _any_kept(db):
        return []
    sql = f"SELECT asked, at, rows FROM queries WHERE user IS {_USER} ORDER BY id DESC"
    return [
        json.loads(asked) | {"at": at, "rows": rows} for asked, at, rows in db.execute(sql, {"name": name})
    ]


def everyones(db: Connection) -> dict[int, Any]:
    """What was asked, by id."""
    kept = db.execute("SELECT id, asked FROM queries") if _any_kept(db) else ()
    return {number: json.loads(asked) for number, asked in kept}


def forget(db: Connection, numbers: list[int]) -> None:
    for number in numbers:
        db.execute("DELETE FROM queries WHERE id = ?", (number,))


def _any_kept(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'queries'").fetchone())
