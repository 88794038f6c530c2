"""Reading either audit log, newest first."""

import json
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any


@dataclass(frozen=True)
class Wanted:
    author: str = ""
    action: str = ""
    since: str = ""  # times as casefile.audit.now writes them
    before: str = ""
    text: str = ""

    def sql(self) -> tuple[str, list[str]]:
        conditions = {
            "author = ?": self.author,
            "action = ?": self.action,
            "at >= ?": self.since,
            "at < ?": self.before,
            "instr(detail, ?)": json.dumps(self.text)[1:-1],  # escaped as it is stored
        }
        given = {condition: value for condition, value in conditions.items() if value}
        return f"FROM audit {'WHERE' if given else ''} {' AND '.join(given)}", list(given.values())


def count(db: Connection, wanted: Wanted) -> int:
    source, values = wanted.sql()
    return db.execute(f"SELECT count(*) {source}", values).fetchone()[0]


def listed(db: Connection, wanted: Wanted, limit: int = -1, offset: int = 0) -> list[dict[str, Any]]:
    """`detail` is the text that the digest covers."""
    source, values = wanted.sql()
    columns = ("id", "at", "author", "action", "detail", "digest")
    sql = f"SELECT {', '.join(columns)} {source} ORDER BY id DESC LIMIT ? OFFSET ?"
    return [dict(zip(columns, row, strict=True)) for row in db.execute(sql, (*values, limit, offset))]


def actions(db: Connection) -> list[str]:
    return [action for (action,) in db.execute("SELECT DISTINCT action FROM audit ORDER BY action")]
